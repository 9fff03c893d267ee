package sqlite

import (
	"context"
	"database/sql"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	ncruces "github.com/ncruces/go-sqlite3"

	"github.com/rustgo/rustgo/examples/sqlite"
)

const (
	schema    = "CREATE TABLE sales (id INTEGER PRIMARY KEY, shop TEXT, amount REAL, item INTEGER)"
	insertOne = "INSERT INTO sales VALUES (?, ?, ?, ?)"
	selectAll = "SELECT id, shop, amount, item FROM sales"
	selectOne = selectAll + " WHERE id = ?"
	deleteAll = "DELETE FROM sales"
	readers   = 8
)

// insertMany makes the rows of sale inside the engine.
func insertMany(rows int) string {
	return fmt.Sprintf(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
		INSERT INTO sales SELECT i, 'shop number ' || (i * 7919 %% 1000), i / 8.0, i * 104729 %% 1000003 FROM n`, rows)
}

var shops = func() (names [1000]string) {
	for i := range names {
		names[i] = fmt.Sprint("shop number ", i)
	}
	return names
}()

func sale(i int) (id int64, shop string, amount float64, item int64) {
	id = int64(i)
	return id, shops[id*7919%1000], float64(i) / 8, id * 104729 % 1000003
}

func digest(id int64, shop string, amount float64, item int64) int64 {
	return id + int64(len(shop)) + int64(amount*8) + item
}

// A job is timed in run, which returns a checksum. undo, if there is one, prepares the next run.
type job struct {
	run  func() int64
	undo func()
}

var (
	allEngines = []string{"rustgo", "mattn", "modernc", "ncruces"}
	// directEngines have an API of their own beside database/sql.
	directEngines = []string{"rustgo", "ncruces"}
)

var workloads = []struct {
	name    string
	engines []string
	prepare func(t testing.TB, at place, rows int) job
}{
	{"engine/insert", allEngines, engineInsert},
	{"engine/index", allEngines, engineIndex},
	{"engine/scan", allEngines, engineScan},
	{"sql/insert", allEngines, sqlInsert},
	{"sql/read", allEngines, sqlRead},
	{"sql/point", allEngines, pointQueries},
	{"direct/insert", directEngines, directInsert},
	{"direct/read", directEngines, directRead},
}

func filled(t testing.TB, at place, connections, rows int) *sql.DB {
	db := at.open(t, connections)
	must(db.Exec(insertMany(rows)))
	return db
}

func number(db *sql.DB, query string) (n int64) {
	check(db.QueryRow(query).Scan(&n))
	return n
}

func engineInsert(t testing.TB, at place, rows int) job {
	db := at.open(t, 1)
	return job{
		run:  func() int64 { return must(must(db.Exec(insertMany(rows))).RowsAffected()) },
		undo: func() { must(db.Exec(deleteAll)) },
	}
}

func engineIndex(t testing.TB, at place, rows int) job {
	db := filled(t, at, 1, rows)
	return job{
		run: func() int64 {
			must(db.Exec("CREATE INDEX by_shop ON sales (shop, item)"))
			return number(db, "SELECT max(item) FROM sales INDEXED BY by_shop WHERE shop = 'shop number 7'")
		},
		undo: func() { must(db.Exec("DROP INDEX by_shop")) },
	}
}

func engineScan(t testing.TB, at place, rows int) job {
	db := filled(t, at, 1, rows)
	return job{run: func() int64 {
		return number(db, "SELECT count(*) + sum(item) FROM sales WHERE shop LIKE '%1%' AND amount > 10")
	}}
}

func sqlInsert(t testing.TB, at place, rows int) job {
	db := at.open(t, 1)
	return job{
		run: func() int64 {
			tx := must(db.Begin())
			insert := must(tx.Prepare(insertOne))
			for i := 1; i <= rows; i++ {
				id, shop, amount, item := sale(i)
				must(insert.Exec(id, shop, amount, item))
			}
			check(tx.Commit())
			return number(db, "SELECT id + item FROM sales ORDER BY id DESC LIMIT 1")
		},
		undo: func() { must(db.Exec(deleteAll)) },
	}
}

type record struct {
	id, item int64
	shop     string
	amount   float64
}

func sqlRead(t testing.TB, at place, rows int) job {
	db := filled(t, at, 1, rows)
	return job{run: func() (sum int64) {
		var r record
		all := must(db.Query(selectAll))
		for all.Next() {
			check(all.Scan(&r.id, &r.shop, &r.amount, &r.item))
			sum += digest(r.id, r.shop, r.amount, r.item)
		}
		check(all.Err())
		return sum
	}}
}

// pointQueries makes a tenth as many queries as there are rows. Each goroutine can have a connection.
func pointQueries(t testing.TB, at place, rows int) job {
	query := must(filled(t, at, readers, rows).Prepare(selectOne))
	run := func() int64 {
		var sum atomic.Int64
		var group sync.WaitGroup
		for reader := range readers {
			group.Go(func() {
				var r record
				var own int64
				for i := reader; i < rows/10; i += readers {
					check(query.QueryRow(i*7919%rows+1).Scan(&r.id, &r.shop, &r.amount, &r.item))
					own += digest(r.id, r.shop, r.amount, r.item)
				}
				sum.Add(own)
			})
		}
		group.Wait()
		return sum.Load()
	}
	run() // opens the connections
	return job{run: run}
}

var ctx = context.Background()

func openOurs(t testing.TB, at place, sql string) *sqlite.Conn {
	conn := must(sqlite.Open(at.newName(t, false)))
	t.Cleanup(func() { conn.Close() })
	must(conn.Exec(ctx, settings+";"+schema+";"+sql))
	return conn
}

func openNcruces(t testing.TB, at place, sql string) *ncruces.Conn {
	conn := must(ncruces.Open(at.newName(t, false)))
	t.Cleanup(func() { conn.Close() })
	check(conn.Exec(settings + ";" + schema + ";" + sql))
	return conn
}

func directInsert(t testing.TB, at place, rows int) job {
	if at.engine == "ncruces" {
		conn := openNcruces(t, at, "")
		return job{undo: func() { check(conn.Exec(deleteAll)) }, run: func() int64 {
			check(conn.Exec("BEGIN"))
			insert, _, err := conn.Prepare(insertOne)
			check(err)
			defer insert.Close()
			for i := 1; i <= rows; i++ {
				id, shop, amount, item := sale(i)
				check(insert.BindInt64(1, id))
				check(insert.BindText(2, shop))
				check(insert.BindFloat(3, amount))
				check(insert.BindInt64(4, item))
				check(insert.Exec())
			}
			check(conn.Exec("COMMIT"))
			return conn.LastInsertRowID()
		}}
	}
	conn := openOurs(t, at, "")
	return job{undo: func() { must(conn.Exec(ctx, deleteAll)) }, run: func() int64 {
		must(conn.Exec(ctx, "BEGIN"))
		insert := must(conn.Prepare(ctx, insertOne))
		defer insert.Close()
		for i := 1; i <= rows; i++ {
			id, shop, amount, item := sale(i)
			must(insert.Exec(ctx, id, shop, amount, item))
		}
		return must(conn.Exec(ctx, "COMMIT")).LastInsertID
	}}
}

// kept makes both sides allocate their strings, as a program that uses them would.
var kept string

func directRead(t testing.TB, at place, rows int) job {
	if at.engine == "ncruces" {
		conn := openNcruces(t, at, insertMany(rows))
		return job{run: func() (sum int64) {
			all, _, err := conn.Prepare(selectAll)
			check(err)
			defer all.Close()
			for all.Step() {
				kept = all.ColumnText(1)
				sum += digest(all.ColumnInt64(0), kept, all.ColumnFloat(2), all.ColumnInt64(3))
			}
			check(all.Err())
			return sum
		}}
	}
	conn := openOurs(t, at, insertMany(rows))
	return job{run: func() (sum int64) {
		for row, err := range conn.Query(ctx, selectAll) {
			check(err)
			kept = row.Text(1)
			sum += digest(row.Int(0), kept, row.Float(2), row.Int(3))
		}
		return sum
	}}
}
