package sqlite

import (
	"context"

	"github.com/rustgo/rustgo"
)

// keptBytes is the largest buffer that a statement keeps between uses.
const keptBytes = 64 << 10

// A statement is one compiled SQL statement, with the buffers through which its values travel.
type statement struct {
	compiled *compiled
	monitor  *monitor
	// parameters has the name of each, and hasNames says that not all are a bare "?".
	parameters []string
	hasNames   bool
	arguments  values
	cursor
	// declared has each column's declared type. It is nil until the first query.
	declared []string
	// conversions is what the driver has made of declared.
	conversions []conversion
	// inUse keeps a second user away. kept says that something will use it again, and close it.
	inUse, kept bool
}

func (s *statement) execute(ctx context.Context) (Result, error) {
	outer := s.monitor.enter(ctx)
	changes, id, err := s.compiled.Execute(s.arguments.cells, s.arguments.bytes)
	return Result{LastInsertID: id, RowsAffected: changes}, s.monitor.leave(outer, err)
}

func (s *statement) describe() (err error) {
	// rusqlite panics at a name that is not UTF-8, which another program's file may have.
	defer func() {
		switch value := recover().(type) {
		case nil:
		case *rustgo.Panic:
			err = value
		case *rustgo.ArgumentError:
			err = value
		default:
			panic(value)
		}
	}()
	s.declared, s.conversions = nil, nil
	s.row.names, s.declared = s.compiled.Columns()
	return nil
}

// release ends one use of the statement.
func (s *statement) release() (err error) {
	if s.then != noMoreRows {
		s.then = noMoreRows
		err = s.compiled.Finish()
	}
	if s.inUse = false; !s.kept {
		s.compiled.Close()
	}
	if cap(s.arguments.bytes) > keptBytes {
		s.arguments.bytes = nil
	}
	if len(s.row.bytes) > keptBytes {
		s.row.bytes = nil
	}
	s.failure = nil
	return err
}

// discard closes the statement, now or when its use ends.
func (s *statement) discard() error {
	if s.kept = false; s.inUse {
		return nil
	}
	return s.compiled.Close()
}
