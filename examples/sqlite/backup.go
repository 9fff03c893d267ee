package sqlite

import (
	"context"
	"errors"

	"github.com/rustgo/rustgo"
)

// Backup replaces the main database of to with a copy of this one. Other connections can use the source
// meanwhile. If progress is not nil, it is told now and then how many of the pages have been copied.
//
// to must have no open [Stmt] or query.
// A backup that fails, or whose context ends, leaves to as it was.
func (c *Conn) Backup(ctx context.Context, to *Conn, progress func(copied, total int)) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	for key, s := range to.cache {
		delete(to.cache, key)
		s.discard()
	}
	// Either side may have to wait for a lock.
	defer to.monitor.leave(to.monitor.enter(ctx), nil)
	outer := c.monitor.enter(ctx)
	defer c.monitor.leave(outer, nil)
	err := c.connection.Backup(to.connection, func(copied, total int32) bool {
		if progress != nil {
			progress(int(copied), int(total))
		}
		return ctx.Err() == nil
	})
	if refusal := (*rustgo.ArgumentError)(nil); errors.As(err, &refusal) && !errors.Is(err, rustgo.ErrClosed) {
		return newError(ErrMisuse, "the destination of a backup must be another connection, with no open statement")
	}
	return c.monitor.leave(outer, err)
}
