// Package futures measures async calls.
package futures
