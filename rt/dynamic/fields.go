package dynamic

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// A field is one that encoding/json would write.
type field struct {
	name    string
	index   []int
	tagged  bool
	options []string
}

var fieldsByType sync.Map

// membersOf returns the fields of the struct v that are not left out.
func membersOf(v reflect.Value) (members []member) {
	for _, f := range fieldsOf(v.Type()) {
		// This fails behind a nil embedded pointer.
		value, err := v.FieldByIndexErr(f.index)
		if err != nil || f.has("omitempty") && isEmpty(value) || f.has("omitzero") && isZero(value) {
			continue
		}
		members = append(members, member{f.name, value, f.has("string") && isQuotable(value.Type())})
	}
	return members
}

func (f field) has(option string) bool { return slices.Contains(f.options, option) }

func isEmpty(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Array, reflect.Map, reflect.Slice, reflect.String:
		return v.Len() == 0
	}
	return v.Kind() != reflect.Struct && v.IsZero()
}

func isZero(v reflect.Value) bool {
	if isNil(v) || !v.CanInterface() {
		return v.IsZero()
	}
	// A copy has an address, and so all the methods.
	pointer := reflect.New(v.Type())
	pointer.Elem().Set(v)
	for _, candidate := range []any{v.Interface(), pointer.Interface()} {
		if z, ok := candidate.(interface{ IsZero() bool }); ok {
			return z.IsZero()
		}
	}
	return v.IsZero()
}

func isQuotable(t reflect.Type) bool {
	t = pointee(t)
	isScalar := reflect.Bool <= t.Kind() && t.Kind() <= reflect.Float64 || t.Kind() == reflect.String
	return isScalar && !marshals(reflect.PointerTo(t))
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer && t.Name() == "" {
		return t.Elem()
	}
	return t
}

// fieldsOf applies Go's rule for embedded fields, in which a tag wins a tie.
func fieldsOf(t reflect.Type) []field {
	if known, ok := fieldsByType.Load(t); ok {
		return known.([]field)
	}
	all := gather(t, nil, nil)
	rank := func(f field) int {
		if f.tagged {
			return 2 * len(f.index)
		}
		return 2*len(f.index) + 1
	}
	fields := slices.DeleteFunc(slices.Clone(all), func(f field) bool {
		return slices.ContainsFunc(all, func(rival field) bool {
			return rival.name == f.name && rank(rival) <= rank(f) && !slices.Equal(rival.index, f.index)
		})
	})
	fieldsByType.Store(t, fields)
	return fields
}

// gather lists the fields of t, which lies at index inside the structs outer, and of those that it embeds.
func gather(t reflect.Type, index []int, outer []reflect.Type) (fields []field) {
	if slices.Contains(outer, t) {
		return nil
	}
	for i := range t.NumField() {
		f, at := t.Field(i), append(slices.Clip(index), i)
		tag := strings.Split(f.Tag.Get("json"), ",")
		embeds := f.Anonymous && pointee(f.Type).Kind() == reflect.Struct
		switch {
		case f.Tag.Get("json") == "-", !f.IsExported() && !embeds:
		case embeds && tag[0] == "":
			fields = append(fields, gather(pointee(f.Type), at, append(slices.Clip(outer), t))...)
		default:
			fields = append(fields, field{cmp.Or(tag[0], f.Name), at, tag[0] != "", tag[1:]})
		}
	}
	return fields
}
