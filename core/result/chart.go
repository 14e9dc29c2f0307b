package result

// ChartKind identifies a type of chart.
type ChartKind string

// The kinds of chart, and the fields of Chart that each reads.
const (
	// Line connects the points (X, Y) of each Series. Low and High add a band.
	Line ChartKind = "line"
	// Bar plots Y for each category X, with one bar per Series. It is horizontal if the labels are many or long.
	Bar ChartKind = "bar"
	// Interval plots a point at Y and an error bar from Low to High for each category X, from top to bottom.
	Interval ChartKind = "interval"
	// Scatter plots points at (X, Y), coloured by Series and identified by Label.
	Scatter ChartKind = "scatter"
	// Scatter3D adds Z.
	Scatter3D ChartKind = "scatter3d"
	// Heatmap colours the cell at text X and text Y by Z.
	Heatmap ChartKind = "heatmap"
	// Profile plots Y in row order as one filled area per Series, as in a silhouette plot.
	Profile ChartKind = "profile"
	// Box draws, for each text X, a box from BoxLow to BoxHigh with a line at Y and
	// whiskers to Low and High, coloured by Series. Each Facet has its own value axis.
	Box ChartKind = "box"
	// Dendrogram draws a tree table (see NewTreeTable) with X and Y as its position
	// and height, coloured by Series. Z is the cluster count of a cut just below a node.
	Dendrogram ChartKind = "dendrogram"
	// ClusteredHeatmap is a Heatmap with the optional XTree, YTree and Annotations.
	ClusteredHeatmap ChartKind = "clustered-heatmap"
)

// Chart specifies a plot of one table. The fields X to Pick are column names, and an axis takes its title and format
// from its column.
type Chart struct {
	Kind  ChartKind `json:"kind"`
	Title string    `json:"title"`
	Note  string    `json:"note,omitempty"`
	Table string    `json:"table"`

	X      string `json:"x,omitempty"`
	Y      string `json:"y,omitempty"`
	Z      string `json:"z,omitempty"`
	Low    string `json:"low,omitempty"`
	High   string `json:"high,omitempty"`
	Series string `json:"series,omitempty"`
	Label  string `json:"label,omitempty"`
	// Facet draws one small panel, on shared axes, for each value of a text column.
	Facet string `json:"facet,omitempty"`
	// Pick names a text column that filters the rows to one value, which the user selects.
	Pick string `json:"pick,omitempty"`

	// Shade names a numeric column that colours a scatter plot's points instead of Series.
	Shade string `json:"shade,omitempty"`
	// Ellipses adds to each series of a scatter plot the 95 % ellipse of the normal distribution with its mean and
	// covariance.
	Ellipses bool `json:"ellipses,omitempty"`
	// Arrows names a second table with the columns X and Y, for a biplot. Its rows are drawn as vectors from the origin,
	// scaled by a common factor and labelled by its first column.
	Arrows string `json:"arrows,omitempty"`

	BoxLow  string `json:"boxLow,omitempty"`
	BoxHigh string `json:"boxHigh,omitempty"`
	// XTree and YTree name tree tables whose leaves are the values of X and Y, in order of appearance.
	XTree string `json:"xTree,omitempty"`
	YTree string `json:"yTree,omitempty"`
	// Annotations names a table with one row per value of X, in order. Each of its columns is drawn as a coloured bar.
	Annotations string `json:"annotations,omitempty"`
	// Setting names the study setting that a click sets: to Z on a Dendrogram, and to X on a Line.
	Setting string `json:"setting,omitempty"`

	// Trace names a column that divides each Series of a Line into separate curves, such as spectra, drawn solid and without markers.
	Trace string `json:"trace,omitempty"`
	// Bands names a table whose first two columns are the ends of ranges of X to shade.
	Bands string `json:"bands,omitempty"`
	// Inset is a short text in the lower right corner of the plot, so that an exported figure keeps it.
	Inset string `json:"inset,omitempty"`
	// IsSquare gives both axes the same length. A Line with a diagonal guide is always square.
	IsSquare bool `json:"square,omitempty"`

	LogX bool `json:"logX,omitempty"`
	// YRange fixes the Y axis, if it has two values.
	YRange []float64 `json:"yRange,omitempty"`
	Guides []Guide   `json:"guides,omitempty"`
}

// Guide is a labelled reference line.
type Guide struct {
	Label string `json:"label"`
	// Axis is "x" or "y" for the line at Value on that axis, or "diagonal".
	Axis  string  `json:"axis"`
	Value float64 `json:"value"`
}

// NewTreeTable returns an empty table for the nodes of a dendrogram. Its columns are
// position, height and parent, followed by extraColumns. Leaves have the positions
// 0, 1, 2 …; parent is a row index from 0, or NaN for the root.
func NewTreeTable(name, title string, extraColumns ...Column) *Table {
	columns := []Column{AsNumber.NewColumn("position", "Position"), AsNumber.NewColumn("height", "Merge height"), AsCount.NewColumn("parent", "Parent node")}
	return NewTable(name, title, append(columns, extraColumns...)...)
}
