package sqlite

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"time"
)

// DriverName is the name to give to sql.Open.
const DriverName = "sqlite-rustgo"

func init() { sql.Register(DriverName, Driver{}) }

// Driver is the database/sql driver. To have functions or collations on every connection,
// register one with Setup under a name of your own, or pass its connector to sql.OpenDB.
//
// What [sql.Conn.Raw] gives has the method Conn() *Conn, for the rest of the direct API.
type Driver struct {
	// Setup, if not nil, prepares each new connection.
	Setup func(*Conn) error
}

// Open implements [driver.Driver].
func (d Driver) Open(dataSource string) (driver.Conn, error) {
	c, err := d.OpenConnector(dataSource)
	if err != nil {
		return nil, err
	}
	return c.Connect(context.Background())
}

// OpenConnector implements [driver.DriverContext].
func (d Driver) OpenConnector(dataSource string) (driver.Connector, error) {
	s, err := parseSource(dataSource)
	if err != nil {
		return nil, err
	}
	return connector{d, s}, nil
}

type connector struct {
	driver Driver
	source source
}

func (c connector) Driver() driver.Driver { return c.driver }

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.source.open(ctx)
	if err != nil {
		return nil, err
	}
	if c.driver.Setup != nil {
		if err := c.driver.Setup(conn); err != nil {
			conn.Close()
			return nil, err
		}
	}
	return &driverConn{conn: conn}, nil
}

type driverConn struct {
	conn *Conn
	args []any
	// results are allocated many at a time.
	results []driverResult
	// inTx is set from BeginTx until its end, and madeReadOnly if that must undo query_only.
	inTx, madeReadOnly bool
	// aborted is set once SQLite has rolled the transaction back by itself. Later statements would
	// otherwise each be committed alone.
	aborted error
}

func (c *driverConn) Conn() *Conn  { return c.conn }
func (c *driverConn) Close() error { return c.conn.Close() }

// ResetSession and IsValid tell database/sql that a cancelled transaction does not spoil the
// connection. It would close it otherwise, and a database in memory with it.
func (c *driverConn) ResetSession(context.Context) error { return nil }
func (c *driverConn) IsValid() bool                      { return !c.madeReadOnly }

func (c *driverConn) Ping(ctx context.Context) error {
	_, err := c.conn.Exec(ctx, "SELECT 1")
	return err
}

// CheckNamedValue spares the common types a conversion by reflection.
func (c *driverConn) CheckNamedValue(arg *driver.NamedValue) error {
	switch arg.Value.(type) {
	case nil, int, int64, float64, bool, string, []byte, time.Time:
		return nil
	}
	return driver.ErrSkip
}

// arguments lends the connection's slice. Clear it afterwards, so that it keeps nothing alive.
func (c *driverConn) arguments(named []driver.NamedValue) []any {
	c.args = c.args[:0]
	for i := range named {
		if arg := &named[i]; arg.Name == "" {
			c.args = append(c.args, arg.Value)
		} else {
			c.args = append(c.args, sql.Named(arg.Name, arg.Value))
		}
	}
	return c.args
}

// failed returns err, after noting whether it ended the transaction.
func (c *driverConn) failed(err error) error {
	if open, _ := c.conn.connection.InTransaction(); c.inTx && !open && c.aborted == nil {
		c.aborted = fmt.Errorf("sqlite: the transaction was rolled back after an error: %w", err)
	}
	return err
}

func (c *driverConn) exec(ctx context.Context, query string, ready *statement, named []driver.NamedValue) (driver.Result, error) {
	if c.aborted != nil {
		return nil, c.aborted
	}
	result, err := c.conn.exec(ctx, query, ready, c.arguments(named))
	if clear(c.args); err != nil {
		return nil, c.failed(err)
	}
	if len(c.results) == 0 {
		c.results = make([]driverResult, 32)
	}
	boxed := &c.results[0]
	boxed.result, c.results = result, c.results[1:]
	return boxed, nil
}

func (c *driverConn) query(ctx context.Context, query string, ready *statement, named []driver.NamedValue) (driver.Rows, error) {
	if c.aborted != nil {
		return nil, c.aborted
	}
	s, err := c.conn.reachLast(ctx, query, ready, c.arguments(named))
	if clear(c.args); err != nil {
		return nil, c.failed(err)
	}
	if s == nil {
		return &driverRows{conn: c, statement: &statement{kept: true}}, nil
	}
	if err := s.start(ctx); err != nil {
		s.release()
		return nil, c.failed(err)
	}
	return &driverRows{conn: c, ctx: ctx, statement: s}, nil
}

func (c *driverConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	return c.exec(ctx, query, c.conn.cache[query], args)
}

func (c *driverConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	return c.query(ctx, query, c.conn.cache[query], args)
}

func (c *driverConn) Prepare(query string) (driver.Stmt, error) {
	return c.PrepareContext(context.Background(), query)
}

func (c *driverConn) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	s, err := c.conn.Prepare(ctx, query)
	if err != nil {
		return nil, err
	}
	return &driverStmt{c, s}, nil
}

type driverStmt struct {
	conn *driverConn
	stmt *Stmt
}

func (s *driverStmt) Close() error { return s.stmt.Close() }

// NumInput leaves the counting to bind, as one argument may serve several parameters.
func (s *driverStmt) NumInput() int { return -1 }

func (s *driverStmt) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	return s.conn.exec(ctx, s.stmt.sql, s.stmt.ready, args)
}

func (s *driverStmt) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	return s.conn.query(ctx, s.stmt.sql, s.stmt.ready, args)
}

func (s *driverStmt) Exec(args []driver.Value) (driver.Result, error) {
	return s.ExecContext(context.Background(), numbered(args))
}

func (s *driverStmt) Query(args []driver.Value) (driver.Rows, error) {
	return s.QueryContext(context.Background(), numbered(args))
}

func numbered(args []driver.Value) []driver.NamedValue {
	named := make([]driver.NamedValue, len(args))
	for i, arg := range args {
		named[i] = driver.NamedValue{Ordinal: i + 1, Value: arg}
	}
	return named
}

type driverResult struct{ result Result }

func (r *driverResult) LastInsertId() (int64, error) { return r.result.LastInsertID, nil }
func (r *driverResult) RowsAffected() (int64, error) { return r.result.RowsAffected, nil }
