// Package logs passes Rust's log records to slog. Only generated code uses it, in packages whose
// crate has the feature log or tracing.
package logs

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rustgo/rustgo/internal/codec"
	"github.com/rustgo/rustgo/internal/numbers"
)

// levels has slog's level for each of Rust's, which are numbered from 1: error, warn, info, debug, trace.
var levels = [...]slog.Level{slog.LevelError, slog.LevelWarn, slog.LevelInfo, slog.LevelDebug, slog.LevelDebug - 4}

// A Bridge keeps one package's Rust informed of which levels are enabled, so that a record of any
// other makes no call to Go. The zero value is ready for use.
type Bridge struct {
	// Own has a bit for each logger that the crate installs itself: 1 for log, and 2 for tracing.
	Own uint64

	// known is 1 more than the number of levels that Rust takes to be enabled, or 0 before it is told.
	known atomic.Int32
	mu    sync.Mutex
}

// handle is that of the Go value which takes every package's records.
var handle = sync.OnceValue(func() uint64 { return codec.Keep("log", serve) })

// Refresh calls tell if the default logger has changed its levels. Nothing reports such a change,
// so each wrapper asks.
func (b *Bridge) Refresh(tell func(handle, levels, own uint64)) {
	logger := slog.Default()
	enabled := func(index int) bool { return logger.Enabled(context.Background(), levels[index]) }
	count := int(b.known.Load()) - 1
	if count >= 0 && (count == 0 || enabled(count-1)) && (count == len(levels) || !enabled(count)) {
		return
	}
	for count = len(levels); count > 0 && !enabled(count-1); {
		count--
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	tell(handle(), uint64(count), b.Own)
	b.known.Store(int32(count + 1))
}

// serve logs a level, a target, a message and fields.
func serve(f *codec.Frame) {
	d := f.Arguments()
	level, target := levels[codec.Get[uint8](&d)-1], d.Text()
	record := slog.NewRecord(time.Now(), level, d.Text(), 0)
	record.AddAttrs(slog.String("target", target))
	for range codec.Get[int](&d) {
		record.AddAttrs(slog.Attr{Key: d.Text(), Value: value(&d)})
	}
	if handler := slog.Default().Handler(); handler.Enabled(context.Background(), level) {
		// As slog.Logger does, since there is no one to tell.
		_ = handler.Handle(context.Background(), record)
	}
	e := f.Encoder()
	f.Return(&e)
}

// value reads a field's value, which is a dynamic one of these kinds or a string.
func value(d *codec.Decoder) slog.Value {
	switch codec.Get[uint8](d) {
	case numbers.DynamicBool:
		return slog.BoolValue(codec.Get[bool](d))
	case numbers.DynamicInt:
		return slog.Int64Value(codec.Get[int64](d))
	case numbers.DynamicUint:
		return slog.Uint64Value(codec.Get[uint64](d))
	case numbers.DynamicFloat:
		return slog.Float64Value(codec.Get[float64](d))
	}
	return slog.StringValue(d.Text())
}
