// Package dlsym tests function pointers that come from purego, which needs no cgo.
package dlsym
