// Package stores is the fixture that runs stores which map their files: jammdb, and LMDB through heed.
package stores

//go:generate go tool rustgo generate
