//go:build !(amd64 && (linux || darwin || windows || freebsd))

package call

import "github.com/rustgo/rustgo/internal/stack"

const hasRelay = false

func relay(*call, *stack.Stack) {}
