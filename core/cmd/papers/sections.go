package main

import (
	"fmt"
	"strings"

	"gonum.org/v1/gonum/stat"

	"pare/core/estimator"
	"pare/core/example"
	"pare/core/result"
	"pare/core/table"
)

// The numeric literals in this file are the papers' published results. They are displayed beside Pare's, and only
// their means are computed.

var sections = []struct {
	study        string
	writeSection func(*markdownSection)
}{
	{"pca-vs-spqr", writePCAVersusSPQR}, {"feature-clustering", writeFeatureClustering}, {"filter-ensemble", writeFilterEnsemble},
	{"text-reduction", writeTextReduction}, {"pca-dimensions", writePCADimensions},
}

func formatMeanPercent(fractions []float64) string {
	return fmt.Sprintf("%.1f", 100*stat.Mean(fractions, nil))
}

func formatFirstCount(numbers []float64) string { return result.AsCount.FormatValue(numbers[0]) }

func writePCAVersusSPQR(s *markdownSection) {
	s.writeHeader("Data", "Columns", "Components, paper", "Components, Pare", "SPQR's columns", "Mean silhouette over the sweep after min-max: all, PCA, SPQR", "Groups supported", "SPQR against all columns")
	for _, d := range []struct {
		name, file, published string
		settings              estimator.Settings
		roles                 map[string]table.Role
	}{
		{name: "Gender Gap", file: "gender_gap_spanish_wp.csv", published: "1 / 6"},
		{name: "Occupancy", file: "Occupancy_Estimation.csv", published: "2 / 5"},
		{name: "Myocardial", file: "MI.data", published: "–"},
		{name: "Myocardial, the paper's columns", file: "MI.data", published: "6 / 10", settings: estimator.Settings{"gaps": "drop-incomplete"}, roles: buildMyocardialRoles()},
		{name: "TUANDROMD", file: "TUANDROMD.csv.gz", published: "7 / 7"},
	} {
		res := s.runStudy(readTable("spqr-study/"+d.file), d.settings, d.roles)
		variants := res.Table("variants")
		formatDimensions := func(variant string) string { return formatFirstCount(selectNumbers(variants, "dimensions", variant)) }
		var silhouettes []string
		for i := range 3 {
			silhouettes = append(silhouettes, res.Table("sweep_means").Column("silhouette").FormatCell(i))
		}
		s.writeRow(d.name, formatDimensions("Raw"), d.published, formatDimensions("Raw + PCA")+" / "+formatDimensions("Min-max + PCA"), formatDimensions("Raw + SPQR")+" / "+formatDimensions("Min-max + SPQR"),
			strings.Join(silhouettes, ", "), res.Table("clustering").Column("supported_clusters").FormatCell(0), variants.Column("verdict").FormatCell(2))
	}
}

// buildMyocardialRoles gives the twelve outcome columns the feature role, as the paper does.
func buildMyocardialRoles() map[string]table.Role {
	roles := map[string]table.Role{}
	for j := 113; j <= 124; j++ {
		roles[fmt.Sprint("column ", j)] = table.Feature
	}
	return roles
}

