package logs_test

import (
	"fmt"

	"github.com/rustgo/rustgo/rt/logs"
)

// slog's first logger takes errors, warnings and information.
func ExampleBridge() {
	var bridge logs.Bridge
	for range 2 {
		bridge.Refresh(func(_, levels, _ uint64) { fmt.Println(levels, "levels") })
	}
	// Output: 3 levels
}
