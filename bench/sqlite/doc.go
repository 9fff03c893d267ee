// Package sqlite compares the SQLite example with mattn/go-sqlite3, modernc.org/sqlite and ncruces/go-sqlite3.
package sqlite
