//go:build race

package types

func init() { detectsRaces = true }
