//go:build cgo

package sqlite_test

import (
	"database/sql"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	mattn "github.com/mattn/go-sqlite3"

	"github.com/rustgo/rustgo/examples/sqlite"
)

const seededSchema = `
	CREATE TABLE t (id INTEGER PRIMARY KEY, a, i INTEGER, r REAL, s TEXT, b BLOB, u UNIQUE, CHECK (i IS NOT 13));
	CREATE TABLE typed (at DATETIME, flag BOOLEAN NOT NULL);
	CREATE INDEX by_s ON t (s, i)`

// A script makes statements and their arguments from a seed.
type script struct{ *rand.Rand }

func pick[T any](s script, choices ...T) T { return choices[s.IntN(len(choices))] }

func (s script) value() any {
	data := make([]byte, s.IntN(pick(s, 3, 20, 700)))
	for i := range data {
		data[i] = byte(s.Uint32())
	}
	awkward := pick(s, awkwardValues...)
	switch value := awkward.(type) {
	case string:
		awkward = value[:min(len(value), 5000)]
	case []byte:
		awkward = value[:min(len(value), 5000)]
	case float64:
		// A TEXT column turns infinity into "-Inf", which only the newer of the two SQLites reads as a number.
		awkward = max(value, -math.MaxFloat64)
	}
	return pick[any](s, awkward, s.IntN(20), int64(s.Uint64()), float64(s.IntN(999))/8, string(data), data, fmt.Sprint(s.IntN(20)), s.IntN(2) == 0)
}

// expression is well defined for any values, so that SQLite's release does not matter.
func (s script) expression(depth int) string {
	if depth == 0 {
		return pick(s, "id", "a", "i", "r", "s", "b", "u", "?", "NULL", "'x;y'")
	}
	form := pick(s, "(% = %)", "(% < %)", "(% IS %)", "coalesce(%, %)", "typeof(%)", "length(CAST(% AS BLOB)) > 3",
		"max(%, %)", "nullif(%, %)", "CASE WHEN % IS NULL THEN % ELSE % END", "%")
	for strings.Contains(form, "%") {
		form = strings.Replace(form, "%", s.expression(s.IntN(depth)), 1)
	}
	return form
}

func (s script) next() (statement string, args []any) {
	e := func() string { return s.expression(3) }
	switch s.IntN(12) {
	case 0, 1, 2, 3:
		statement = "INSERT" + pick(s, "", " OR REPLACE", " OR IGNORE") + " INTO t (a, i, r, s, b, u) VALUES (?, ?, ?, ?, ?, ?)"
	case 4:
		statement = fmt.Sprintf("UPDATE t SET %s = %s WHERE id %% 3 = 0 AND %s", pick(s, "a", "i", "s", "u"), e(), e())
	case 5:
		statement = fmt.Sprintf("DELETE FROM t WHERE id %% 5 = %d AND %s; INSERT INTO t (id, a) VALUES (CAST(? AS INTEGER) %% 1000, ?)", s.IntN(5), e())
	case 6:
		at := time.Unix(s.Int64N(1<<32), s.Int64N(1e9)).In(time.FixedZone("", (s.IntN(49)-24)*1800))
		return "INSERT INTO typed VALUES (:at, @flag)", []any{sql.Named("flag", pick[any](s, true, false, nil)), sql.Named("at", at)}
	case 7:
		statement = pick(s, "SELECT * FROM typed", "SELECT missing FROM t", "SELEC 1", "SAVEPOINT s", "ROLLBACK TO s", "RELEASE s")
	case 8:
		statement = fmt.Sprintf("SELECT typeof(%s) AS kind, count(*), min(id) FROM t GROUP BY kind ORDER BY kind", e())
	default:
		statement = fmt.Sprintf("SELECT *, %s AS x FROM t WHERE %s ORDER BY x, id LIMIT 20", e(), e())
	}
	for range strings.Count(statement, "?") {
		args = append(args, s.value())
	}
	return statement, args
}

// observe runs a statement, and returns all that a program can see of it.
func observe(db *sql.DB, statement string, args ...any) (seen []any) {
	var err error
	if strings.HasPrefix(statement, "SELECT") {
		var rows *sql.Rows
		if rows, err = db.Query(statement, args...); err == nil {
			columns := must(rows.Columns())
			seen, err = readAll(rows, nil)
			seen = append(seen, columns)
		}
	} else if result, failure := db.Exec(statement, args...); failure != nil {
		err = failure
	} else {
		seen = list(must(result.RowsAffected()), must(result.LastInsertId()))
	}
	for i, value := range seen {
		if at, ok := value.(time.Time); ok {
			seen[i] = "time " + at.Format(time.RFC3339Nano)
		}
	}
	var ours sqlite.Error
	var theirs mattn.Error
	switch {
	case errors.As(err, &ours):
		return list(int(ours.Code), int(ours.ExtendedCode), ours.Message)
	case errors.As(err, &theirs):
		return list(int(theirs.Code), int(theirs.ExtendedCode), theirs.Error())
	}
	check(err)
	return seen
}

// Each round runs the same statements on both sides. Then the two swap files.
func TestAgainstMattn(t *testing.T) {
	seeds := uint64(20)
	if testing.Short() {
		seeds = 2
	}
	for seed := range seeds {
		s := script{rand.New(rand.NewPCG(seed, 0))}
		options := "?_sync=OFF&_journal=" + []string{"WAL", "DELETE"}[seed%2]
		ourPath, theirPath := newPath(t, "a.db"), newPath(t, "b.db")
		for round := range 3 {
			ours, theirs := openWith(t, sqlite.DriverName, ourPath+options), openWith(t, "sqlite3", theirPath+options)
			compare := func(statement string, args ...any) {
				if expect(t, observe(ours, statement, args...), observe(theirs, statement, args...)); t.Failed() {
					t.Fatalf("seed %d, round %d: %s with %.300s", seed, round, statement, fmt.Sprintf("%#v", args))
				}
			}
			if round == 0 {
				compare(seededSchema)
			}
			for _, db := range []*sql.DB{ours, theirs} {
				expect(t, must(readAll(db.Query("SELECT * FROM pragma_integrity_check"))), list("ok"))
				expect(t, len(must(readAll(db.Query("SELECT * FROM t")))) > 0, round > 0)
			}
			compare("SELECT * FROM t")
			compare("SELECT * FROM typed")
			compare("INSERT INTO t (a) VALUES ('outside any savepoint')")
			for range 200 {
				statement, args := s.next()
				compare(statement, args...)
			}
			compare("COMMIT")
			check(errors.Join(ours.Close(), theirs.Close()))
			ourPath, theirPath = theirPath, ourPath
		}
	}
}
