package sqlite

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"io"
	"reflect"
	"slices"
	"strings"
	"time"
)

// A conversion is what a column's declared type adds to SQLite's five storage classes.
type conversion uint8

const (
	asStored conversion = iota
	toTime
	toBool
)

func conversionOf(declared string) conversion {
	switch {
	case isOneOf(declared, "DATE", "DATETIME", "TIMESTAMP"):
		return toTime
	case isOneOf(declared, "BOOLEAN"):
		return toBool
	}
	return asStored
}

type driverRows struct {
	conn      *driverConn
	ctx       context.Context
	statement *statement
	// started says that Next has handed over the first row, which the query itself found.
	started, closed bool
}

// Columns gives a copy, since the statement outlives these rows and callers do change the slice.
func (r *driverRows) Columns() []string { return slices.Clone(r.statement.row.names) }

func (r *driverRows) Close() error {
	if r.closed {
		return nil
	}
	r.closed = true
	if err := r.statement.release(); err != nil {
		return r.conn.failed(err)
	}
	return nil
}

// NextRow is the first half of Next.
func (r *driverRows) NextRow() error {
	s := r.statement
	if r.started && s.hasRow {
		if err := s.step(r.ctx); err != nil {
			return r.conn.failed(err)
		}
	}
	if r.started = true; !s.hasRow {
		return io.EOF
	}
	if s.conversions == nil {
		for _, declared := range s.declared {
			s.conversions = append(s.conversions, conversionOf(declared))
		}
	}
	return nil
}

func (r *driverRows) Next(into []driver.Value) error {
	if err := r.NextRow(); err != nil {
		return err
	}
	for column := range into {
		into[column] = r.value(column)
	}
	return nil
}

func (r *driverRows) value(column int) driver.Value {
	s := r.statement
	if s.conversions[column] == asStored {
		return s.row.Value(column)
	}
	return convert(&s.row, column, s.conversions[column], r.conn.conn.source.location)
}

// convert leaves a value as it is stored if it is not what its column declares.
func convert(row *Row, column int, to conversion, location *time.Location) driver.Value {
	if to == toTime {
		if t, ok := row.time(column); ok && location != nil {
			return t.In(location)
		} else if ok {
			return t
		}
	} else if row.Kind(column) == KindInteger {
		return row.Int(column) != 0
	}
	return row.Value(column)
}

func (r *driverRows) ColumnTypeDatabaseTypeName(column int) string {
	return strings.ToUpper(r.statement.declared[column])
}

// ColumnTypeNullable is always true: an outer join makes NULL of any column.
func (r *driverRows) ColumnTypeNullable(int) (nullable, ok bool) { return true, true }

// ColumnTypeScanType follows SQLite's rules for a column's affinity.
func (r *driverRows) ColumnTypeScanType(column int) reflect.Type {
	declared := r.ColumnTypeDatabaseTypeName(column)
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(declared, part) })
	}
	switch {
	case conversionOf(declared) == toTime:
		return reflect.TypeFor[sql.NullTime]()
	case conversionOf(declared) == toBool:
		return reflect.TypeFor[sql.NullBool]()
	case has("INT"):
		return reflect.TypeFor[sql.NullInt64]()
	case has("CHAR", "CLOB", "TEXT"):
		return reflect.TypeFor[sql.NullString]()
	case has("BLOB"):
		return reflect.TypeFor[[]byte]()
	case has("REAL", "FLOA", "DOUB", "NUMERIC", "DECIMAL"):
		return reflect.TypeFor[sql.NullFloat64]()
	}
	return reflect.TypeFor[any]()
}
