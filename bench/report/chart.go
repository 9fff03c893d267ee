package main

import (
	"fmt"
	"html"
	"math"
	"strings"
)

// draw returns an SVG bar chart with a panel of costs and a panel of speeds.
func draw(figures []figure) string {
	const labels, bars, line = 300, 380, 24
	var body strings.Builder
	y := 0
	for _, panel := range []struct {
		compare comparison
		title   string
	}{
		{cost, "Cost of a call, in Go calls (less is better)"},
		{speed, "Speed, in multiples of the peer's (more is better)"},
	} {
		y += 32
		fmt.Fprintf(&body, `<text x="12" y="%d" font-weight="bold">%s</text>`+"\n", y, panel.title)
		largest := 1.0
		for _, f := range figures {
			if f.compare == panel.compare {
				largest = math.Max(largest, f.median)
			}
		}
		top := y + 8
		for _, f := range figures {
			if f.compare != panel.compare {
				continue
			}
			y += line
			colour := "#2f7d5b"
			if math.IsNaN(f.target) && f.compare == cost || f.compare == speed && f.median < 1 {
				colour = "#9a9a9a"
			}
			width := bars * f.median / largest
			fmt.Fprintf(&body, `<text x="%d" y="%d" text-anchor="end">%s</text>`, labels-8, y, html.EscapeString(f.chart))
			fmt.Fprintf(&body, `<rect x="%d" y="%d" width="%.1f" height="16" fill="%s"/>`, labels, y-13, width, colour)
			fmt.Fprintf(&body, `<text x="%.1f" y="%d">%s</text>`+"\n", labels+math.Max(width, bars/largest)+6, y, f.format(f.median))
		}
		fmt.Fprintf(&body, `<path d="M%.1f %dV%d" stroke="#222" stroke-dasharray="2 2"/>`+"\n", labels+bars/largest, top, y+6)
		y += 8
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="760" height="%d" font-family="sans-serif" font-size="13">
<rect width="100%%" height="100%%" fill="#fff"/>
%s</svg>
`, y+12, body.String())
}
