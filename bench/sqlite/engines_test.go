package sqlite

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"path/filepath"
	"sync/atomic"
	"testing"

	mattn "github.com/mattn/go-sqlite3"
	ncruces "github.com/ncruces/go-sqlite3/driver"
	_ "github.com/ncruces/go-sqlite3/vfs/memdb"
	modernc "modernc.org/sqlite"

	_ "github.com/rustgo/rustgo/bench/sqlite/rename"
	"github.com/rustgo/rustgo/examples/sqlite"
)

var drivers = map[string]driver.Driver{
	"rustgo":  sqlite.Driver{},
	"mattn":   &mattn.SQLiteDriver{},
	"modernc": &modernc.Driver{},
	"ncruces": &ncruces.SQLite{},
}

// settings evens out the defaults. Every connection of every engine runs it.
const settings = `PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
	PRAGMA foreign_keys = OFF; PRAGMA cache_size = -2000; PRAGMA temp_store = FILE`

// A place is an engine, and where it keeps the database: in "memory", or on disk with "wal".
type place struct{ engine, store string }

var memoryDatabases atomic.Int64

// newName names an empty database. One in memory that is shared is slower, so only a pool gets that.
func (p place) newName(t testing.TB, shared bool) string {
	switch {
	case p.store == "wal":
		return "file:" + filepath.ToSlash(filepath.Join(t.TempDir(), "bench.db"))
	case shared:
		return fmt.Sprintf("file:/bench%d?vfs=memdb", memoryDatabases.Add(1))
	}
	return ":memory:"
}

type connector struct {
	driver driver.Driver
	name   string
}

func (c connector) Driver() driver.Driver { return c.driver }

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.driver.Open(c.name)
	if err == nil {
		_, err = conn.(driver.ExecerContext).ExecContext(ctx, settings, nil)
	}
	return conn, err
}

func (p place) open(t testing.TB, connections int) *sql.DB {
	db := sql.OpenDB(connector{drivers[p.engine], p.newName(t, connections > 1)})
	t.Cleanup(func() { db.Close() })
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	must(db.Exec(schema))
	return db
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
