// Package recipes wraps redb, minijinja and sqlparser with no hand-written Go and no unsafe.
// docs/recipes.md shows parts of it.
package recipes

//go:generate go tool rustgo generate
