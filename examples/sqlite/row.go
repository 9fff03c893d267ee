package sqlite

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// A Row is the current row of a query. It is valid until the loop's next turn, but what its methods
// return is the caller's to keep. Columns count from 0.
//
// The methods convert between numbers and text. NULL, and what does not convert, gives the zero value.
type Row struct {
	values
	names []string
	// shortTexts is the allocation from which the next short strings are cut.
	shortTexts strings.Builder
}

// Strings of up to shortText bytes share allocations of textChunk, which a single one can keep alive.
const shortText, textChunk = 64, 512

// Columns returns the names of the columns. The caller must not change them.
func (r *Row) Columns() []string { return r.names }

// Kind returns the storage class of a column's value.
func (r *Row) Kind(column int) Kind { return Kind(r.cells[column].Kind) }

// Int returns a column as an integer.
func (r *Row) Int(column int) int64 {
	if c := r.cells[column]; Kind(c.Kind) == KindInteger {
		return int64(c.Bits)
	}
	return r.convertToInt(column)
}

func (r *Row) convertToInt(column int) int64 {
	if n, err := strconv.ParseInt(string(r.view(column)), 10, 64); err == nil {
		return n
	}
	switch x := r.Float(column); {
	case x >= math.MaxInt64:
		return math.MaxInt64
	case x <= math.MinInt64:
		return math.MinInt64
	case math.IsNaN(x):
		return 0
	default:
		return int64(x)
	}
}

// Float returns a column as a floating-point number.
func (r *Row) Float(column int) float64 {
	switch c := r.cells[column]; Kind(c.Kind) {
	case KindReal:
		return math.Float64frombits(c.Bits)
	case KindInteger:
		return float64(int64(c.Bits))
	}
	x, _ := strconv.ParseFloat(string(r.view(column)), 64)
	return x
}

// Text returns a column as a string, whose bytes are those that were stored.
func (r *Row) Text(column int) string {
	switch r.Kind(column) {
	case KindInteger:
		return strconv.FormatInt(r.Int(column), 10)
	case KindReal:
		return strconv.FormatFloat(r.Float(column), 'g', -1, 64)
	}
	return r.newString(r.view(column))
}

func (r *Row) newString(text []byte) string {
	if len(text) > shortText {
		return string(text)
	}
	chunk := &r.shortTexts
	if chunk.Cap()-chunk.Len() < len(text) {
		chunk.Reset()
		chunk.Grow(textChunk)
	}
	chunk.Write(text)
	return chunk.String()[chunk.Len()-len(text):]
}

// Blob returns a column as bytes. It is nil only for NULL.
func (r *Row) Blob(column int) []byte {
	switch r.Kind(column) {
	case KindNull:
		return nil
	case KindInteger, KindReal:
		return []byte(r.Text(column))
	}
	return append([]byte{}, r.view(column)...)
}

// Time returns a column as a time, from text in one of SQLite's formats or from a Unix time.
func (r *Row) Time(column int) time.Time {
	t, _ := r.time(column)
	return t
}

// Value returns a column as nil, an int64, a float64, a string or a []byte.
func (r *Row) Value(column int) any {
	switch c := r.cells[column]; Kind(c.Kind) {
	case KindInteger:
		return int64(c.Bits)
	case KindReal:
		return math.Float64frombits(c.Bits)
	case KindText:
		return r.newString(r.view(column))
	case KindBlob:
		return r.Blob(column)
	}
	return nil
}

// view returns the bytes of a text or blob, in place.
func (r *Row) view(column int) []byte {
	c := r.cells[column]
	if c.Length == 0 {
		return nil
	}
	return r.bytes[c.Bits:][:c.Length]
}

// timeLayouts are what is read as a time. The first is what is written, and SQLite's date functions read it.
var timeLayouts = []string{
	"2006-01-02 15:04:05.999999999-07:00",
	"2006-01-02 15:04:05Z07:00",
	"2006-01-02 15:04:05",
	"2006-01-02 15:04Z07:00",
	"2006-01-02 15:04",
	"2006-01-02",
	"2006-01-02 15:04:05 -0700 MST",
}

func (r *Row) time(column int) (time.Time, bool) {
	switch r.Kind(column) {
	case KindInteger:
		// As seconds, a number this large would be over 30,000 years away.
		if n := r.Int(column); n > 1e12 || n < -1e12 {
			return time.UnixMilli(n).UTC(), true
		}
		return time.Unix(r.Int(column), 0).UTC(), true
	case KindText:
		text := r.Text(column)
		if day := len(time.DateOnly); len(text) > day && text[day] == 'T' {
			text = text[:day] + " " + text[day+1:]
		}
		// Some drivers store what Time.String gives, with its reading of the monotonic clock.
		text, _, _ = strings.Cut(text, " m=")
		for _, layout := range timeLayouts {
			if t, err := time.ParseInLocation(layout, text, time.UTC); err == nil {
				return t, true
			}
		}
	}
	return time.Time{}, false
}
