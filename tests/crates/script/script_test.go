package script

import (
	"errors"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rustgo/rustgo"
)

func eval(t *testing.T, engine *Engine, script string) *Value {
	t.Helper()
	value, err := engine.Eval(script)
	if err != nil {
		t.Error(err)
	}
	return value
}

// A closure's captured variable is an Rc, which every goroutine here reaches.
func TestGoroutinesShareAnEngine(t *testing.T) {
	engine := NewEngine()
	defer engine.Close()
	engine.Set("bump", eval(t, engine, `let count = 0; || { count += 1; count }`))
	var group sync.WaitGroup
	for range 8 {
		group.Add(1)
		go func() {
			defer group.Done()
			for range 100 {
				if _, err := strconv.Atoi(eval(t, engine, `bump.call()`).Text()); err != nil {
					t.Error(err)
				}
			}
		}()
	}
	group.Wait()
	if got := eval(t, engine, `count`).Text(); got != "800" {
		t.Errorf("counted to %s", got)
	}
}

func TestEnginesRunInParallel(t *testing.T) {
	var arrived, group sync.WaitGroup
	arrived.Add(4)
	for range 4 {
		group.Add(1)
		go func() {
			defer group.Done()
			engine := NewEngine()
			defer engine.Close()
			engine.Define("meet", func(*Value) int64 {
				arrived.Done()
				arrived.Wait()
				return 1
			})
			eval(t, engine, `meet(0)`)
		}()
	}
	group.Wait()
}

func TestAValueBelongsToItsEngine(t *testing.T) {
	first, second := NewEngine(), NewEngine()
	value := eval(t, first, `"kept"`)
	if _, err := first.Eval(`missing(1)`); err == nil || !strings.Contains(err.Error(), "missing") {
		t.Errorf("got %v, want Rhai's error", err)
	}
	first.Close()
	defer func() {
		var refusal *rustgo.ArgumentError
		if err, _ := recover().(error); !errors.As(err, &refusal) || refusal.Argument != "value" {
			t.Errorf("got %v, want a refusal of value", err)
		}
		if got := value.Text(); got != "kept" {
			t.Errorf("got %q", got)
		}
	}()
	second.Set("x", value)
}
