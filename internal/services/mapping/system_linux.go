//go:build amd64 || arm64

package mapping

import "github.com/rustgo/rustgo/internal/services/native"

// mapFixedIfFree is MAP_FIXED_NOREPLACE.
const mapFixedIfFree = 0x10_0000

func advise(p pages, advice int) error { return p.call(native.Madvise, advice) }
