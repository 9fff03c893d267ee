// Package sockets provides the services on sockets.
//
// Each socket is one of the system's, and never blocks there: a call that must wait parks its
// goroutine until a poller sees a change. Only package rt/network links this in.
package sockets
