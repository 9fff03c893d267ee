package codec

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/status"
)

// maxSteps is how much of a path an error shows: that many steps from each end.
const maxSteps = 16

// A detail is what is known of a refusal beyond its status.
type detail struct {
	// problem is the error, for the reason "described".
	problem error
	// path leads from the argument to the refused value, last step first.
	path []string
	// complete means that another argument has begun, whose steps are not part of the path.
	complete bool
}

func (e *Encoder) refuse(reason, value uint64) {
	if e.status == 0 {
		e.status, e.value, e.detail = status.Refuse(reason, e.argument), value, &detail{}
		// Such a value has no one place.
		e.detail.complete = reason == numbers.ReasonDepth
	}
}

// RefuseNil refuses a nil pointer, interface or func.
func (e *Encoder) RefuseNil() { e.refuse(numbers.ReasonNil, 0) }

// RefuseVariant refuses a number that is no value of its enum.
func (e *Encoder) RefuseVariant(value uint64) { e.refuse(numbers.ReasonVariant, value) }

// RefuseForeign refuses an interface value that is no variant of its enum.
func (e *Encoder) RefuseForeign() { e.refuse(numbers.ReasonForeign, 0) }

// RefuseZero refuses 0 for a NonZero.
func (e *Encoder) RefuseZero() { e.refuse(numbers.ReasonZero, 0) }

// Refuse refuses a value for any other reason.
func (e *Encoder) Refuse(why string) { RefuseWith(e, errors.New(why)) }

// Counted refuses a map unless left, its length less the entries that were then written, is 0.
// A value's marshaler may have changed the map, and Rust trusts the length.
func (e *Encoder) Counted(left int) {
	if left != 0 {
		e.Refuse("the map changed while it was read")
	}
}

// RefuseWith is Refuse with an error.
func RefuseWith(e *Encoder, problem error) {
	if e.status == 0 {
		e.refuse(numbers.ReasonDescribed, 0)
		e.detail.problem = problem
	}
}

// RefusedField reports whether a value is refused. Ask after writing a field, and stop if so.
func (e *Encoder) RefusedField(name string) bool { return e.status != 0 && e.step(".", name, "") }

// RefusedIndex is RefusedField for an element.
func (e *Encoder) RefusedIndex(index int) bool { return e.status != 0 && stepKey(e, index) }

// RefusedKey is RefusedField for a map's key, and then its value.
func RefusedKey[K any](e *Encoder, key K) bool { return e.status != 0 && stepKey(e, key) }

//go:noinline
func stepKey[K any](e *Encoder, key K) bool {
	if reflect.ValueOf(key).Kind() == reflect.String {
		return e.step("[", fmt.Sprintf("%.40q", reflect.ValueOf(key).String()), "]")
	}
	return e.step("[", fmt.Sprint(key), "]")
}

//go:noinline
func (e *Encoder) step(before, text, after string) bool {
	if !e.detail.complete {
		e.detail.path = append(e.detail.path, before+text+after)
	}
	return true
}

// explain says what is wrong within one argument or result.
func explain(word, value uint64) error { return status.Explain(word, value, "another part of it") }

// explain returns what is wrong with the refused value, and where it is.
func (e *Encoder) explain() error {
	problem := e.detail.problem
	if problem == nil {
		problem = explain(e.status, e.value)
	}
	path := slices.Clone(e.detail.path)
	if len(path) == 0 {
		return problem
	}
	slices.Reverse(path)
	if len(path) > 2*maxSteps {
		path = slices.Replace(path, maxSteps, len(path)-maxSteps, "…")
	}
	return fmt.Errorf("%s: %w", strings.TrimPrefix(strings.Join(path, ""), "."), problem)
}

// describe makes the refusal carry its detail through Rust, if it has any.
func (e *Encoder) describe() {
	if e.detail.problem != nil || len(e.detail.path) > 0 {
		e.value = status.Describe(e.explain())
		e.status, e.detail = status.Refuse(numbers.ReasonDescribed, int(e.status>>32)), &detail{}
		e.described = e.value
	}
}

// Len returns how much has been written, for Distinct and Convert.
func (e *Encoder) Len() int { return len(e.data) }

// Distinct refuses the map key that was written from start on, if seen has one that Rust would take
// for the same.
func (e *Encoder) Distinct(start int, seen map[string]bool) {
	key := string(e.data[start:])
	if seen[key] {
		e.Refuse("another key is the same to Rust")
	}
	seen[key] = true
}

// Convert refuses the value that was written from start on, unless entry can convert it to its Rust
// type. Asking first means that Rust meets no bad value once it has begun to take objects.
func (e *Encoder) Convert(start int, free Free, entry TextEntry) {
	if e.status != 0 {
		return
	}
	trial := NewEncoder(e.function)
	defer trial.Release()
	trial.data = append(trial.data, e.data[start:]...)
	if _, err := trial.text(free, entry); err != nil {
		RefuseWith(e, err)
	}
}
