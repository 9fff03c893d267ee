package sqlite

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"time"
)

// A monitor is what a connection's callbacks share with the call that they run under.
// Rust keeps it alive, so it must not refer to the connection, which could then never be collected.
type monitor struct {
	// ctx is that of the call in progress. SQLite polls it, so a context costs no goroutine.
	ctx         context.Context
	busyTimeout time.Duration
	busySince   time.Time
	// failure and panicked come from a Go function or collation.
	failure  error
	panicked any
}

// enter starts a call. It returns what leave must restore, since a callback may try a call of its own.
func (m *monitor) enter(ctx context.Context) (outer context.Context) {
	outer, m.ctx = m.ctx, ctx
	return outer
}

// leave ends a call, and adds to its error what the callbacks know.
func (m *monitor) leave(outer context.Context, err error) error {
	if err != nil || m.panicked != nil {
		return m.explain(outer, err)
	}
	m.ctx = outer
	return nil
}

func (m *monitor) explain(outer context.Context, err error) error {
	ctx, failure, panicked := m.ctx, m.failure, m.panicked
	m.ctx, m.failure, m.panicked = outer, nil, nil
	switch {
	case panicked != nil:
		panic(panicked)
	case failure != nil:
		return fmt.Errorf("sqlite: %w", failure)
	case ctx.Err() != nil && (errors.Is(err, ErrInterrupt) || errors.Is(err, ErrBusy)):
		return ctx.Err()
	}
	return err
}

func (m *monitor) shouldStop() bool { return m.panicked != nil || m.ctx.Err() != nil }

// waitForLock replaces SQLite's own way of waiting, which no context could end.
func (m *monitor) waitForLock(tries int32) bool {
	if tries == 0 {
		m.busySince = time.Now()
	}
	left := m.busyTimeout - time.Since(m.busySince)
	if left <= 0 {
		return false
	}
	select {
	case <-time.After(min(left, 100*time.Microsecond<<min(tries, 8))):
		return true
	case <-m.ctx.Done():
		return false
	}
}

var busyTimeoutPragma = regexp.MustCompile(`(?i)^PRAGMA\s+(?:main\.)?busy_timeout\s*(?:[=(]\s*([-+]?\d+)\s*\)?\s*)?$`)

// applyBusyTimeout reports whether sql is PRAGMA busy_timeout, and stores the value if it has one.
// SQLite must not see that pragma, as it would put back its own way of waiting.
func applyBusyTimeout(sql string, timeout *time.Duration) bool {
	if !isPragma(sql) {
		return false
	}
	match := busyTimeoutPragma.FindStringSubmatch(sql)
	if match != nil && match[1] != "" {
		milliseconds, _ := strconv.ParseInt(match[1], 10, 32)
		*timeout = time.Duration(max(milliseconds, 0)) * time.Millisecond
	}
	return match != nil
}

// catch is deferred around the user's code. A panic cannot cross SQLite's C, so leave resumes it.
func (m *monitor) catch(err *error) {
	if value := recover(); value != nil {
		m.panicked, *err = value, errors.New("panicked")
	}
	if m.failure == nil {
		m.failure = *err
	}
}
