// Package tool tests cmd/directcgo as a command.
package tool
