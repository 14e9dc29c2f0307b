package kernel

import (
	"math/bits"
	"unsafe"
)

// The kernels of this file compute L1 distances between points whose coordinates are non-negative integers, as
// |x| + |y| − 2 Σ min(x[j], y[j]). A zero coordinate of the query then costs nothing. No distance, norm or limit may
// exceed MaxL1Distance.
const (
	MaxL1Distance = 1 << 30
	// L1TileSize is the number of points that are compared at once.
	L1TileSize = 8 * lanes32
)

type vecArrayInt = [lanes32]int32

// L1TileValues holds one coordinate, norm, limit or distance for each point of a tile.
type L1TileValues = [L1TileSize]int32

// L1Coordinate is a nonzero coordinate of a point.
type L1Coordinate struct{ Axis, Value int32 }

// L1Interval is the extent of a box on one axis.
type L1Interval struct{ Axis, Low, High int32 }

// L1Mask is a subset of the points of a tile.
type L1Mask uint64

// PopPoint removes a point from m, which must not be empty, and returns its index in the tile.
func (m *L1Mask) PopPoint() int {
	bit := uint(bits.TrailingZeros64(uint64(*m)))
	*m &= *m - 1
	return int((bit%8*lanes32 + bit/8) % L1TileSize)
}

// FindPointsNearQuery sets distances to those from query to the points of tile, which has an element per axis. It
// returns the points whose distance is below queryLimit or below their element of limits.
func FindPointsNearQuery(query []L1Coordinate, queryNorm, queryLimit int32, tile []L1TileValues, norms, limits, distances *L1TileValues) L1Mask {
	axes := reinterpretSlice[[8]vecArrayInt](tile)
	var s0, s1, s2, s3, s4, s5, s6, s7, mask vecInt
	for _, c := range query {
		x, q := &axes[c.Axis], splatVecInt(c.Value)
		s0, s1, s2, s3 = addMinimum(s0, q, x, 0), addMinimum(s1, q, x, 1), addMinimum(s2, q, x, 2), addMinimum(s3, q, x, 3)
		s4, s5, s6, s7 = addMinimum(s4, q, x, 4), addMinimum(s5, q, x, 5), addMinimum(s6, q, x, 6), addMinimum(s7, q, x, 7)
	}
	ds, ns, ls := viewTileVectors(distances), viewTileVectors(norms), viewTileVectors(limits)
	storeEight(ds, s0, s1, s2, s3, s4, s5, s6, s7)
	norm, limit := splatVecInt(queryNorm), splatVecInt(queryLimit)
	for v := len(ds) - 1; v >= 0; v-- {
		overlap := loadVecInt(&ds[v])
		distance := norm.Sub(overlap).Add(loadVecInt(&ns[v]).Sub(overlap))
		distance.StoreArray(&ds[v])
		mask = mask.Add(mask).Sub(compareLess(distance, loadVecInt(&ls[v]).Max(limit)))
	}
	return packMask(mask)
}

// FindPointsNearBox returns the points of tile whose distance from box, on the axes that it lists, is below their
// element of limits.
func FindPointsNearBox(box []L1Interval, tile []L1TileValues, limits *L1TileValues) L1Mask {
	axes := reinterpretSlice[[8]vecArrayInt](tile)
	var s0, s1, s2, s3, s4, s5, s6, s7, mask vecInt
	for i := range box {
		x, low, high := &axes[box[i].Axis], splatVecInt(box[i].Low), splatVecInt(box[i].High)
		s0, s1, s2, s3 = addExcess(s0, low, high, x, 0), addExcess(s1, low, high, x, 1), addExcess(s2, low, high, x, 2), addExcess(s3, low, high, x, 3)
		s4, s5, s6, s7 = addExcess(s4, low, high, x, 4), addExcess(s5, low, high, x, 5), addExcess(s6, low, high, x, 6), addExcess(s7, low, high, x, 7)
	}
	var distances [8]vecArrayInt
	storeEight(&distances, s0, s1, s2, s3, s4, s5, s6, s7)
	for v, ls := len(distances)-1, viewTileVectors(limits); v >= 0; v-- {
		mask = mask.Add(mask).Sub(compareLess(loadVecInt(&distances[v]), loadVecInt(&ls[v])))
	}
	return packMask(mask)
}

func addMinimum(sum, q vecInt, x *[8]vecArrayInt, v int) vecInt {
	return sum.Add(loadVecInt(&x[v]).Min(q))
}

// addExcess adds the distance of vector v of x from the interval [low, high].
func addExcess(sum, low, high vecInt, x *[8]vecArrayInt, v int) vecInt {
	value := loadVecInt(&x[v])
	return sum.Add(value.Max(low).Sub(value.Min(high)))
}

func viewTileVectors(values *L1TileValues) *[8]vecArrayInt {
	return (*[8]vecArrayInt)(unsafe.Pointer(values))
}

// packMask concatenates the lanes of laneMasks, each of which has a bit for each of a tile's eight vectors.
func packMask(laneMasks vecInt) (mask L1Mask) {
	var stored vecArrayInt
	laneMasks.StoreArray(&stored)
	clearUpperBits()
	for lane := len(stored) - 1; lane >= 0; lane-- {
		mask = mask<<8 | L1Mask(stored[lane])
	}
	return mask
}
