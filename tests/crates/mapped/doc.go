// Package mapped is the fixture that runs crates which map their files: tantivy, and the store jammdb.
package mapped

//go:generate go tool rustgo generate
