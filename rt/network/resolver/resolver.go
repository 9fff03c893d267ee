// Package resolver gives Rust code Go's resolver. It is apart from rt because it imports net.
// A generated package imports it, for that effect alone, if its Rust code can look up a name.
package resolver

import _ "github.com/rustgo/rustgo/internal/services/resolver" // provides the service
