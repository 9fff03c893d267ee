package sqlite

import "context"

// A query fetches its first rows one by one, since a row that nobody asks for may take long to find.
// After that many, it fetches up to that many in each call.
const batchRows = 32

// A cursor is a statement's place in the rows of a query.
type cursor struct {
	// row is the current one, if hasRow. Its bytes are those of the whole batch.
	row    Row
	hasRow bool
	// batch has room for the cells of the rows of one fetch. Of those, ahead holds count more.
	batch, ahead []cell
	count        uint32
	fetches      int
	// then, or else failure, is what follows the rows ahead.
	then    outcome
	failure error
}

// start runs a query as far as its first row.
func (s *statement) start(ctx context.Context) error {
	if s.declared == nil {
		if err := s.describe(); err != nil {
			return err
		}
		s.batch, s.row.bytes = make([]cell, len(s.declared)), make([]byte, 256)
	}
	// SQLite is in the middle of the query even if leave panics.
	s.count, s.fetches, s.then = 1, 1, moreRows
	outer := s.monitor.enter(ctx)
	then, recompiled, err := s.compiled.Start(s.arguments.cells, s.arguments.bytes, s.batch, s.row.bytes, &s.count)
	if err := s.monitor.leave(outer, err); err != nil {
		s.then = noMoreRows
		return err
	}
	if s.ahead, s.then = s.batch, then; recompiled {
		if err := s.describe(); err != nil {
			return err
		}
	}
	return s.step(ctx)
}

// step moves to the next row.
func (s *statement) step(ctx context.Context) error {
	for s.count == 0 {
		switch s.then {
		case moreRows:
			s.fetch(ctx)
		case spilledRow:
			s.takeSpilled()
		default:
			s.hasRow = false
			return s.failure
		}
	}
	width := len(s.row.names)
	s.row.cells, s.ahead = s.ahead[:width], s.ahead[width:]
	s.count, s.hasRow = s.count-1, true
	return nil
}

func (s *statement) fetch(ctx context.Context) {
	wanted := uint32(1)
	if s.fetches++; s.fetches > batchRows {
		wanted = batchRows
		s.batch, s.row.bytes = atLeast(s.batch, batchRows*len(s.row.names)), atLeast(s.row.bytes, 8<<10)
	}
	s.count = wanted
	outer := s.monitor.enter(ctx)
	then, err := s.compiled.Fetch(s.batch, s.row.bytes, &s.count)
	if s.failure = s.monitor.leave(outer, err); err != nil {
		// Rust stops at a failure, so a full count is one that a refused call has left as it was.
		then, s.count = noMoreRows, s.count%wanted
	}
	s.ahead, s.then = s.batch, then
}

// takeSpilled makes a row that did not fit the new buffer, with room to spare unless it is large.
func (s *statement) takeSpilled() {
	cells, bytes, err := s.compiled.TakeSpilled()
	if err != nil {
		s.then, s.failure = noMoreRows, err
		return
	}
	if len(bytes) < keptBytes/2 {
		bytes = append(bytes, make([]byte, len(bytes))...)
	}
	s.batch, s.row.bytes = atLeast(s.batch, len(cells)), bytes
	s.ahead, s.count, s.then = cells, 1, moreRows
}

func atLeast[T any](buffer []T, size int) []T {
	if len(buffer) < size {
		return make([]T, size)
	}
	return buffer
}
