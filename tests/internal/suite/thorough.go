//go:build thorough

package suite

// Thorough adds the cases that cost the most time for what they add: see scripts/test.
const Thorough = true
