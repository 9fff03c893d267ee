// Package network gives Rust code its sockets. It is apart from rt to keep other programs small.
// A generated package imports it, for that effect alone, if its Rust code can open a socket.
package network

import _ "github.com/rustgo/rustgo/internal/services/sockets" // provides the services
