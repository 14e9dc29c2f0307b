package main

import "testing"

func TestMethodsListsBothUsesOfASharedID(t *testing.T) {
	tables := runForJSON(t, "methods", "lasso", "pca").Tables
	if len(tables) != 3 || tables["lasso"][0]["name"] != "penalty" || tables["lasso-reducer"][0]["name"] != "keep" {
		t.Errorf("tables %v, expected those of the lasso as a predictor and as a reducer, and that of PCA", tables)
	}
}
