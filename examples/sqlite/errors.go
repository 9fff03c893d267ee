package sqlite

import "strconv"

// SQLite's primary result codes. Use them with errors.Is, or compare them with [Error.Code].
const (
	ErrGeneric    Code = 1 // such as a mistake in the SQL
	ErrInternal   Code = 2
	ErrPerm       Code = 3
	ErrAbort      Code = 4
	ErrBusy       Code = 5
	ErrLocked     Code = 6
	ErrNoMem      Code = 7
	ErrReadOnly   Code = 8
	ErrInterrupt  Code = 9
	ErrIO         Code = 10
	ErrCorrupt    Code = 11
	ErrNotFound   Code = 12
	ErrFull       Code = 13
	ErrCantOpen   Code = 14
	ErrProtocol   Code = 15
	ErrSchema     Code = 17
	ErrTooBig     Code = 18
	ErrConstraint Code = 19
	ErrMismatch   Code = 20
	ErrMisuse     Code = 21
	ErrAuth       Code = 23
	ErrRange      Code = 25
	ErrNotADB     Code = 26
)

// The extended result codes that programs act on. [Error.ExtendedCode] can hold any other too.
const (
	ErrBusySnapshot         = ErrBusy | 2<<8
	ErrConstraintCheck      = ErrConstraint | 1<<8
	ErrConstraintForeignKey = ErrConstraint | 3<<8
	ErrConstraintNotNull    = ErrConstraint | 5<<8
	ErrConstraintPrimaryKey = ErrConstraint | 6<<8
	ErrConstraintTrigger    = ErrConstraint | 7<<8
	ErrConstraintUnique     = ErrConstraint | 8<<8
)

// Error makes a code a target for errors.Is.
func (c Code) Error() string { return "sqlite: result code " + strconv.Itoa(int(c)) }

// Is reports whether target is one of the error's codes.
func (e Error) Is(target error) bool {
	code, ok := target.(Code)
	return ok && (code == e.Code || code == e.ExtendedCode)
}

func newError(code Code, message string) error {
	return Error{Code: code, ExtendedCode: code, Message: message}
}
