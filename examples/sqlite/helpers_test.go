package sqlite_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/rustgo/rustgo/examples/sqlite"
)

var ctx = context.Background()

// endless yields the numbers from 1, for ever.
const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func expect(t *testing.T, got, want any) {
	t.Helper()
	if reflect.DeepEqual(got, want) {
		return
	}
	// Show long lists from their first difference.
	a, _ := got.([]any)
	b, _ := want.([]any)
	for len(a) > 10 && len(b) > 10 && reflect.DeepEqual(a[0], b[0]) {
		a, b = a[1:], b[1:]
		got, want = a, b
	}
	t.Errorf("got  %.300s\nwant %.300s", fmt.Sprintf("%#v", got), fmt.Sprintf("%#v", want))
}

func expectError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got the error %v, want %v", got, want)
	}
}

// newPath does without t.TempDir, whose way of removing files Wine 8 lacks.
func newPath(t *testing.T, name string) string {
	directory := must(os.MkdirTemp("", "sqlite"))
	t.Cleanup(func() {
		for _, file := range append(must(filepath.Glob(filepath.Join(directory, "*"))), directory) {
			os.Remove(file)
		}
	})
	return filepath.Join(directory, name)
}

// openWith gives a pool of one connection, as a database in memory needs.
func openWith(t *testing.T, driver, dataSource string) *sql.DB {
	db := must(sql.Open(driver, dataSource))
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { check(db.Close()) })
	return db
}

func openDB(t *testing.T, dataSource, setup string) *sql.DB {
	db := openWith(t, "sqlite-rustgo", dataSource)
	must(db.Exec(setup))
	return db
}

func openConn(t *testing.T, dataSource, setup string) *sqlite.Conn {
	conn := must(sqlite.Open(dataSource))
	t.Cleanup(func() { check(conn.Close()) })
	must(conn.Exec(ctx, setup))
	return conn
}

// readAll returns the values of all rows in one list.
func readAll(rows *sql.Rows, err error) (all []any, _ error) {
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		row := make([]any, len(must(rows.Columns())))
		pointers := make([]any, len(row))
		for i := range row {
			pointers[i] = &row[i]
		}
		check(rows.Scan(pointers...))
		all = append(all, row...)
	}
	return all, rows.Err()
}

// collect is readAll for the direct API.
func collect(conn *sqlite.Conn, query string, args ...any) (all []any, _ error) {
	for row, err := range conn.Query(ctx, query, args...) {
		if err != nil {
			return all, err
		}
		for column := range row.Columns() {
			all = append(all, row.Value(column))
		}
	}
	return all, nil
}

// list writes a row with plain ints for SQLite's int64.
func list(values ...any) []any {
	for i, value := range values {
		if n, ok := value.(int); ok {
			values[i] = int64(n)
		}
	}
	return values
}
