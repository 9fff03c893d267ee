package network_test

import _ "github.com/rustgo/rustgo/rt/network"

// A generated package that can open a socket has the import above, and nothing more.
func Example() {}
