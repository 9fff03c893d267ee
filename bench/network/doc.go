// Package network compares Tokio in an image with Tokio in an ordinary program, and with Go's net.
package network

//go:generate go tool rustgo generate
