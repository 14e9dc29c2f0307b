package preprocess

import (
	"context"
	"fmt"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/neighbors"
	"pare/core/internal/stats"
	"pare/core/result"
	"pare/core/table"
)

// SMOTE adds synthetic rows until every class is as large as the largest.
var SMOTE = &estimator.Method{
	ID:    "smote",
	Title: "SMOTE",
	Help: "Makes every class as large as the largest, by adding synthetic training rows that lie between a real row and one of its nearest rows of the same class. " +
		"Nearness is the Manhattan distance with every column scaled to the same range, and categories take the level that is commonest nearby. " +
		"Synthetic rows are never tested.",
	Citation:           "Chawla, Bowyer, Hall and Kegelmeyer (2002). SMOTE: synthetic minority over-sampling technique. Journal of Artificial Intelligence Research 16, 321–357.",
	ChangesClassPriors: true,
	AddsRows:           true,
	Kind:               estimator.ResamplerKind,
	Accepts:            dataset.Categories | dataset.MissingValues | dataset.Sparse,
	Targets:            dataset.ClassTarget,
	Params: estimator.Params{{
		Name: "neighbours", Title: "Neighbours", Type: estimator.Int, Default: "5", Min: 1, Max: 100,
		Help: "How many of a row's nearest rows it may be interpolated with. In a class of over 20,000 rows they are sought among about 4,000 random ones.",
	}},
	Fit:      fitSMOTE,
	NewModel: func() estimator.Model { return new(Oversampler) },
	Cost: func(shape dataset.Shape, _ estimator.Settings) float64 {
		minorityRowCount := shape.RowCount / 3
		return shape.CellCount*5e-8 + neighbors.EstimateSeconds(shape, minorityRowCount*float64(choosePoolSize(int(minorityRowCount)))/2)
	},
}

// Oversampler is the model of SMOTE. It holds no rows.
type Oversampler struct {
	estimator.Notes
	Neighbours int    `json:"neighbours"`
	Seed       uint32 `json:"seed"`
}

// In a class of more than maxExactRows rows, neighbours are searched within random pools of about poolRowCount rows,
// so that time is linear in the class size.
const maxExactRows, poolRowCount = 20_000, 4000

func choosePoolSize(rows int) int {
	if rows > maxExactRows {
		return poolRowCount
	}
	return rows
}

