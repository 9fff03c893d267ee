package recipes

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rustgo/rustgo"
)

type keys = struct{ Start, End string }

var allKeys = keys{"", "~"}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func is(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func collect[T any](items iter.Seq2[T, error]) (all []T) {
	for item, err := range items {
		all = append(all, must(item, err))
	}
	return all
}

func newDatabase(t *testing.T, path string) *Database {
	db := must(NewDatabase(path))
	t.Cleanup(func() { db.Close() })
	return db
}

// update runs change in a transaction, which it commits if that returns true.
func update(t *testing.T, db *Database, change func(*Table) bool) {
	tx := must(db.Begin())
	defer tx.Close()
	table := must(tx.Table("t"))
	if change(table) {
		is(t, table.Close(), nil)
		is(t, tx.Commit(), nil)
	}
}

func filled(t *testing.T) *Database {
	db := newDatabase(t, filepath.Join(t.TempDir(), "db"))
	update(t, db, func(table *Table) bool {
		return table.Extend(slices.Values([]Entry{{"a", 1}, {"b", 2}, {"c", 3}})) == nil
	})
	return db
}

func TestTransactionsAgreeWithAMap(t *testing.T) {
	path, random := filepath.Join(t.TempDir(), "db"), rand.New(rand.NewPCG(1, 2))
	db, committed := newDatabase(t, path), map[string]uint64{}
	key := func() string { return fmt.Sprintf("%03d", random.IntN(300)) }
	for round := range 20 {
		update(t, db, func(table *Table) bool {
			changed := maps.Clone(committed)
			for range 50 {
				key, value := key(), random.Uint64()
				old, found, err := table.Insert(key, value)
				want, wanted := changed[key]
				equal(t, []any{old, found, err}, []any{want, wanted, nil})
				changed[key] = value
			}
			is(t, table.Retain(func(_ string, value uint64) bool { return value%7 != 0 }), nil)
			maps.DeleteFunc(changed, func(_ string, value uint64) bool { return value%7 == 0 })
			commits := round%3 != 2
			if commits {
				committed = changed
			}
			return commits
		})
		if round%8 == 7 {
			is(t, db.Close(), nil)
			db = newDatabase(t, path)
		}
		one, other := key(), key()
		within := keys{min(one, other), max(one, other)}
		var want []Entry
		for _, key := range slices.Sorted(maps.Keys(committed)) {
			if within.Start <= key && key < within.End {
				want = append(want, Entry{key, committed[key]})
			}
		}
		equal(t, collect(db.Scan("t", within)), want)
	}
}

func TestWritersTakeTurns(t *testing.T) {
	db := filled(t)
	var writers sync.WaitGroup
	for range 4 {
		writers.Add(1)
		go func() {
			defer writers.Done()
			for range 5 {
				update(t, db, func(table *Table) bool {
					count, _, _ := table.Get("a")
					_, _, err := table.Insert("a", count+1)
					return err == nil
				})
			}
		}()
	}
	writers.Wait()
	equal(t, collect(db.Scan("t", keys{"a", "b"})), []Entry{{"a", 21}})
}

func TestAScanKeepsItsSnapshot(t *testing.T) {
	db := filled(t)
	var seen []uint64
	for entry, err := range db.Scan("t", allKeys) {
		seen = append(seen, must(entry, err).Value)
		update(t, db, func(table *Table) bool { return table.Retain(func(string, uint64) bool { return false }) == nil })
	}
	equal(t, seen, []uint64{1, 2, 3})
	equal(t, collect(db.Scan("t", allKeys)), nil)
}

func TestATableBorrowsItsTransaction(t *testing.T) {
	db := filled(t)
	tx := must(db.Begin())
	table := must(tx.Table("t"))
	is(t, tx.Commit(), rustgo.ErrBorrowed)
	equal(t, collect(table.KeysBackward(allKeys)), []string{"c", "b", "a"})
	for key := range table.KeysBackward(allKeys) {
		var refusal *rustgo.ArgumentError
		if _, _, err := table.Insert(key, 0); !errors.As(err, &refusal) {
			t.Errorf("an insert during a scan gave %v", err)
		}
		break
	}
	_, _, err := table.Insert("d", 4)
	is(t, err, nil)

	is(t, tx.Close(), nil)
	_, _, err = table.Get("a")
	is(t, err, rustgo.ErrClosed)
	equal(t, len(collect(db.Scan("t", allKeys))), 3)
}

func TestTheStoresErrorsReachGo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "db")
	db := newDatabase(t, path)
	if _, err := NewDatabase(path); err == nil || !strings.Contains(err.Error(), "already open") {
		t.Errorf("opening it again gave %v", err)
	}
	var failures []error
	for _, err := range db.Scan("absent", allKeys) {
		failures = append(failures, err)
	}
	if len(failures) != 1 || !strings.Contains(fmt.Sprint(failures[0]), "'absent' does not exist") {
		t.Errorf("a missing table gave %v", failures)
	}
}
