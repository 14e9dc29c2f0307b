// Build writes the static site to dist/, and its zip and the single file to
// bin/. Run it through build.sh, from the top of the checkout.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"pare/core/format/bundle"
)

func main() {
	quick := flag.Bool("quick", false, "compress the program at a lower Brotli quality")
	flag.Parse()
	if err := buildSite(*quick); err != nil {
		fmt.Fprintln(os.Stderr, "build:", err)
		os.Exit(1)
	}
}

// Brotli quality levels. bestQuality takes about a minute, and its output is an eighth smaller.
const quickQuality, bestQuality = 5, 11

func buildSite(quick bool) error {
	quality := bestQuality
	if quick {
		quality = quickQuality
	}
	s, err := compileSite(quality)
	if err != nil {
		return err
	}
	layout, assets, err := s.buildLayout()
	if err != nil {
		return err
	}
	var archive, singlePage bytes.Buffer
	if err := errors.Join(layout.WriteZip(&archive, assets, nil), layout.WriteSinglePage(&singlePage, assets, nil, ""), os.RemoveAll("dist")); err != nil {
		return err
	}
	for name, text := range layout.EntryFiles {
		assets[name] = []byte(text)
	}
	return errors.Join(writeFiles("dist", assets), writeFiles("bin", bundle.Files{"pare-site.zip": archive.Bytes(), "pare.html": singlePage.Bytes()}))
}

func writeFiles(directory string, files bundle.Files) error {
	if err := os.MkdirAll(directory, 0o755); err != nil {
		return err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(directory, name), content, 0o644); err != nil {
			return err
		}
	}
	return nil
}
