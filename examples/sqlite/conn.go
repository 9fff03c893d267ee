package sqlite

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"
)

const (
	cachedStatements = 64
	// longestCached keeps out statements with their data in their text, which seldom come again.
	longestCached = 8 << 10
)

// A Conn is a connection to a database, for one goroutine at a time.
type Conn struct {
	connection *connection
	monitor    *monitor
	source     source
	cache      map[string]*statement
}

// A Result tells what the last statement of an Exec did.
type Result struct {
	LastInsertID, RowsAffected int64
}

// Open opens or creates the database that a path, a "file:" URI or ":memory:" names.
func Open(dataSource string) (*Conn, error) {
	s, err := parseSource(dataSource)
	if err != nil {
		return nil, err
	}
	return s.open(context.Background())
}

func (s source) open(ctx context.Context) (*Conn, error) {
	m := &monitor{ctx: context.Background(), busyTimeout: s.busyTimeout}
	connection, err := openConnection(s.name, m.shouldStop, m.waitForLock)
	if err != nil {
		return nil, err
	}
	c := &Conn{connection: connection, monitor: m, source: s, cache: map[string]*statement{}}
	for _, pragma := range s.pragmas {
		if err := c.applyPragma(ctx, pragma); err != nil {
			c.Close()
			return nil, fmt.Errorf("PRAGMA %s: %w", pragma, err)
		}
	}
	return c, nil
}

// applyPragma waits for the lock itself. SQLite does not when two connections turn on WAL together.
func (c *Conn) applyPragma(ctx context.Context, pragma string) error {
	waiter := *c.monitor
	waiter.ctx, waiter.busySince = ctx, time.Now()
	for tries := int32(1); ; tries++ {
		if _, err := c.Exec(ctx, "PRAGMA "+pragma); !errors.Is(err, ErrBusy) || !waiter.waitForLock(tries) {
			return err
		}
	}
}

// Close closes the connection and its statements. A transaction that is open is rolled back.
func (c *Conn) Close() error { return c.connection.Close() }

// Exec runs the statements of sql in turn, and stops at the first that fails.
//
// An argument is nil, a number, bool, string, []byte or time.Time, or an [database/sql.NamedArg] of one.
// A statement takes as many positional arguments as it has parameters, and $2 is always the second.
func (c *Conn) Exec(ctx context.Context, sql string, args ...any) (Result, error) {
	return c.exec(ctx, sql, c.cache[sql], args)
}

// Query runs sql each time the sequence is ranged over, and yields the rows of its last statement.
// An error is the last item. The loop's body may use the connection.
//
// A write with RETURNING commits after its last row, so a loop that ends early cannot see that fail.
func (c *Conn) Query(ctx context.Context, sql string, args ...any) iter.Seq2[*Row, error] {
	return func(yield func(*Row, error) bool) { c.query(ctx, sql, c.cache[sql], args, yield) }
}

// Transaction runs body in a transaction, which it commits unless body fails or panics.
func (c *Conn) Transaction(ctx context.Context, body func() error) error {
	if err := c.begin(ctx, c.source.begin); err != nil {
		return err
	}
	defer c.rollback()
	if err := body(); err != nil {
		return err
	}
	_, err := c.Exec(ctx, "COMMIT")
	return err
}

func (c *Conn) begin(ctx context.Context, sql string) error {
	nested, _ := c.connection.InTransaction()
	_, err := c.Exec(ctx, sql)
	if err != nil && !nested {
		// An interruption can come just after the transaction has begun.
		c.rollback()
	}
	return err
}

// rollback ends the transaction, unless SQLite already has.
func (c *Conn) rollback() error {
	open, err := c.connection.InTransaction()
	if open {
		_, err = c.Exec(context.Background(), "ROLLBACK")
	}
	return err
}

// exec runs sql, of which ready is the compiled form or nil.
func (c *Conn) exec(ctx context.Context, sql string, ready *statement, args []any) (Result, error) {
	s, err := c.reachLast(ctx, sql, ready, args)
	if s == nil {
		return Result{}, err
	}
	defer s.release()
	return s.execute(ctx)
}

func (c *Conn) query(ctx context.Context, sql string, ready *statement, args []any, yield func(*Row, error) bool) {
	s, err := c.reachLast(ctx, sql, ready, args)
	if s != nil {
		defer s.release()
		for err = s.start(ctx); err == nil && s.hasRow; err = s.step(ctx) {
			if !yield(&s.row, nil) {
				return
			}
		}
	}
	if err != nil {
		yield(nil, err)
	}
}

// reachLast runs all statements of sql but the last. It returns that one bound and in use, or nil if there is none.
func (c *Conn) reachLast(ctx context.Context, sql string, ready *statement, args []any) (*statement, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var used tally
	if ready == nil || ready.inUse {
		parts := split(sql)
		if len(parts) == 0 {
			return nil, nil
		}
		for _, part := range parts[:len(parts)-1] {
			if err := c.runPart(ctx, part, args, &used); err != nil {
				return nil, err
			}
		}
		last, key := parts[len(parts)-1], sql
		if len(parts) > 1 {
			key = last
		}
		var err error
		if ready, err = c.find(ctx, key, last); err != nil {
			return nil, err
		}
	}
	if err := ready.bind(args, &used, true); err != nil {
		ready.release()
		return nil, err
	}
	ready.inUse = true
	return ready, nil
}

func (c *Conn) runPart(ctx context.Context, sql string, args []any, used *tally) error {
	s, err := c.find(ctx, sql, sql)
	if err != nil {
		return err
	}
	s.inUse = true
	defer s.release()
	if err := s.bind(args, used, false); err != nil {
		return err
	}
	if _, err := s.execute(ctx); err != nil {
		return err
	}
	return ctx.Err()
}

// find returns a free statement for sql, from the cache if it has one under key.
func (c *Conn) find(ctx context.Context, key, sql string) (*statement, error) {
	cached := c.cache[key]
	if cached != nil && !cached.inUse {
		return cached, nil
	}
	s, err := c.compile(ctx, sql)
	// Many pragmas act when they are compiled.
	if err != nil || cached != nil || len(key) > longestCached || isPragma(sql) {
		return s, err
	}
	if len(c.cache) == cachedStatements {
		// A random one goes, so a cycle of statements that is a little too long still hits most of the time.
		for key, old := range c.cache {
			delete(c.cache, key)
			old.discard()
			break
		}
	}
	s.kept, c.cache[strings.Clone(key)] = true, s
	return s, nil
}

func (c *Conn) compile(ctx context.Context, sql string) (*statement, error) {
	if strings.Contains(sql, "\x00") {
		return nil, newError(ErrMisuse, "SQLite would ignore the SQL after its NUL: pass such text as an argument")
	}
	if applyBusyTimeout(sql, &c.monitor.busyTimeout) {
		sql = fmt.Sprintf("SELECT %d AS timeout", c.monitor.busyTimeout.Milliseconds())
	}
	outer := c.monitor.enter(ctx)
	compiled, err := c.connection.Prepare(sql)
	if err := c.monitor.leave(outer, err); err != nil {
		return nil, err
	}
	names := compiled.Parameters()
	hasNames := slices.ContainsFunc(names, func(name string) bool { return name != "" })
	return &statement{compiled: compiled, monitor: c.monitor, parameters: names, hasNames: hasNames}, nil
}
