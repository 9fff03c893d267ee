package system_test

import _ "github.com/rustgo/rustgo/rt/system"

// A generated package that can open a file has the import above, and nothing more.
func Example() {}
