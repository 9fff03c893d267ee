package std

import (
	"runtime"
	"testing"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/internal/foreigntest"
)

// Blocks of 24 and 72 bytes fill a segment in the one way that dlmalloc cannot free.
func TestEmptySegmentsGiveBackTheirPages(t *testing.T) {
	foreigntest.PassInChild(t, func() {
		runtime.GOMAXPROCS(1)
		for _, size := range []int{24, 40, 72, 24} {
			before := resident(t)
			Hold(64*mebibyte/(size+8), size)
			ReleaseMost()
			rustgo.FreeOSMemory()
			if kept := resident(t) - before; kept > 24*mebibyte {
				t.Errorf("blocks of %d bytes left %d behind", size, kept)
			}
			Churn(uint64(size), 2000)
		}
	})
}
