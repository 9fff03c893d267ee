//go:build race

package calls

import (
	"strings"
	"testing"
	"time"

	"github.com/rustgo/rustgo/internal/foreigntest"
)

func TestRaceWithRustsWriteIsReported(t *testing.T) {
	output, _ := foreigntest.InChild(t, func() {
		buffer, done := new([32]byte), make(chan byte)
		go func() {
			time.Sleep(10 * time.Millisecond)
			done <- buffer[5]
		}()
		FillLeaf(buffer, 1)
		<-done
	})
	if !strings.Contains(output, "DATA RACE") || !strings.Contains(output, "calls.FillLeaf") {
		t.Errorf("no race was reported:\n%s", output)
	}
}
