// Package csample has a C function for the examples, since test files cannot use cgo.
package csample

// #include <stdint.h>
// void rustgo_sample_sum(const int32_t pair[2], int32_t *sum) { *sum = pair[0] + pair[1]; }
import "C"

// Sum points to void sum(const int32_t pair[2], int32_t *sum).
var Sum = C.rustgo_sample_sum
