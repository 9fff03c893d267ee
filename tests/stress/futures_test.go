package stress

import (
	"context"
	"errors"
	"runtime"
	"strconv"
	"sync/atomic"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/tests/futures"
)

var (
	gates    atomic.Uint32
	accounts [8]atomic.Pointer[futures.Account]
)

func newAccount() *futures.Account {
	account, _ := futures.NewAccount(context.Background(), 0)
	return account
}

func init() {
	for i := range accounts {
		accounts[i].Store(newAccount())
	}
	jobs = append(jobs, asyncJobs...)
}

// gated runs a call that waits at a gate. Another goroutine opens that in one of three ways, or
// cancels the call, or does both. The call's own result counts only if it has no error.
func gated(n uint64, call func(ctx context.Context, gate uint32) (bool, error)) bool {
	gate, done := gates.Add(1), make(chan bool)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	opens, cancels := n%4 != 0, n%4 < 2
	go func() {
		defer close(done)
		for range n / 4 % 3 {
			runtime.Gosched()
		}
		switch {
		case !opens:
		case n%7 == 0:
			futures.OpenOnThread(gate, 9)
		case n%7 == 1:
			futures.OpenWithBuffer(gate, &[1]byte{9})
		default:
			futures.Open(gate, 9)
		}
		if cancels {
			cancel()
		}
	}()
	ok, err := call(ctx, gate)
	<-done
	futures.Remove(gate)
	return err == nil && ok && opens || err == context.Canceled && cancels
}

var asyncJobs = []job{
	{"a future that borrows", func(n uint64) bool {
		return gated(n, func(ctx context.Context, gate uint32) (bool, error) {
			text := strconv.FormatUint(n, 10)
			joined, err := futures.Join(ctx, gate, text, []byte{1}, &[4]byte{}, []string{text})
			return joined == text+` [1] [0, 0, 0, 0] ["`+text+`"]`, err
		})
	}},
	{"a future whose results are on the stack", func(n uint64) bool {
		return gated(n, func(ctx context.Context, gate uint32) (bool, error) {
			point, sevens, err := futures.Flat(ctx, gate)
			return point.Y == 2 && sevens[63] == 7, err
		})
	}},
	{"a future that is not Send", func(n uint64) bool { return gated(n, futures.Stay) }},
	{"a stream", func(n uint64) bool {
		return gated(n, func(ctx context.Context, gate uint32) (bool, error) {
			var sum uint64
			for item, err := range futures.Count(ctx, &gate, 4) {
				if err != nil {
					return false, err
				}
				atDepth(int(n%300), func() { sum += item })
			}
			return sum == 6, nil
		})
	}},
	{"async methods of shared objects", func(n uint64) bool {
		return gated(n, func(ctx context.Context, gate uint32) (bool, error) {
			slot := &accounts[n/16%8]
			account := slot.Load()
			after, err := account.Deposit(ctx, gate, 1)
			later := after
			if err == nil {
				later, err = account.Peek(ctx, gate)
			}
			if errors.Is(err, rustgo.ErrClosed) {
				// Another job has closed it, perhaps before this one came to its gate.
				return true, futures.Pass(ctx, gate)
			}
			return after > 0 && later >= after && (n%13 != 0 || slot.Swap(newAccount()).Close() == nil), err
		})
	}},
}
