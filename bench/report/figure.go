package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A comparison says how a row's figure follows from our result and the peer's.
type comparison int

const (
	cost       comparison = iota // ours over the peer's: less is better
	speed                        // the peer's over ours: more is better
	difference                   // ours less the peer's, in milliseconds
	alone                        // ours as it is
)

// A row is one figure of the report.
type row struct {
	label   string
	compare comparison
	// ours and peer name benchmarks. With a * they name several, which are paired
	// up, and give the geometric mean.
	ours, peer string
	// peers, in place of peer, are several of which the fastest counts.
	peers []string
	// unit is what is compared; by default, ns/op.
	unit string
	// target is the worst acceptable figure, or none.
	target float64
	// chart is the row's short label in the chart, if it is there.
	chart string
}

var none = math.NaN()

type figure struct {
	row
	// These come from the least of each benchmark's timings, since a busy neighbour only ever adds time.
	median, low, high    float64
	oursValue, peerValue float64
	// typical is the figure from the median of each benchmark's timings instead.
	typical float64
}

func (r row) figure(runs []run) (figure, error) {
	figures, ours, peers, err := r.compareEach(runs, slices.Min)
	if err != nil {
		return figure{}, err
	}
	typical, _, _, err := r.compareEach(runs, median)
	return figure{r, median(figures), slices.Min(figures), slices.Max(figures), median(ours), median(peers), median(typical)}, err
}

// compareEach returns each run's figure and its two sides. Of a benchmark's timings, pick chooses one.
func (r row) compareEach(runs []run, pick func([]float64) float64) (figures, ours, peers []float64, err error) {
	for _, results := range runs {
		a, err := results.mean(r.ours, r.unit, pick)
		b := 0.0
		if err == nil && r.compare != alone {
			b, err = r.fastestPeer(results, pick)
		}
		if err != nil {
			return nil, nil, nil, err
		}
		ours, peers = append(ours, a), append(peers, b)
		figures = append(figures, [...]float64{cost: a / b, speed: b / a, difference: (a - b) / 1e6, alone: a}[r.compare])
	}
	return figures, ours, peers, nil
}

func (r row) fastestPeer(results run, pick func([]float64) float64) (float64, error) {
	if r.peers == nil {
		return results.mean(r.peer, r.unit, pick)
	}
	least := math.Inf(1)
	for _, peer := range r.peers {
		value, err := results.mean(peer, r.unit, pick)
		if err != nil {
			return 0, err
		}
		least = min(least, value)
	}
	return least, nil
}

func (results run) mean(pattern, unit string, pick func([]float64) float64) (float64, error) {
	pattern += " " + cmp.Or(unit, "ns/op")
	prefix, suffix, several := strings.Cut(pattern, "*")
	product, count := 1.0, 0.0
	for name, values := range results {
		if name == pattern || several && strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix) {
			product, count = product*pick(values), count+1
		}
	}
	if count == 0 {
		return 0, fmt.Errorf("no benchmark reported %s", pattern)
	}
	return math.Pow(product, 1/count), nil
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func (f figure) format(value float64) string {
	switch f.compare {
	case difference:
		if value >= 1000 {
			return fmt.Sprintf("%+.1f s", value/1000)
		}
		return fmt.Sprintf("%+.2f ms", value)
	case alone:
		return fmt.Sprintf("%.4g %s", value, cmp.Or(f.unit, "ns"))
	}
	if value >= 10 {
		return fmt.Sprintf("%.0f×", value)
	}
	return fmt.Sprintf("%.2f×", value)
}

func (f figure) markdown() string {
	target := ""
	if !math.IsNaN(f.target) {
		sign, met := "≤", f.median <= f.target
		if f.compare == speed {
			sign, met = "≥", f.median >= f.target
		}
		if target = sign + " " + f.format(f.target); !met {
			target += " **missed**"
		}
	}
	typical, spread, ours, peer := "", "", "", ""
	if f.compare != alone {
		typical = f.format(f.typical)
		spread = strings.TrimSuffix(f.format(f.low), "×") + " to " + f.format(f.high)
		ours, peer = duration(f.oursValue), duration(f.peerValue)
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %s | %s | %s |", f.label, f.format(f.median), typical, spread, ours, peer, target)
}

func duration(nanos float64) string {
	units := []string{"ns", "µs", "ms", "s"}
	for ; nanos >= 999.5 && len(units) > 1; units = units[1:] {
		nanos /= 1000
	}
	return fmt.Sprintf("%.3g %s", nanos, units[0])
}
