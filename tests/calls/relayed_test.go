package calls

import (
	"testing"

	"github.com/rustgo/rustgo/internal/foreigntest"
)

// The func calls nothing, so it has no stack check at which Go could stop it.
func TestALoopOverALeafFuncStopsWithoutSignals(t *testing.T) {
	foreigntest.PassInChild(t, func() {
		g, passed := newGate(), make(chan bool)
		go func() {
			passed <- AskUntil(func(round uint64) bool {
				if round == 100 {
					g.reached.Store(1)
				}
				return g.open.Load() != 0
			})
		}()
		if g.holdUp(func() {}); !<-passed {
			t.Error("the loop held up the collector")
		}
	}, "GODEBUG=asyncpreemptoff=1")
}
