// Package resolver looks up names for Rust. It is apart from package sockets because it imports net.
package resolver
