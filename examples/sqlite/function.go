package sqlite

import (
	"math"
	"slices"
)

// A Function is an SQL function. Its arguments are as [Row.Value] gives them, and its result is like an
// argument of [Conn.Exec]. Its error or panic reaches the caller of the statement.
// It may run statements on its own connection, but not close it.
type Function func(args ...any) (any, error)

// An Aggregate folds one group of rows into a value, under the rules for a [Function].
type Aggregate interface {
	Step(args ...any) error
	Result() (any, error)
}

// CreateFunction adds an SQL function of arity arguments, or of any number for -1.
// One that is deterministic, with the same result for the same arguments, can be used in an index.
func (c *Conn) CreateFunction(name string, arity int, deterministic bool, function Function) error {
	m := c.monitor
	return c.connection.CreateFunction(name, narrow(arity), deterministic, func(args []operand) (_ operand, err error) {
		defer m.catch(&err)
		return toOperand(function(fromOperands(args)...))
	})
}

// CreateAggregate adds an aggregate function. start is called for each group of rows.
func (c *Conn) CreateAggregate(name string, arity int, start func() Aggregate) error {
	m := c.monitor
	return c.connection.CreateAggregate(name, narrow(arity), func() group {
		return &aggregateGroup{monitor: m, start: start}
	})
}

// CreateCollation adds an order for text, for use with COLLATE. Bytes that are not UTF-8 reach it as U+FFFD.
//
// SQLite has no way for a comparison to fail. A panic reaches the caller, but the statement may have
// finished with a wrong order by then: roll it back, or REINDEX.
func (c *Conn) CreateCollation(name string, compare func(a, b string) int) error {
	m := c.monitor
	return c.connection.CreateCollation(name, func(a, b string) int {
		var err error
		defer m.catch(&err)
		return compare(a, b)
	})
}

// narrow keeps an arity that is out of range so, for SQLite to refuse.
func narrow(arity int) int32 { return int32(min(max(arity, -2), math.MaxInt32)) }

type aggregateGroup struct {
	monitor *monitor
	start   func() Aggregate
	state   Aggregate
}

func (g *aggregateGroup) started() Aggregate {
	if g.state == nil {
		g.state = g.start()
	}
	return g.state
}

func (g *aggregateGroup) Step(args []operand) (err error) {
	defer g.monitor.catch(&err)
	return g.started().Step(fromOperands(args)...)
}

func (g *aggregateGroup) Result() (_ operand, err error) {
	defer g.monitor.catch(&err)
	return toOperand(g.started().Result())
}

func fromOperands(operands []operand) []any {
	args := make([]any, len(operands))
	for i, o := range operands {
		switch o.Kind {
		case KindInteger:
			args[i] = int64(o.Bits)
		case KindReal:
			args[i] = math.Float64frombits(o.Bits)
		case KindText:
			args[i] = string(o.Bytes)
		case KindBlob:
			args[i] = slices.Clip(o.Bytes)
		}
	}
	return args
}

func toOperand(value any, err error) (operand, error) {
	var one values
	if err == nil {
		err = one.add(value)
	}
	if err != nil {
		return operand{}, err
	}
	return operand{Kind: Kind(one.cells[0].Kind), Bits: one.cells[0].Bits, Bytes: one.bytes}, nil
}
