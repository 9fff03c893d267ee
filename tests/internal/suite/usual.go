//go:build !thorough

package suite

// Thorough is set by the build tag of that name.
const Thorough = false
