//go:build (darwin || freebsd || windows) && (amd64 || arm64)

package mapping

import "github.com/rustgo/rustgo/internal/services/errno"

// Only Linux has MAP_FIXED_NOREPLACE. Elsewhere it is refused like any unknown flag.
const mapFixedIfFree = 0

// Linux's advice.
const (
	adviseWillNeed = 3 // the last of four hints that every system numbers alike
	adviseDontNeed = 4
	adviseFree     = 8
)

// advise keeps Linux's meaning, or refuses as a kernel without that advice does.
func advise(p pages, advice int) error {
	switch {
	case advice < 0 || advice > adviseDontNeed && advice != adviseFree:
		return errno.EINVAL
	case p.size() == 0:
		return nil
	case advice <= adviseWillNeed:
		return hint(p, advice)
	}
	mapped.Lock()
	defer mapped.Unlock()
	spans, whole := mapped.within(p)
	if !whole {
		return errno.EINVAL
	}
	for _, s := range spans {
		switch {
		case s.shared && advice == adviseDontNeed:
			// Shared pages keep their contents, so it is only a hint.
		case s.shared || !s.anonymous:
			return errno.EINVAL
		default:
			if err := s.zero(); err != nil {
				return err
			}
		}
	}
	return nil
}
