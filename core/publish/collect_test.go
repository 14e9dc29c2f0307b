package publish

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"pare/core/format/bundle"
	"pare/core/format/recipe"
	"pare/core/lesson"
	"pare/core/run/runtest"
)

func TestTheTableIsCollectedFromEitherFormat(t *testing.T) {
	data, r := runtest.LoadExample(t, "iris"), recipe.New("compare")
	published, _, _ := publishAndReopen(t, data, r)
	assets := bundle.Files{"pare.js": []byte("start()")}
	layout := &bundle.Layout{AssetHashes: map[string]string{"pare.js": bundle.ComputeIntegrity(assets["pare.js"])}, SinglePage: []bundle.Segment{{Kind: bundle.HostedFiles}}}
	for _, isSinglePage := range []bool{true, false} {
		var file bytes.Buffer
		request := Request{Recipe: r, Text: lesson.Text{Title: "Week 3"}, IsSinglePage: isSinglePage}
		requireNoError(t, WritePublication(t.Context(), &file, newEnv(t, data, r), request, layout, assets))
		var c Collection
		if c.CollectFile("week-3", file.Bytes()); c.Tables[published.Hash].Name != "week-3.table" || len(c.Errors) > 0 {
			t.Errorf("with IsSinglePage = %v, actual %d tables and the errors %v", isSinglePage, len(c.Tables), c.Errors)
		}
		if err := WritePublication(t.Context(), &file, newEnv(t, data, r), request, layout, bundle.Files{"pare.js": nil}); err == nil || !strings.Contains(err.Error(), "altered pare.js") {
			t.Errorf("an altered asset gave %v", err)
		}
	}
}

func TestADamagedHandInInAZipIsNamedAndTheRestAreRead(t *testing.T) {
	handIn := lesson.HandIn{Lesson: lesson.Lesson{Title: "T", Example: "iris", Recipe: recipe.New("compare")}, StudentName: "Ada"}
	page := fmt.Sprintf(`<div %s="%s">`, lesson.HandInAttribute, handIn.EncodeAttribute())
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range map[string]string{"class/ada.html": page, "class/bob.html": page[:len(page)/2], "__MACOSX/class/._ada.html": "metadata"} {
		entry, err := archive.Create(name)
		requireNoError(t, err)
		_, err = entry.Write([]byte(content))
		requireNoError(t, err)
	}
	requireNoError(t, archive.Close())
	var c Collection
	c.CollectFile("class.zip", file.Bytes())
	if len(c.HandIns) != 1 || c.HandIns[0].StudentName != "Ada" || len(c.Errors) != 1 || !strings.Contains(fmt.Sprint(c.Errors["class/bob.html"]), "class/bob.html cannot be used: it is damaged") {
		t.Errorf("actual %d hand-ins and the errors %v", len(c.HandIns), c.Errors)
	}
}
