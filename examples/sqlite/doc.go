// Package sqlite is SQLite without cgo: its own C, behind the rusqlite crate.
//
// Importing it registers the [database/sql] driver "sqlite-rustgo". [Open] gives
// a direct connection, which is faster and adds functions, collations and backup.
// Both take a path, a "file:" URI or ":memory:", with options after a "?":
//
//	app.db?_journal_mode=WAL&_busy_timeout=2000&_pragma=foreign_keys(1)
//
// README.md lists the options, and how values are converted.
package sqlite

//go:generate go tool rustgo generate
