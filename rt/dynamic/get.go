// Package dynamic carries values of type any to and from Rust. Only generated code uses it, in
// packages whose crate has the feature serde.
package dynamic

import (
	"github.com/rustgo/rustgo/internal/codec"
	"github.com/rustgo/rustgo/internal/numbers"
)

// Get reads a value: nil, a bool, int64, uint64, float64, string, []byte, []any or map[string]any.
func Get(d *codec.Decoder) any {
	switch codec.Get[uint8](d) {
	case numbers.DynamicBool:
		return codec.Get[bool](d)
	case numbers.DynamicInt:
		return codec.Get[int64](d)
	case numbers.DynamicUint:
		return codec.Get[uint64](d)
	case numbers.DynamicFloat:
		return codec.Get[float64](d)
	case numbers.DynamicString:
		return d.Text()
	case numbers.DynamicBytes:
		return codec.GetSlice[byte](d)
	case numbers.DynamicList:
		list := make([]any, codec.Get[int](d))
		for i := range list {
			list[i] = Get(d)
		}
		return list
	case numbers.DynamicMap:
		size := codec.Get[int](d)
		m := make(map[string]any, size)
		for range size {
			key := d.Text()
			m[key] = Get(d)
		}
		return m
	}
	return nil
}