func writeFeatureClustering(s *markdownSection) {
	methods := []string{"Cluster centroids", "ReliefF", "Information gain"}
	s.writeHeader(append([]string{"Data", "Largest class", "All columns: paper, Pare"}, methods...)...)
	for _, d := range []struct {
		name, file          string
		allFeaturesAccuracy float64
		published           [3][4]float64
	}{
		{"Heart", "heart-c.arff", 83.4, [3][4]float64{{70, 76.8, 96.3, 79.2}, {77.5, 78.8, 82.1, 82.8}, {81.1, 83.1, 83.1, 83.4}}},
		{"Wine quality", "winequality-white-3-9_vs_5.dat", 98.3, [3][4]float64{{98.3, 98.3, 98.3, 98.3}, {97.8, 98.3, 98.3, 98.3}, {98.3, 98.3, 98.3, 98.3}}},
		{"Parkinson", "pd_speech_features.csv.gz", 85.7, [3][4]float64{{85, 86.2, 86.4, 85.9}, {85.5, 86.1, 86.1, 85.4}, {86.3, 86.1, 86, 85.4}}},
		{"Colon", "colon.csv", 85.4, [3][4]float64{{85.4, 85.4, 85.4, 85.4}, {79, 80.6, 82.2, 82.2}, {79, 80.6, 80.6, 82.2}}},
		{"Breast cancer", "wdbc.data", 97.8, [3][4]float64{{93.1, 94.5, 97.6, 97.3}, {96.3, 96.8, 96.5, 97.8}, {94, 93.6, 96.6, 97.8}}},
		{"Segmentation", "segmentation.data", 88.5, [3][4]float64{{57.6, 75.2, 95.6, 85.7}, {49, 70.4, 87.6, 89}, {50, 72.3, 90, 87.6}}},
		{"Cleveland-0", "cleveland-0_vs_4.dat", 95.9, [3][4]float64{{92.4, 93.6, 96.5, 96.5}, {94.7, 94.7, 95.3, 95.9}, {93.6, 95.9, 95.3, 95.3}}},
		{"Ionosphere", "../ufs-study/ionosphere.arff", 88.6, [3][4]float64{{86, 86.6, 85.7, 86.3}, {82.3, 86, 83.4, 86.3}, {82.3, 86, 83.4, 83.4}}},
		{"Squash", "squash-stored.arff", 71.1, [3][4]float64{{50, 61.5, 63.4, 63.4}, {59.6, 57.6, 53.8, 73}, {59.6, 57.6, 67.3, 67.3}}},
	} {
		res := s.runStudy(readTable("feature-clustering-study/"+d.file), nil, nil)
		t := res.Table("comparison")
		cells := []string{d.name, formatBaseline(res), fmt.Sprintf("%.1f, **%s**", d.allFeaturesAccuracy, formatMeanPercent(selectNumbers(t, "accuracy", methods[0])[4:]))}
		for k, m := range methods {
			cells = append(cells, formatComparison(stat.Mean(d.published[k][:], nil), selectNumbers(t, "accuracy", m)[:4], selectNumbers(t, "leaky-accuracy", m)[:4]))
		}
		s.writeRow(cells...)
	}
}

func formatBaseline(res *result.Result) string {
	return formatMeanPercent(selectNumbers(res.Table("scores"), "mean", "majority", "accuracy"))
}

// formatComparison formats the published percentage, then Pare's without and with leakage.
func formatComparison(published float64, crossValidated, leaky []float64) string {
	return fmt.Sprintf("%.1f, **%s**, %s", published, formatMeanPercent(crossValidated), formatMeanPercent(leaky))
}

func writeFilterEnsemble(s *markdownSection) {
	methods := []string{"Filter ensemble", "Information gain", "Gain ratio", "Chi-squared", "ReliefF"}
	s.writeHeader(append([]string{"Data", "Columns kept: paper, Pare"}, methods...)...)
	for _, d := range []struct {
		name, file    string
		selectedCount int
		published     [5]float64
	}{
		{"Biodegradation", "biodeg.csv", 11, [5]float64{82.59, 82.09, 81.77, 82.5, 82.88}},
		{"Sonar", "sonar.arff", 18, [5]float64{75.22, 78.32, 73.5, 77.5, 77.97}},
		{"Spambase", "spambase.arff", 19, [5]float64{91.28, 91.28, 87.04, 91.28, 86.08}},
		{"Libras", "movement_libras.dat", 32, [5]float64{62.15, 60.27, 58.05, 59.16, 59.01}},
		{"Ionosphere", "ionosphere.arff", 23, [5]float64{89.48, 89.48, 89.59, 89.48, 89.11}},
		{"NSL-KDD", "KDDTrain+_20Percent.arff.gz", 15, [5]float64{97.37, 96.7, 96.73, 96.7, 96.89}},
	} {
		t := s.runStudy(readTable("ufs-study/"+d.file), nil, nil).Table("comparison")
		cells := []string{d.name, fmt.Sprintf("%d, **%s**", d.selectedCount, formatFirstCount(selectNumbers(t, "dimensions", methods[0])))}
		for k, m := range methods {
			cells = append(cells, formatComparison(d.published[k], selectNumbers(t, "accuracy", m), selectNumbers(t, "leaky-accuracy", m)))
		}
		s.writeRow(cells...)
	}
}

