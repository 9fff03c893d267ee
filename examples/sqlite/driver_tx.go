package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
)

func (c *driverConn) Begin() (driver.Tx, error) {
	return c.BeginTx(context.Background(), driver.TxOptions{})
}

func (c *driverConn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	if level := sql.IsolationLevel(options.Isolation); level > sql.LevelSerializable {
		return nil, fmt.Errorf("sqlite: transactions are serializable, and cannot be %v", level)
	}
	begin := c.conn.source.begin
	if options.ReadOnly {
		begin = "BEGIN"
	}
	if err := c.conn.begin(ctx, begin); err != nil {
		return nil, err
	}
	c.inTx = true
	if options.ReadOnly {
		if err := c.forbidWrites(); err != nil {
			return nil, errors.Join(err, c.Rollback())
		}
	}
	return c, nil
}

func (c *driverConn) forbidWrites() error {
	for row, err := range c.conn.Query(context.Background(), "PRAGMA query_only") {
		if err != nil || row.Int(0) != 0 {
			return err
		}
	}
	c.madeReadOnly = true
	_, err := c.conn.Exec(context.Background(), "PRAGMA query_only = 1")
	return err
}

// Commit rolls back if it fails, since database/sql takes the transaction for ended either way.
func (c *driverConn) Commit() error {
	err := c.aborted
	if err == nil {
		_, err = c.conn.Exec(context.Background(), "COMMIT")
	}
	return cmp.Or(err, c.Rollback())
}

func (c *driverConn) Rollback() error {
	c.inTx, c.aborted = false, nil
	err := c.conn.rollback()
	if err == nil && c.madeReadOnly {
		_, err = c.conn.Exec(context.Background(), "PRAGMA query_only = 0")
		c.madeReadOnly = err != nil
	}
	return err
}
