// Package regex runs Go's regular expressions on Rust's regex crate.
//
// Patterns have the syntax of package [regexp], and the methods of [Regexp] mean
// what those of [regexp.Regexp] do. A search takes time linear in the text.
//
// # Differences from regexp
//
//   - A byte that is not valid UTF-8 matches nothing, and so ends a match. Package
//     regexp reads it as U+FFFD, which . and negated classes match.
//   - Compiling takes longer, so compile once. A few huge patterns that regexp
//     accepts, such as \pL{1000} twenty times over, are refused as too big.
//   - Matching is always leftmost-first: there is no Longest or CompilePOSIX.
//   - The text must be in memory: there are no methods on an [io.RuneReader].
package regex

//go:generate go tool rustgo generate
