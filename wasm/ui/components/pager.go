package components

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/result"
	"pare/wasm/ui/on"
)

// Pager holds the zero-based page index of a paginated list.
type Pager struct{ PageIndex int }

// ClampPageBounds returns the index range [start, end) of the current page, first clamping the page index to
// itemCount.
func (p *Pager) ClampPageBounds(itemCount, pageSize int) (start, end int) {
	p.PageIndex = max(0, min(p.PageIndex, (itemCount-1)/pageSize))
	return p.PageIndex * pageSize, min(itemCount, (p.PageIndex+1)*pageSize)
}

// RenderControls returns the pagination buttons for the list called name, or nil if it has one page.
func (p *Pager) RenderControls(name string, itemCount, pageSize int) g.Node {
	if itemCount <= pageSize {
		return nil
	}
	start, end := p.ClampPageBounds(itemCount, pageSize)
	goToPage := func(page int) g.Node { return on.HandleClick(func() { p.PageIndex = page }) }
	return h.Div(h.Class("pager"), h.Role("group"), h.Aria("label", "Pages of "+name),
		h.Span(h.Aria("live", "polite"), g.Text(result.FormatInteger(start+1)+"–"+result.FormatInteger(end)+" of "+result.FormatInteger(itemCount))),
		RenderTextButton("First", DisableIf(start == 0), goToPage(0)),
		RenderIconButton(PreviousIcon, "Previous page", DisableIf(start == 0), goToPage(p.PageIndex-1)),
		RenderIconButton(NextIcon, "Next page", DisableIf(end == itemCount), goToPage(p.PageIndex+1)),
		RenderTextButton("Last", DisableIf(end == itemCount), goToPage(itemCount/pageSize)),
	)
}
