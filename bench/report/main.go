// Report runs the benchmarks, and prints each figure beside its peer's as a
// Markdown table. It also draws the chart in docs/.
//
// A figure is the median of ratios, one for each of several random link layouts.
// Both sides of a ratio come from one binary: its fastest timings in one column,
// and its median timings in the next.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime"
	"slices"
)

var (
	layouts = flag.Int("layouts", 5, "link each benchmark this many ways")
	rounds  = flag.Int("rounds", 100, "run each binary this many times")
	only    = flag.String("only", "", "run only the packages that match this `pattern`, and draw no chart")
	chart   = flag.String("chart", "../docs/performance.svg", "write the chart to this `file`")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	wanted, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}
	var all []figure
	var failure error
	for _, s := range sections {
		if !wanted.MatchString(s.folder) {
			continue
		}
		runs, cpu, err := measure(s)
		if err != nil {
			// The other sections' figures are still worth having.
			failure = errors.Join(failure, err)
			continue
		}
		if all == nil {
			fmt.Printf("%s, %d cores, %s/%s, %s\n", cpu, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
		}
		if s.title != "" {
			fmt.Printf("\n### %s\n\n| case | fastest | median | range | ours | peer | target |\n| --- | --- | --- | --- | --- | --- | --- |\n", s.title)
		}
		for _, r := range s.rows {
			f, err := r.figure(runs)
			if err != nil {
				failure = errors.Join(failure, err)
				continue
			}
			fmt.Println(f.markdown())
			all = append(all, f)
		}
	}
	if *only == "" {
		charted := slices.DeleteFunc(all, func(f figure) bool { return f.chart == "" })
		if err := os.WriteFile(*chart, []byte(draw(charted)), 0o666); err != nil {
			log.Fatal(err)
		}
	}
	if failure != nil {
		log.Fatal(failure)
	}
}
