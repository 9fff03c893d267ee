package stress

import (
	"errors"
	"sync/atomic"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/tests/types"
)

// The jobs share a few objects, which they also close and replace.
var (
	twigs    [8]atomic.Pointer[types.Twig]
	diaries  [8]atomic.Pointer[types.Diary]
	balances [2]atomic.Pointer[types.Balance]
)

func init() {
	for i := range twigs {
		twigs[i].Store(types.NewTwig())
		diaries[i].Store(types.NewDiary())
	}
	for i := range balances {
		balances[i].Store(types.NewBalance())
	}
	jobs = append(jobs, objectJobs...)
}

// unlessClosed is what run reports, or true if it meets an object that another job has closed.
func unlessClosed(run func() bool) (ok bool) {
	defer func() {
		if value := recover(); value != nil {
			err, _ := value.(error)
			ok = errors.Is(err, rustgo.ErrClosed)
		}
		ok = ok && types.Strays() == 0
	}()
	return run()
}

var objectJobs = []job{
	{"objects that are not Send", func(n uint64) bool {
		return unlessClosed(func() bool {
			twig := twigs[n%8].Load()
			added := twig.Visit(func(sprout *types.Twig) {
				atDepth(int(n%300), func() { sprout.Add(n % 100) })
			})
			for sprout := range twig.Sprouts(2) {
				if sprout.Thread() != twig.Thread() || n%3 == 0 && sprout.Close() != nil {
					return false
				}
			}
			return added == n%100 && (n%13 != 0 || twigs[n%8].Swap(types.NewTwig()).Close() == nil)
		})
	}},
	{"short methods", func(n uint64) bool {
		return unlessClosed(func() bool {
			balance, tilt := balances[n%2].Load(), uint64(0)
			for range 1000 {
				tilt |= balance.Tilt()
			}
			tilt |= balance.SlowTilt(n%100_000, n%3 == 0)
			if n%61 == 0 {
				balance.Load(n)
			}
			return tilt == 0 && (n%127 != 0 || balances[n%2].Swap(types.NewBalance()).Close() == nil)
		})
	}},
	{"borrowers that are not Send", func(n uint64) bool {
		return unlessClosed(func() bool {
			diary := diaries[n%8].Load()
			first := diary.Pen()
			second := first.Another()
			together := first.Note(n) == second.Note(n) && diary.Count() >= 2
			if first.Close(); n%5 != 0 {
				second.Close()
			}
			return together && (n%13 != 0 || diaries[n%8].Swap(types.NewDiary()).Close() == nil)
		})
	}},
}
