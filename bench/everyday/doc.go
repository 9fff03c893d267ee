// Package everyday measures the signatures that people write, each beside the same function in Go.
package everyday
