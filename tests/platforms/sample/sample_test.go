package sample_test

import (
	"testing"

	"github.com/rustgo/rustgo/tests/platforms/exercise"
)

func TestExports(t *testing.T) {
	if err := exercise.Run(); err != nil {
		t.Fatal(err)
	}
}
