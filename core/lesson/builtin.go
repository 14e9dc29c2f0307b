package lesson

import (
	"pare/core/estimator"
	"pare/core/format/recipe"
)

// Entry is a built-in lesson. Links refer to it by ID.
type Entry struct {
	ID          string
	Description string
	Lesson
}

// BuiltIn lists the built-in lessons. Tests check each lesson's claims, and the answers to its questions, against
// its results.
var BuiltIn = []*Entry{
	{ID: "scaling", Description: "One column with big numbers can drown all the others.", Lesson: Lesson{
		Title: "Why scaling matters",
		Introduction: "Here are 13 chemical measurements of 178 wines, made from three kinds of grape, or cultivars. Proline runs to over 1,000, " +
			"while hue stays under 2. The lesson has k-means look for three clusters, first in the raw numbers and then after " +
			"standardising, which gives every column the same spread. It is never told the cultivars.\n" +
			"Two scores judge the clusters. The silhouette says how far apart they lie, from −1 to 1. The ARI says how well they match " +
			"the real cultivars: 0 is chance and 1 is perfect.",
		Questions: []string{
			"Run the lesson. Which column makes up nearly all of the distance between two raw rows, and why that one?",
			"Compare the ARI of the raw and the standardised data. Which recovers the cultivars?",
			"Now compare their silhouettes. If you had no labels, how could they mislead you?",
			"Add min-max scaling as a third way, and run again. Which matters more: how you scale, or whether you do?",
			"Describe a table whose columns you would not scale, and say why.",
		},
		Example: "wine",
		Recipe:  newRecipe("compare-clusters", []string{"none", "standardize"}, []string{"kmeans:clusters=3"}, estimator.Settings{}),
	}},
	{ID: "pca-vs-spqr", Description: "Blend all the columns, or keep a few of them as they are?", Lesson: Lesson{
		Title: "PCA against SPQR",
		Introduction: "Each of these 569 tumour samples has 30 measurements, and many of them say nearly the same thing. There are two ways to make do with fewer. " +
			"PCA blends all the columns into a few components. SPQR picks some of the columns themselves, each time the one that " +
			"those already picked explain worst.\n" +
			"The lesson lets each keep 95 % of the variance, and then clusters the rows. Each clustering gets two silhouettes: one measured " +
			"in the columns that were kept, and one in all 30. Look at the min-max variants, since in the raw data one column drowns the rest.",
		Questions: []string{
			"Run the lesson. How many dimensions do PCA and SPQR each need after min-max scaling? Why can SPQR never need fewer than PCA?",
			"To place a new sample, how many of the 30 measurements would a laboratory have to make with PCA, and how many with SPQR?",
			"Set Keep to 2 and run again. For min-max with SPQR, what happens to the silhouette in its own columns, and to the one in all columns?",
			"Which of those two silhouettes would you trust to compare reductions, and why?",
			"When would you choose SPQR even if PCA clustered a little better?",
		},
		Example: "wdbc",
		Recipe:  newRecipe("pca-vs-spqr", nil, nil, estimator.Settings{"keep": "0.95", "from": "2", "to": "8"}),
	}},
	{ID: "leakage", Description: "Get a fine score from pure noise, and see where it comes from.", Lesson: Lesson{
		Title: "How leakage fools you",
		Introduction: "This table is pure noise: 60 rows of 1,000 random columns, each labelled heads or tails with no regard to them. " +
			"Nothing can predict the labels, so the true score of any method is 0.5.\n" +
			"Among so many columns, some match the labels by chance. If you choose the best of them using all the rows, and only then " +
			"cross-validate, the test rows have already helped to choose. That is leakage. Pare chooses columns inside each fold, from " +
			"the training rows alone, and its leakage meter shows what the other way would have claimed.",
		Questions: []string{
			"Run the lesson. What is the best honest balanced accuracy, and what does the verdict say about it?",
			"Find the leakage meter. What would the same pipelines seem to score if their columns were chosen on all rows?",
			"In the leaky version the classifier is never trained on a test row. How does it still learn about their labels?",
			"Change the seed and run again. Does the gap between the honest and the leaky scores go away?",
			"A paper reports 90 % accuracy from the top 50 of 20,000 genes in 60 patients. What would you ask its authors?",
		},
		Example: "noise",
		Recipe:  newRecipe("compare", []string{"relieff:keep=10", "relieff:keep=20", "relieff:keep=50"}, []string{"svm"}, estimator.Settings{}),
	}},
}

func newRecipe(study string, pipelines, models []string, settings estimator.Settings) *recipe.Recipe {
	r := recipe.New(study)
	r.Pipelines, r.Models, r.Settings = pipelines, models, settings
	return r
}