func fitSMOTE(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (estimator.Model, error) {
	m := &Oversampler{Neighbours: s.Int("neighbours"), Seed: ctx.Rand.Uint32()}
	counts := d.ClassCounts()
	maxClassSize, rows := slices.Max(counts), 0
	var singletonClasses, smallClasses, largeClasses []string
	for y, n := range counts {
		if n > 0 {
			rows += maxClassSize
		}
		switch {
		case n == 0 || n == maxClassSize:
		case n == 1:
			singletonClasses = append(singletonClasses, d.Classes[y])
		case n <= m.Neighbours:
			smallClasses = append(smallClasses, d.Classes[y])
		case n > maxExactRows:
			largeClasses = append(largeClasses, d.Classes[y])
		}
	}
	if shape := d.Shape(); shape.CellCount*(float64(rows)/shape.RowCount-1) > maxDenseCells {
		return nil, fmt.Errorf("balancing the classes would make %s, too many to hold: use class-weights instead", result.FormatCount(rows, "row"))
	}
	if len(singletonClasses) > 0 {
		m.AddNoticef("SMOTE needs two rows of a class to interpolate, and there was only one training row of %s, so it was copied instead. Merge such a class with another, or use class weights.",
			result.FormatList(singletonClasses, maxListedNames))
	}
	if len(smallClasses) > 0 {
		m.AddNoticef("SMOTE used fewer than %s for %s, which had too few training rows.", result.FormatCount(m.Neighbours, "neighbour"), result.FormatList(smallClasses, maxListedNames))
	}
	if len(largeClasses) > 0 {
		m.AddNoticef("SMOTE sought neighbours within random samples of about %s of %s.", result.FormatCount(poolRowCount, "row"), result.FormatList(largeClasses, maxListedNames))
	}
	return m, ctx.Err()
}

// syntheticRow interpolates between row from and its neighbour to, at fraction of the distance.
type syntheticRow struct {
	from, to   int
	fraction   float64
	neighbours []int
}

// Resample implements estimator.Resampler. The synthetic rows follow the original ones. Each has the weight and the
// group of its row from.
func (m *Oversampler) Resample(ctx context.Context, d *dataset.Dataset) (*dataset.Dataset, error) {
	syntheticRows, err := m.planSyntheticRows(ctx, d)
	if err != nil || len(syntheticRows) == 0 {
		return d, err
	}
	sources, partners := dataset.ListIndices(d.RowCount), make([]int, len(syntheticRows))
	for k, b := range syntheticRows {
		sources, partners[k] = append(sources, b.from), b.to
	}
	resampled := d.TakeRows(sources) // a fresh copy, so it may be written to
	if resampled.SourceRowIndex == nil {
		resampled.SourceRowIndex = sources
	}
	for i := d.RowCount; i < resampled.RowCount; i++ {
		resampled.SourceRowIndex[i] = dataset.SyntheticRow
	}
	var sparsePartners []table.Column
	if d.InputTags()&dataset.Sparse != 0 {
		sparsePartners = table.TakeRows(d.Columns, d.RowCount, partners)
	}
	for j := range resampled.Columns {
		switch c := &resampled.Columns[j]; {
		case c.Sparse:
			interpolateSparse(c, &sparsePartners[j], d.RowCount, syntheticRows)
		case c.Kind == table.Categorical:
			for k, b := range syntheticRows {
				c.Values[d.RowCount+k] = b.voteLevel(c.Values)
			}
		default:
			for k, b := range syntheticRows {
				c.Values[d.RowCount+k] = b.interpolateValue(c.Values[b.from], c.Values[b.to])
			}
		}
	}
	return resampled, ctx.Err()
}

func (m *Oversampler) planSyntheticRows(ctx context.Context, d *dataset.Dataset) ([]syntheticRow, error) {
	counts := d.ClassCounts()
	maxClassSize, rng := slices.Max(counts), estimator.NewRand(uint64(m.Seed))
	if !slices.ContainsFunc(counts, func(n int) bool { return 0 < n && n < maxClassSize }) {
		return nil, ctx.Err()
	}
	search := neighbourSearch{neighbors.NewSpace(d, stats.FindMinAndRange), neighbors.FindRepresentatives(d, m.Neighbours), make([][]int, d.RowCount)}
	var syntheticRows []syntheticRow
	for _, rows := range d.RowsByClass() {
		if len(rows) == 0 || len(rows) == maxClassSize {
			continue
		}
		rng.Shuffle(len(rows), func(a, b int) { rows[a], rows[b] = rows[b], rows[a] })
		if err := search.findNeighbours(ctx, rows, min(len(rows), maxClassSize-len(rows)), m.Neighbours); err != nil {
			return nil, err
		}
		// Rows are used round-robin, so that each is the base of equally many synthetic rows.
		for k := range maxClassSize - len(rows) {
			from := rows[k%len(rows)]
			b := syntheticRow{from, from, rng.Float64(), search.neighbours[search.representatives[from]]}
			if len(b.neighbours) > 0 {
				b.to = b.neighbours[rng.IntN(len(b.neighbours))]
			}
			syntheticRows = append(syntheticRows, b)
		}
	}
	return syntheticRows, nil
}

// neighbourSearch collects the nearest rows of the same class for each row that represents its duplicates.
type neighbourSearch struct {
	space           *neighbors.Space
	representatives []int
	neighbours      [][]int
}

// findNeighbours finds, among the shuffled rows of one class, the k neighbours of the first queryCount.
func (s neighbourSearch) findNeighbours(ctx context.Context, rows []int, queryCount, k int) error {
	for _, i := range rows[:queryCount] {
		s.neighbours[s.representatives[i]] = []int{}
	}
	rows = slices.DeleteFunc(slices.Clone(rows), func(i int) bool { return s.representatives[i] != i })
	poolCount := len(rows) / choosePoolSize(len(rows))
	for p := range poolCount {
		members := rows[p*len(rows)/poolCount : (p+1)*len(rows)/poolCount]
		pool := s.space.NewRowSet(members)
		var lists *neighbors.NeighborLists
		var err error
		if queries := slices.DeleteFunc(members, func(i int) bool { return s.neighbours[i] == nil }); 2*len(queries) < len(members) {
			lists, err = s.space.NewRowSet(queries).FindNeighborsIn(ctx, pool, k)
		} else {
			lists, err = pool.FindNeighborsWithin(ctx, k)
		}
		if err != nil {
			return err
		}
		for row, found := range lists.All() {
			s.neighbours[row] = slices.Clone(found)
		}
	}
	return nil
}

// interpolateValue returns from if either value is missing, so that missing values are as frequent in synthetic rows
// as in original ones, and do not reveal the class.
func (b syntheticRow) interpolateValue(from, to float64) float64 {
	if math.IsNaN(to) {
		return from
	}
	return from + b.fraction*(to-from)
}

// voteLevel returns the most frequent level among the base row and its neighbours. A tie goes to the nearest.
func (b syntheticRow) voteLevel(levels []float64) float64 {
	ownLevel := levels[b.from]
	countVotes := func(level float64) (n int) {
		if level == ownLevel {
			n++
		}
		for _, i := range b.neighbours {
			if levels[i] == level {
				n++
			}
		}
		return n
	}
	best, maxVotes := ownLevel, countVotes(ownLevel)
	if math.IsNaN(ownLevel) || 2*maxVotes > len(b.neighbours) {
		return ownLevel
	}
	for _, i := range b.neighbours {
		if n := countVotes(levels[i]); n > maxVotes {
			best, maxVotes = levels[i], n
		}
	}
	return best
}

// interpolateSparse interpolates the entries of c from originalRowCount on with those of partners, whose row k is
// the neighbour of synthetic row k.
func interpolateSparse(c, partners *table.Column, originalRowCount int, syntheticRows []syntheticRow) {
	position, _ := slices.BinarySearch(c.Index, int32(originalRowCount))
	index, values := slices.Clone(c.Index[position:]), slices.Clone(c.Values[position:])
	c.Index, c.Values = c.Index[:position], c.Values[:position]
	for x, y := 0, 0; x < len(index) || y < len(partners.Index); {
		k, from, to := len(syntheticRows), 0.0, 0.0
		if y < len(partners.Index) {
			k = int(partners.Index[y])
		}
		if x < len(index) && int(index[x])-originalRowCount <= k {
			k, from = int(index[x])-originalRowCount, values[x]
			x++
		}
		if y < len(partners.Index) && int(partners.Index[y]) == k {
			to = partners.Values[y]
			y++
		}
		c.Index, c.Values = append(c.Index, int32(originalRowCount+k)), append(c.Values, syntheticRows[k].interpolateValue(from, to))
	}
}
