package sqlite

import (
	"context"
	"iter"
)

// A Stmt is SQL that is compiled once and run many times. It belongs to its connection.
type Stmt struct {
	conn *Conn
	sql  string
	// ready is nil for a pragma and for several statements, which are compiled as they run.
	ready  *statement
	closed bool
}

// Prepare compiles sql. [Conn.Exec] and [Conn.Query] keep some statements too, so this saves only a look-up.
func (c *Conn) Prepare(ctx context.Context, sql string) (*Stmt, error) {
	s := &Stmt{conn: c, sql: sql}
	if parts := split(sql); len(parts) == 1 && !isPragma(parts[0]) {
		var err error
		if s.ready, err = c.compile(ctx, parts[0]); err != nil {
			return nil, err
		}
		s.ready.kept = true
	}
	return s, nil
}

var errStmtClosed = newError(ErrMisuse, "the statement is closed")

// Exec is [Conn.Exec] of the statement's SQL.
func (s *Stmt) Exec(ctx context.Context, args ...any) (Result, error) {
	if s.closed {
		return Result{}, errStmtClosed
	}
	return s.conn.exec(ctx, s.sql, s.ready, args)
}

// Query is [Conn.Query] of the statement's SQL.
func (s *Stmt) Query(ctx context.Context, args ...any) iter.Seq2[*Row, error] {
	return func(yield func(*Row, error) bool) {
		if s.closed {
			yield(nil, errStmtClosed)
		} else {
			s.conn.query(ctx, s.sql, s.ready, args, yield)
		}
	}
}

// Close frees the statement. A query in progress carries on to its end.
func (s *Stmt) Close() error {
	if s.closed = true; s.ready == nil {
		return nil
	}
	return s.ready.discard()
}
