//go:build amd64 || arm64

package files

import (
	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

// On other systems package process provides this.
func init() {
	kernel.Provide(numbers.ServiceGetDirectory, func(c kernel.Call) (int64, error) { return c.Answer(workingDirectory()) })
}
