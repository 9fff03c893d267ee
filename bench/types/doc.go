// Package types measures objects, rich values and calls that take callbacks.
package types
