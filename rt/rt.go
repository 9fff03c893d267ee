// Package rt is what packages that were generated for versions 1 and 2 of the contract need at run
// time. Programs have no use for it: see package rustgo.
//
// Its API is a stored format, and never changes. Later packages import core instead, which documents
// the names that both have.
package rt

import (
	"github.com/rustgo/rustgo/internal/call"
	"github.com/rustgo/rustgo/rt/core"

	// Those packages do not say whether they need these.
	_ "github.com/rustgo/rustgo/rt/objects"
	_ "github.com/rustgo/rustgo/rt/system"
)

// These are defined by every runtime that can run packages of those versions.
const (
	SupportsContract1 = true
	SupportsContract2 = true
)

// These are as in package core.
type (
	ImageSpec = core.ImageSpec
	Image     = core.Image
	Table     = core.Table
	EntrySpec = core.EntrySpec
	Entry     = core.Entry
	Param     = core.Param
	Kind      = core.Kind
)

// The kinds of parameters. Count is the same as Bits.
const (
	Bits    = core.Bits
	Count   = call.Count
	Pointer = core.Pointer
	Slice   = core.Slice
)

// NewImage is [core.NewImage].
func NewImage(spec ImageSpec) *Image { return call.NewImage(spec) }

// Bind is [core.Bind].
func Bind[F any](im *Image, index int, spec EntrySpec) F { return call.Bind[F](im, index, spec) }
