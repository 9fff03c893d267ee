//go:build linux && amd64

package core

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestBodiesAreOfferedForInlining(t *testing.T) {
	output, err := exec.Command("go", "build", "-gcflags=-m", ".", "../../internal/codec").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	methods := regexp.MustCompile(`(?m)can inline (\(\*[A-Z]\w*\)\.[A-Z]\w*)$`).FindAllStringSubmatch(string(output), -1)
	if len(methods) == 0 {
		t.Fatalf("the compiler names no method:\n%s", output)
	}
	for _, method := range methods {
		if !strings.Contains(string(output), "inlining call to codec."+method[1]+"\n") {
			t.Errorf("generated code cannot inline %s: call it in offerBodies", method[1])
		}
	}
}
