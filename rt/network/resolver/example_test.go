package resolver_test

import _ "github.com/rustgo/rustgo/rt/network/resolver"

// A generated package that can look up a name has the import above, and nothing more.
func Example() {}
