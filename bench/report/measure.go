package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// A run holds all that one binary reported, by "benchmark unit", such as "Add/go ns/op".
type run map[string][]float64

// measure builds all of a section's binaries, and only then runs them in turns.
func measure(s section) (runs []run, cpu string, err error) {
	scratch, err := os.MkdirTemp("", "rustgo-bench")
	if err != nil {
		return nil, "", err
	}
	defer os.RemoveAll(scratch)
	count, repeats, flags := *layouts, *rounds, []string{"-test.benchtime=2ms"}
	if s.runs > 0 {
		count, repeats, flags = s.runs, max(s.repeats, 1), []string{"-test.benchtime=100ms"}
	}
	flags = append(flags, "-test.run=^$", "-test.bench="+cmp.Or(s.only, "."))
	var binaries []string
	for layout := 1; layout <= count; layout++ {
		binary := filepath.Join(scratch, strconv.Itoa(layout))
		if _, err := output(s.folder, "go", "test", "-c", "-tags="+s.tags, "-o", binary, fmt.Sprint("-ldflags=-randlayout=", layout)); err != nil {
			return nil, "", err
		}
		binaries = append(binaries, binary)
	}
	for range count {
		runs = append(runs, run{})
	}
	for range repeats {
		for i, binary := range binaries {
			text, err := output(s.folder, binary, flags...)
			if err != nil {
				return nil, "", err
			}
			runs[i].add(text)
			if name := cpuLine.FindStringSubmatch(text); name != nil {
				cpu = strings.TrimSpace(name[1])
			}
		}
	}
	return runs, cpu, nil
}

func output(folder, program string, arguments ...string) (string, error) {
	command := exec.Command(program, arguments...)
	command.Dir = folder
	text, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("in %s, %s: %w\n%s", folder, command, err, text)
	}
	return string(text), nil
}

var (
	cpuLine    = regexp.MustCompile(`(?m)^cpu: (.*)`)
	resultLine = regexp.MustCompile(`(?m)^Benchmark(\S+?)(?:-\d+)?\s+\d+\s+(.*)`)
)

func (results run) add(text string) {
	for _, line := range resultLine.FindAllStringSubmatch(text, -1) {
		fields := strings.Fields(line[2])
		for ; len(fields) >= 2; fields = fields[2:] {
			if value, err := strconv.ParseFloat(fields[0], 64); err == nil {
				name := line[1] + " " + fields[1]
				results[name] = append(results[name], value)
			}
		}
	}
}
