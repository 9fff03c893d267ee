// Package mapped is the fixture that runs tantivy, which maps its files.
package mapped

//go:generate go tool rustgo generate
