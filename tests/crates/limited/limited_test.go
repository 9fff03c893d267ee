package limited

import (
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rustgo/rustgo"
)

// nested returns that many maps, each under key in the one before.
func nested(key string, depth int) (value any) {
	for range depth {
		value = map[string]any{key: value}
	}
	return value
}

func TestTheDeepestJSONValueComesBack(t *testing.T) {
	var lists any
	for range 1000 {
		lists = []any{lists}
	}
	for _, value := range []any{lists, nested("a", 300)} {
		if back, err := EchoJSON(value); err != nil || !reflect.DeepEqual(back, value) {
			t.Errorf("a %T came back changed: %v", value, err)
		}
	}
}

func TestAValueTooDeepForSerdeIsRefused(t *testing.T) {
	_, _, err := Levels(nested("inner", 1000), nil)
	var refusal *rustgo.ArgumentError
	if !errors.As(err, &refusal) || !strings.HasSuffix(err.Error(), "raise the `stack` setting") || len(err.Error()) > 400 {
		t.Errorf("got %v", err)
	}
	// What serde ignores takes no stack.
	levels, after, err := Levels(map[string]any{"inner": nested("inner", 2), "unknown": nested("a", 999)}, []string{"end"})
	if levels != 3 || !slices.Equal(after, []string{"end"}) || err != nil {
		t.Errorf("got %d, %q, %v", levels, after, err)
	}
}

func TestATypeThatRecursesOnOneValueIsRefused(t *testing.T) {
	var refusal *rustgo.ArgumentError
	if _, err := IsLinked(1); !errors.As(err, &refusal) {
		t.Errorf("got %v", err)
	}
	if linked, err := IsLinked(nil); linked || err != nil {
		t.Errorf("nil gave %v, %v", linked, err)
	}
}

func TestACyclicResultPanics(t *testing.T) {
	defer func() {
		if p, _ := recover().(*rustgo.Panic); p == nil || !strings.Contains(p.Message, "[0]…[0]") || !strings.Contains(p.Message, "cyclic") {
			t.Errorf("got %v", p)
		}
	}()
	Endless()
}

// Only the first time can work, and other calls come before it.
var installed = sync.OnceValue(func() string {
	Speak()
	return fmt.Sprint(InstallLoggers())
})

func TestACratesOwnLoggersGetItsRecords(t *testing.T) {
	if got := installed(); got != "true true" {
		t.Fatalf("installing them gave %s", got)
	}
	defer slog.SetDefault(slog.Default())
	var logged strings.Builder
	slog.SetDefault(slog.New(slog.NewTextHandler(&logged, &slog.HandlerOptions{Level: slog.LevelError})))
	if got := Speak(); !slices.Equal(got, []string{"log", "tracing"}) || logged.Len() != 0 {
		t.Errorf("the crate got %q, and slog %q", got, logged.String())
	}
}
