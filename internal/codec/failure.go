package codec

import (
	"errors"
	"reflect"
	"strings"
	"unsafe"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/internal/status"
)

// A rustError is a Rust error's text, with its exported value and the Go errors in it.
type rustError struct {
	text   string
	causes []error
}

func (e *rustError) Error() string   { return e.text }
func (e *rustError) Unwrap() []error { return e.causes }

// An ErrorType says how to read an error of an exported type.
type ErrorType struct {
	Get func(*Decoder) error
	// Complete says that the value's Error method returns Rust's text.
	Complete bool
}

// Error returns the error for a non-zero failure word. The type is nil if Rust
// sends only text. The names are for a refusal.
func Error(free Free, failure uint64, exported *ErrorType, function string, arguments ...string) error {
	if failure&0xff == status.Refused {
		return status.Refusal(arguments, function, failure, 0)
	}
	d := Open(failure)
	defer d.Close(free)
	if word := Get[uint64](&d); word != 0 {
		return status.Refusal(arguments, function, word, Get[uint64](&d))
	}
	text := d.Text()
	var causes []error
	if exported != nil {
		causes = append(causes, exported.Get(&d))
	}
	for range Get[int](&d) {
		causes = append(causes, dropHandle(Get[uint64](&d)).err)
	}
	// Older packages send no kind.
	if d.dataAt < len(d.data) {
		if kind := Get[uint8](&d); kind != 0 && len(causes) == 0 {
			return &rustError{text, []error{kinds[kind-1]}}
		}
	}
	switch {
	case len(causes) != 1:
	case exported != nil && exported.Complete, exported == nil && causes[0].Error() == text:
		return causes[0]
	}
	return &rustError{text, causes}
}

// WithCause returns err, an export's error. If Rust kept only the text of the
// last error that one of the call's callbacks gave it, that error is put back.
func (e *Encoder) WithCause(err error) error {
	if e.scope == nil {
		return err
	}
	last := e.scope.lastError.Load()
	if last == nil || holds(err, *last) {
		return err
	}
	text, quoted := err.Error(), (*last).Error()
	if quoted == "" || !strings.Contains(text, quoted) {
		return err
	}
	return &rustError{text, []error{err, *last}}
}

// holds is errors.Is for a target on which == may panic, as it does on a slice inside an interface.
func holds(err, target error) bool {
	return reflect.ValueOf(target).Comparable() && errors.Is(err, target)
}

// CloseError is like Error for a Close method, which may be called again.
func CloseError(free Free, failure uint64, exported *ErrorType, function, receiver string) error {
	err := Error(free, failure, exported, function, receiver)
	if refused, ok := err.(*rustgo.ArgumentError); ok && refused.Function == function && refused.Err == rustgo.ErrClosed {
		return nil
	}
	return err
}

// Display returns Rust's text for the error value that e holds, through that
// type's entry. If Rust's type forbids the value, the text says so.
func (e *Encoder) Display(free Free, entry TextEntry) string {
	text, err := e.text(free, entry)
	if err != nil {
		return err.Error()
	}
	return text
}

// A TextEntry takes a message, and returns a Result<String, _>.
type TextEntry = func(uintptr, int) (_, _, _, _, failure uint64)

func (e *Encoder) text(free Free, entry TextEntry) (string, error) {
	message := e.Message()
	address, length, layout, _, failure := entry(uintptr(unsafe.Pointer(&message[0])), len(message))
	if failure != 0 {
		return "", Error(free, failure, nil, e.function, "receiver")
	}
	return TakeString(free, address, length, layout), nil
}
