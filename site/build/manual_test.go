package main

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestEveryLinkInTheManualHasATarget(t *testing.T) {
	manual, _, err := buildManual(os.DirFS("../../docs"))
	if err != nil {
		t.Fatal(err)
	}
	var pages []manualPage
	if err := json.Unmarshal(manual.content, &pages); err != nil || pages[0].Name != "guide" {
		t.Fatalf("the manual does not start with the guide: %v", err)
	}
	htmlByName, linkCount := map[string]string{}, 0
	for _, page := range pages {
		htmlByName[page.Name] = page.HTML
	}
	for _, page := range pages {
		for _, link := range regexp.MustCompile(`<a href="([^"]*)"`).FindAllStringSubmatch(page.HTML, -1) {
			if linkCount++; strings.HasPrefix(link[1], "https://") {
				continue
			}
			name, anchor, hasAnchor := strings.Cut(strings.TrimPrefix(link[1], "#/manual/"), "/")
			if target := htmlByName[name]; target == "" || hasAnchor && !strings.Contains(target, `id="manual-`+anchor+`"`) {
				t.Errorf("%s.md links to %s, which the manual lacks", page.Name, link[1])
			}
		}
	}
	if linkCount == 0 {
		t.Error("the manual has no links")
	}
}
