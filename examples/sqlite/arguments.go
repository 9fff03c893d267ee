package sqlite

import (
	"database/sql"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"time"
)

// values is a list of SQL values in the form that Rust reads in place.
type values struct {
	cells []cell
	bytes []byte
}

// add appends a Go value. It lets none escape, so that a caller's arguments need no allocation.
func (v *values) add(value any) error {
	start := len(v.bytes)
	switch value := value.(type) {
	case nil:
		v.addNumber(KindNull, 0)
	case int:
		v.addNumber(KindInteger, uint64(value))
	case int64:
		v.addNumber(KindInteger, uint64(value))
	case float64:
		v.addNumber(KindReal, math.Float64bits(value))
	case string:
		return addBytes(v, KindText, value)
	case time.Time:
		v.bytes = value.AppendFormat(v.bytes, timeLayouts[0])
		v.cells = append(v.cells, cell{Kind: uint32(KindText), Bits: uint64(start), Length: uint32(len(v.bytes) - start)})
	default:
		return v.addByKind(reflect.ValueOf(value))
	}
	return nil
}

// setPlain is the quick way to replace the whole list. It gives up at a value that cannot be stored, or has a name.
func (v *values) setPlain(args []any) bool {
	v.cells, v.bytes = v.cells[:0], v.bytes[:0]
	for _, arg := range args {
		switch arg := arg.(type) {
		case int64:
			v.addNumber(KindInteger, uint64(arg))
		case float64:
			v.addNumber(KindReal, math.Float64bits(arg))
		default:
			if v.add(arg) != nil {
				return false
			}
		}
	}
	return true
}

func (v *values) addByKind(value reflect.Value) error {
	switch {
	case value.CanInt():
		v.addNumber(KindInteger, uint64(value.Int()))
	case value.CanUint() && value.Uint() > math.MaxInt64:
		return newError(ErrRange, fmt.Sprintf("%d is too large for an INTEGER", value.Uint()))
	case value.CanUint():
		v.addNumber(KindInteger, value.Uint())
	case value.CanFloat():
		v.addNumber(KindReal, math.Float64bits(value.Float()))
	case value.Kind() == reflect.Bool && value.Bool():
		v.addNumber(KindInteger, 1)
	case value.Kind() == reflect.Bool:
		v.addNumber(KindInteger, 0)
	case value.Kind() == reflect.String:
		return addBytes(v, KindText, value.String())
	case value.Kind() != reflect.Slice || value.Type().Elem().Kind() != reflect.Uint8:
		return newError(ErrMismatch, "cannot store a "+value.Type().String()+": use nil, a number, bool, string, []byte or time.Time")
	case value.IsNil():
		v.addNumber(KindNull, 0)
	default:
		return addBytes(v, KindBlob, value.Bytes())
	}
	return nil
}

func (v *values) addNumber(kind Kind, bits uint64) {
	v.cells = append(v.cells, cell{Kind: uint32(kind), Bits: bits})
}

func addBytes[T string | []byte](v *values, kind Kind, data T) error {
	if len(data) > math.MaxInt32 {
		return newError(ErrTooBig, "string or blob too big")
	}
	v.cells = append(v.cells, cell{Kind: uint32(kind), Bits: uint64(len(v.bytes)), Length: uint32(len(data))})
	v.bytes = append(v.bytes, data...)
	return nil
}

// A tally counts the positional arguments that the statements of one call have used.
type tally struct{ next, highest int }

// bind fills the statement's arguments. The last statement of a call also checks that none is left over.
func (s *statement) bind(args []any, used *tally, last bool) error {
	if !s.hasNames && last && used.next == 0 && len(args) == len(s.parameters) && s.arguments.setPlain(args) {
		return nil
	}
	s.arguments.cells, s.arguments.bytes = s.arguments.cells[:0], s.arguments.bytes[:0]
	positional := len(args)
	for _, arg := range args {
		if _, named := arg.(sql.NamedArg); named {
			positional--
		}
	}
	for i, name := range s.parameters {
		value, found := any(nil), false
		if positional < len(args) && name != "" {
			value, found = namedArgument(args, name[1:])
		}
		if !found {
			position := used.next + 1
			if number := dollarNumber(name); number > 0 {
				position = number
			}
			if position > positional {
				return newError(ErrRange, fmt.Sprintf("no argument for parameter %d %s", i+1, name))
			}
			used.next, used.highest = used.next+1, max(used.highest, position)
			if value = args[position-1]; positional < len(args) {
				value = positionalArgument(args, position)
			}
		}
		if err := s.arguments.add(value); err != nil {
			return err
		}
	}
	if last && used.highest < positional {
		return newError(ErrRange, fmt.Sprintf("%d arguments for %d parameters", positional, used.highest))
	}
	return nil
}

// dollarNumber returns the 2 of "$2", or 0. To SQLite that is a name like any other.
func dollarNumber(name string) int {
	if len(name) < 2 || name[0] != '$' || name[1] > '9' {
		return 0
	}
	number, _ := strconv.Atoi(name[1:])
	return number
}

func namedArgument(args []any, name string) (any, bool) {
	for _, arg := range args {
		if named, ok := arg.(sql.NamedArg); ok && named.Name == name {
			return named.Value, true
		}
	}
	return nil, false
}

func positionalArgument(args []any, position int) any {
	for _, arg := range args {
		if _, named := arg.(sql.NamedArg); !named {
			if position--; position == 0 {
				return arg
			}
		}
	}
	return nil
}
