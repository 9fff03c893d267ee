// Package csample has C functions for the examples, since test files cannot use cgo.
package csample

// #include <stdint.h>
// void rustgo_sample_sum(const int32_t pair[2], int32_t *sum) { *sum = pair[0] + pair[1]; }
//
// struct args { void (*fn)(const int32_t[2], int32_t *); int32_t pair[2], sum; };
// void rustgo_sample_body(struct args *args) { args->fn(args->pair, &args->sum); }
import "C"

// Sum points to void sum(const int32_t pair[2], int32_t *sum).
var Sum = C.rustgo_sample_sum

// SumBody points to a function that is given a struct of Sum, a pair and a sum, and makes that call.
var SumBody = C.rustgo_sample_body
