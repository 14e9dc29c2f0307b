package components

import g "maragu.dev/gomponents"

// Icon is the SVG path data of a stroked icon in a 24 × 24 view box.
type Icon string

// The icons.
const (
	LogoIcon     Icon = "M4 5h16M4 12h10M4 19h4"
	AlertIcon    Icon = "M12 3 2 20h20zM12 10v4M12 17v.1"
	InfoIcon     Icon = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 11v5M12 8v.1"
	CheckIcon    Icon = "m4 13 5 5L20 7"
	CloseIcon    Icon = "M6 6l12 12M18 6 6 18"
	DownloadIcon Icon = "M12 4v11M7 11l5 5 5-5M5 20h14"
	UploadIcon   Icon = "M12 16V5M7 9l5-5 5 5M5 20h14"
	LockIcon     Icon = "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3"
	PreviousIcon Icon = "m14 6-6 6 6 6"
	NextIcon     Icon = "m10 6 6 6-6 6"
)

// RenderSVG returns the icon as an aria-hidden SVG element in the current text colour.
func (i Icon) RenderSVG() g.Node {
	return g.El("svg", g.Attr("class", "icon"), g.Attr("viewBox", "0 0 24 24"), g.Attr("aria-hidden", "true"),
		g.El("path", g.Attr("d", string(i))))
}