func writeTextReduction(s *markdownSection) {
	s.writeHeader("Data", "Arm", "Columns", "Accuracy, paper", "Accuracy", "Accuracy, leaky", "Precision", "Recall", "F1", "Largest class")
	for _, d := range []struct {
		name, file, text string
		published        [3]string
	}{
		{"SMS Spam", "SMSSpamCollection", "", [3]string{"95.2", "95.3", "95.5"}},
		{"Products", "flipkart_com-ecommerce_sample_1050.csv.gz", "description", [3]string{"–", "–", "–"}},
	} {
		res := s.runStudy(readTable("text/"+d.file), estimator.Settings{"text": d.text}, nil)
		t := res.Table("comparison")
		for k, methodName := range t.Column("method").Text {
			cells := []string{d.name, methodName, formatFirstCount(selectNumbers(t, "dimensions", methodName)), d.published[k], "**" + formatMeanPercent(selectNumbers(t, "accuracy", methodName)) + "**"}
			for _, column := range []string{"leaky-accuracy", "precision", "recall", "f1"} {
				cells = append(cells, formatMeanPercent(selectNumbers(t, column, methodName)))
			}
			s.writeRow(append(cells, formatBaseline(res))...)
		}
	}
}

func writePCADimensions(s *markdownSection) {
	survey, err := example.FindByID("survey")
	exitOnError(err)
	simulated, err := survey.LoadTable()
	exitOnError(err)
	sweep := s.runStudy(simulated, nil, nil).Table("sweep")
	s.writeHeader("Detector", "Components", "Paper: true finds of 15, candidates", "Simulated: true finds of 156, candidates", "Above the cut: true finds, candidates")
	published := map[string][4]string{
		"3":  {"15, 11,901", "15, 10,134", "15, 13,610", "0, 9,691"},
		"43": {"15, 12,763", "15, 14,438", "15, 14,516", "12, 6,949"},
	}
	detectors := sweep.Column("detector").Text[:4]
	for _, components := range []string{"3", "43"} {
		for k, detector := range detectors {
			s.writeRow(detector, components, published[components][k], formatDetections(sweep, "", detector, components), formatDetections(sweep, "clear_", detector, components))
		}
	}
	sweep = s.runStudy(readTable("spectra/dr7/*", "spectra/dr8plus/*"), estimator.Settings{"positive": "QSO"}, nil).Table("sweep")
	sizes := []string{"2", "3", "5", "10", "20"}
	s.writeHeader(append([]string{"50 observed spectra: quasars found, candidates"}, sizes...)...)
	for _, detector := range detectors {
		cells := []string{detector}
		for _, components := range sizes {
			cells = append(cells, formatDetections(sweep, "", detector, components))
		}
		s.writeRow(cells...)
	}
}

// formatDetections formats a detector's true positive and candidate counts after ordinary PCA.
func formatDetections(sweep *result.Table, prefix, detector, components string) string {
	for i := range sweep.Len() {
		if sweep.RowContains(i, "Ordinary PCA", detector) && sweep.Column("dimensions").FormatCell(i) == components {
			return sweep.Column(prefix+"found").FormatCell(i) + ", " + sweep.Column(prefix+"candidates").FormatCell(i)
		}
	}
	return "–"
}
