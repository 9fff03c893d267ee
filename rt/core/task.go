package core

import (
	"context"
	"iter"

	"github.com/rustgo/rustgo/internal/task"
)

// A Task is one call of an async export.
type Task = task.Task

// Stream returns the sequence that run yields, which ends with run's error or with ctx's.
func Stream[T any](ctx context.Context, run func(yield func(T, error) bool) error) iter.Seq2[T, error] {
	return task.Stream(ctx, run)
}
