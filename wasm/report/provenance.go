package report

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/result"
	"pare/core/table"
	"pare/wasm/ui/components"
)

// maxListedNames limits the columns or rows in one list. The recipe contains them all.
const maxListedNames = 30

// renderProvenance returns the section with the data's hash, the roles, the seed, the build and the recipe.
func (in *Input) renderProvenance() g.Node {
	var entries g.Group
	addEntry := func(term, value string) {
		if value != "" {
			entries = append(entries, h.Dt(g.Text(term)), h.Dd(g.Text(value)))
		}
	}
	if d := in.Data; d.RowCount > 0 {
		addEntry("Data", d.Name+", "+result.FormatCount(d.RowCount, "row")+" × "+result.FormatCount(d.ColumnCount, "column"))
		addEntry("SHA-256 of the file", d.Hash)
	}
	for _, role := range []table.Role{table.Outcome, table.Group, table.Identifier, table.Feature, table.Ignored} {
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(in.Recipe.Roles)), func(name string) bool { return in.Recipe.Roles[name] != role })
		addEntry("Set as "+string(role), result.FormatList(names, maxListedNames))
	}
	var excluded []string
	for _, row := range in.Recipe.Exclude {
		excluded = append(excluded, strconv.Itoa(row))
	}
	addEntry("Rows excluded", result.FormatList(excluded, maxListedNames))
	if addEntry("Version of Pare", in.Version); in.Recipe.Study == "" { // an exploration has only a view
		return renderTitledSection("How to repeat this", h.Dl(entries))
	}
	addEntry("Seed", strconv.FormatUint(in.Recipe.Seed, 10))
	recipe, _ := json.MarshalIndent(in.Recipe, "", "  ") // a recipe always encodes
	return renderTitledSection("How to repeat this", h.Dl(entries),
		components.RenderParagraph("Save the recipe as recipe.json and run “pare run recipe.json FILE” on the same file."),
		renderCollapsed("The recipe", components.RenderListing("recipe.json", string(recipe))))
}
