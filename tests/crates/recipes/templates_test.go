package recipes

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"strings"
	"sync"
	"testing"
)

type object = map[string]any

func newTemplates(t *testing.T) *Templates {
	templates := NewTemplates()
	t.Cleanup(func() { templates.Close() })
	return templates
}

func fails(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

func TestValuesPassThroughTemplates(t *testing.T) {
	templates := newTemplates(t)
	templates.AddFunction("all", func(arguments []any) (any, error) { return arguments, nil })
	type user struct {
		Name string `json:"name"`
		Age  int    `json:"age,omitempty"`
	}
	data := object{"user": user{Name: "Ada"}, "large": uint64(math.MaxUint64), "raw": []byte{0xff}}
	equal(t, must(templates.Evaluate("all(user, large, raw, -1, 0.5, none, [true])", data)),
		any([]any{object{"name": "Ada"}, uint64(math.MaxUint64), []byte{0xff}, int64(-1), 0.5, nil, []any{true}}))

	_, err := templates.Render("", object{"users": []any{object{"name": make(chan int)}}})
	fails(t, err, "name")
	_, err = templates.Render("{% if", nil)
	fails(t, err, "syntax error")
}

func TestAFunctionsFailureComesBack(t *testing.T) {
	templates := newTemplates(t)
	templates.AddFunction("deny", func([]any) (any, error) { return nil, fs.ErrPermission })
	templates.AddFunction("crash", func([]any) (any, error) { panic(fs.ErrClosed) })
	templates.AddFunction("unfit", func([]any) (any, error) { return func() {}, nil })

	_, err := templates.Render("{{ deny() }}", nil)
	is(t, err, fs.ErrPermission)
	_, err = templates.Render("{{ unfit() }}", nil)
	fails(t, err, "in its result")
	func() {
		defer func() { equal(t, recover(), any(fs.ErrClosed)) }()
		_, _ = templates.Render("{{ crash() }}", nil)
	}()
	equal(t, must(templates.Render("{{ 1 + 1 }}", nil)), "2")
}

func TestGoLoadsTemplates(t *testing.T) {
	templates, broken := newTemplates(t), errors.New("broken")
	templates.SetLoader(func(name string) (string, bool, error) {
		if name == "broken" {
			return "", false, broken
		}
		return "<{% block body %}{% endblock %}>", name == "base", nil
	})
	equal(t, must(templates.Render(`{% extends "base" %}{% block body %}{{ n }}{% endblock %}`, object{"n": 7})), "<7>")
	_, err := templates.Render(`{% include "absent" %}`, nil)
	fails(t, err, "not found")
	_, err = templates.Render(`{% include "broken" %}`, nil)
	is(t, err, broken)
}

func TestAFunctionMayRenderOnManyGoroutines(t *testing.T) {
	templates := newTemplates(t)
	templates.AddFunction("bracket", func(arguments []any) (any, error) {
		return templates.Render("[{{ inner }}]", object{"inner": arguments[0]})
	})
	var renderers sync.WaitGroup
	for i := range 8 {
		renderers.Add(1)
		go func() {
			defer renderers.Done()
			for range 50 {
				equal(t, must(templates.Render("{{ bracket(i) }}", object{"i": i})), fmt.Sprintf("[%d]", i))
			}
		}()
	}
	renderers.Wait()
}
