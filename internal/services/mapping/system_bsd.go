//go:build (darwin || freebsd) && (amd64 || arm64)

package mapping

import "github.com/rustgo/rustgo/internal/services/native"

func hint(p pages, advice int) error { return p.call(native.Madvise, advice) }

// zero maps fresh pages over private anonymous ones. No advice promises zeros here.
func (s span) zero() error {
	_, err := create(&request{pages: s.pages, protection: s.protection, flags: mapPrivate | mapAnonymous | mapFixed})
	return err
}
