package ensemble

// giniScanner scores splits by Gini impurity for three or more classes. It links a node's samples
// into one list per bin and updates the impurity sample by sample, so that a scan's time does
// not depend on the number of classes.
type giniScanner struct {
	// nodeWeights and leftWeights hold the weight of each class in the node and in the prefix.
	nodeWeights, leftWeights []float64
	nodeWeight, nodeSquares  float64
	// heads[bin] is a row index plus 1, or 0 for an empty list.
	heads [maxBinCount]uint32
	rows  []giniRow
}

// giniRow is a training row. next continues its list, as giniScanner.heads starts it.
type giniRow struct {
	weight      float64
	class, next uint32
}

func newGiniScanner(p *problem, pairs []gradientPair) *giniScanner {
	g := &giniScanner{nodeWeights: make([]float64, p.classCount), leftWeights: make([]float64, p.classCount), rows: make([]giniRow, p.rowCount)}
	for i, label := range p.labels {
		g.rows[i] = giniRow{weight: pairs[i].weight(), class: uint32(label)}
	}
	return g
}

// sumClassWeights sets weights[c] to the weight of the samples of class c.
func (g *giniScanner) sumClassWeights(weights []float64, samples []sample) {
	clear(weights)
	rows := g.rows
	for _, i := range samples {
		weights[rows[i].class] += rows[i].weight
	}
}

func (g *giniScanner) startNode(samples []sample) {
	g.sumClassWeights(g.nodeWeights, samples)
	g.nodeWeight, g.nodeSquares = 0, 0
	for _, weight := range g.nodeWeights {
		g.nodeWeight += weight
		g.nodeSquares += weight * weight
	}
}

// computeNullScore is splitter.computeNullScore summed over the class indicators.
func (g *giniScanner) computeNullScore(samples []sample) float64 {
	total, squares := g.nodeWeight, 0.0
	for _, i := range samples {
		row := &g.rows[i]
		squares += row.weight * row.weight * (1 - 2*g.nodeWeights[row.class]/total + g.nodeSquares/(total*total))
	}
	return squares / (total * total)
}

// linkSamples builds the lists of the bins, and returns the set of those that are not empty.
func (g *giniScanner) linkSamples(codes []uint8, samples []sample) (occupied binSet) {
	rows := g.rows[:len(codes)]
	for _, i := range samples {
		bin := codes[i]
		rows[i].next, g.heads[bin] = g.heads[bin], i+1
		occupied.addBin(bin)
	}
	return occupied
}

// searchGiniColumn is searchHistogram for three or more classes.
func (s *splitter) searchGiniColumn(j int) {
	occupied := s.gini.linkSamples(s.columns[j].codes, s.samples)
	bins := occupied.appendBins(s.binBuffer[:0])
	if s.columns[j].isCategorical() {
		s.sortLevelsByRandomClass(bins)
		previousScore, bias := s.startLevelScan(len(bins))
		s.finishLevelScan(j, bins[:s.scanGini(bins, 0)+1], &occupied, previousScore, bias)
		return
	}
	if s.onlyBin = -1; s.hasRandomThresholds {
		s.onlyBin = s.drawThreshold(&occupied)
	}
	if bins[0] == missingBin {
		if last := s.scanGini(bins[1:], ^uint32(0)); last >= 0 {
			s.acceptThreshold(j, int(bins[1+last]), &occupied, true)
		}
	}
	if last := s.scanGini(bins, 0); last >= 0 {
		s.acceptThreshold(j, int(bins[last]), &occupied, false)
	}
}

// sortLevelsByRandomClass orders bins by the proportion of a random sample's class. No single
// order is optimal for three or more classes; a forest averages over the choices.
func (s *splitter) sortLevelsByRandomClass(bins []uint8) {
	class := s.gini.rows[s.samples[s.random.drawIndex(len(s.samples))]].class
	for _, bin := range bins {
		classWeight, binWeight := 0.0, 0.0
		for k := s.gini.heads[bin]; k != 0; k = s.gini.rows[k-1].next {
			row := &s.gini.rows[k-1]
			if binWeight += row.weight; row.class == class {
				classWeight += row.weight
			}
		}
		s.levelKeys[bin] = classWeight / binWeight
	}
	s.sortLevels(bins)
}

// scanGini is scanBins with the score summed over the class indicators. It returns an index
// into bins, or -1, and ANDs the head of each list with retainMask.
func (s *splitter) scanGini(bins []uint8, retainMask uint32) int {
	g := s.gini
	rows, nodeWeights := g.rows, g.nodeWeights
	leftWeights := g.leftWeights[:len(nodeWeights)]
	clear(leftWeights)
	// The sum over classes of (leftWeights − fraction × nodeWeights)² expands into these sums.
	var left, leftSquares, crossProducts float64
	bestIndex, inverseWeight := -1, 1/g.nodeWeight
	for index, bin := range bins {
		head := g.heads[bin]
		if g.heads[bin] &= retainMask; s.onlyBin >= 0 && int(bin) > s.onlyBin {
			continue
		}
		for k := head; k != 0; k = rows[k-1].next {
			weight, class := rows[k-1].weight, rows[k-1].class
			leftSquares += weight * (2*leftWeights[class] + weight)
			crossProducts += weight * nodeWeights[class]
			leftWeights[class] += weight
			left += weight
		}
		fraction := left * inverseWeight
		deviation, product := leftSquares-fraction*(2*crossProducts-fraction*g.nodeSquares), left*(g.nodeWeight-left)
		if deviation > s.bestScore*product && s.allowsPrefix(int(bin), left) {
			s.bestScore, bestIndex = deviation/product*tieFactor, index
		}
	}
	return bestIndex
}
