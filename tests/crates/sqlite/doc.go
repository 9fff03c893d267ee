// Package sqlite is the fixture that runs SQLite on disk, through rusqlite.
package sqlite

//go:generate go tool rustgo generate
