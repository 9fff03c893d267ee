package types

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/rustgo/rustgo"
)

func TestResults(t *testing.T) {
	equal(t, list(ParseInt("-12")), list(int64(-12), nil))
	n, err := ParseInt("x")
	equal(t, list(n, err.Error()), list(int64(0), "invalid digit found in string"))

	equal(t, list(ParsePair("1=a")), list(uint8(1), "a", true, nil))
	equal(t, list(ParsePair("")), list(uint8(0), "", false, nil))
	_, _, ok, err := ParsePair("300=a")
	equal(t, list(ok, err.Error()), list(false, "number too large to fit in target type"))
	equal(t, ExpectDigit("1"), nil)
}

func TestExportedErrors(t *testing.T) {
	var syntax SyntaxError
	if err := fmt.Errorf("wrapped: %w", ExpectDigit("x")); !errors.As(err, &syntax) {
		t.Fatalf("%v is no SyntaxError", err)
	}
	equal(t, syntax, SyntaxError{Line: 3, Expected: "a digit", Err: "x"})
	equal(t, syntax.Error(), "line 3: expected a digit, found x")
	equal(t, SyntaxError{Line: -1}.Error(), "SyntaxError.Error: argument receiver: Line: -1 is negative")

	_, err := LookUp("k")
	var missing LookupErrorMissing
	var either LookupError
	equal(t, list(errors.As(err, &missing), errors.As(err, &either), missing.Key, err.Error()), list(true, true, "k", `no key "k"`))
	_, err = LookUp("")
	equal(t, list(errors.Is(err, LookupErrorEmpty{}), errors.As(err, &missing)), list(true, false))

	equal(t, ExpectName("7").Error(), "7 at [1] is no name")

	_, err = Acquire()
	equal(t, list(err, err.Error(), CodeBusy.String()), list(CodeBusy, "resource busy", "Busy"))
}

func TestAnErrorCanHoldAnObject(t *testing.T) {
	err := Reject(NewCounter(4))
	var rejected Rejected
	equal(t, list(err.Error(), errors.As(err, &rejected)), list("rejected at 4", true))
	equal(t, rejected.Counter.Finish(), 4)
}

func TestPanics(t *testing.T) {
	before := GuardsDropped()
	p := recovered(func() { _, _ = Explode([]string{"a", "b"}) }).(*rustgo.Panic)
	equal(t, list(p.Message, strings.HasSuffix(p.File, "errors.rs"), p.Line > 0), list("boom: a b", true, true))
	equal(t, GuardsDropped()-before, 1)
	equal(t, Repeat("a", 2), "aa")

	p = recovered(ExplodeWithNumber).(*rustgo.Panic)
	equal(t, list(p.Message, strings.HasSuffix(p.File, "errors.rs")), list("Box<dyn Any>", true))

	p = recovered(ExplodeOnThread).(*rustgo.Panic)
	equal(t, list(p.Message, strings.HasSuffix(p.File, "errors.rs")), list("elsewhere", true))
}
