package dynamic

import (
	"bytes"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"unicode/utf8"

	"github.com/rustgo/rustgo/internal/codec"
	"github.com/rustgo/rustgo/internal/numbers"
)

var (
	marshaler     = reflect.TypeFor[json.Marshaler]()
	textMarshaler = reflect.TypeFor[encoding.TextMarshaler]()
	number        = reflect.TypeFor[json.Number]()
)

func (w *writer) other(v any) { w.reflected(reflect.ValueOf(v)) }

func marshals(t reflect.Type) bool { return t.Implements(marshaler) || t.Implements(textMarshaler) }

func isNil(v reflect.Value) bool {
	return (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && v.IsNil()
}

func (w *writer) reflected(v reflect.Value) {
	switch t := v.Type(); {
	case isNil(v):
		w.kind(numbers.DynamicNil)
	case v.CanAddr() && v.CanInterface() && marshals(reflect.PointerTo(t)):
		w.marshal(v.Addr().Interface())
	case v.CanInterface() && marshals(t):
		w.marshal(v.Interface())
	case t == number:
		w.number(json.Number(v.String()))
	case v.CanInt():
		w.int(v.Int())
	case v.CanUint():
		w.uint(v.Uint())
	case v.CanFloat():
		w.float(v.Float())
	default:
		w.byKind(v)
	}
}

func (w *writer) byKind(v reflect.Value) {
	switch t := v.Type(); t.Kind() {
	case reflect.Bool:
		w.bool(v.Bool())
	case reflect.String:
		w.string(v.String())
	case reflect.Interface:
		w.value(v.Interface())
	case reflect.Pointer:
		if w.enter() {
			w.reflected(v.Elem())
			w.depth--
		}
	case reflect.Slice:
		if t.Elem().Kind() != reflect.Uint8 || marshals(reflect.PointerTo(t.Elem())) || v.IsNil() {
			w.list(v, v.IsNil())
			return
		}
		w.kind(numbers.DynamicBytes)
		codec.PutSlice(w.Encoder, v.Bytes())
	case reflect.Array:
		w.list(v, false)
	case reflect.Map:
		w.entries(v)
	case reflect.Struct:
		w.members(membersOf(v))
	default:
		w.Refuse(fmt.Sprintf("a %v is no data", t))
	}
}

// marshal writes what a value's MarshalJSON or MarshalText returns.
func (w *writer) marshal(v any) {
	if value, err := marshaled(v); err != nil {
		codec.RefuseWith(w.Encoder, err)
	} else {
		w.value(value)
	}
}

// marshaled keeps invalid UTF-8 from encoding/json, which would replace it in silence.
func marshaled(v any) (value any, err error) {
	if _, isJSON := v.(json.Marshaler); !isJSON {
		text, err := v.(encoding.TextMarshaler).MarshalText()
		return string(text), err
	}
	text, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(text) {
		return nil, fmt.Errorf("invalid UTF-8 in the JSON of a %T", v)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

// quoted writes a field that has the option "string".
func (w *writer) quoted(v reflect.Value) {
	if plain := reflect.Indirect(v); plain.Kind() == reflect.String && !utf8.ValidString(plain.String()) {
		w.string(plain.String())
		return
	}
	text, err := json.Marshal(v.Interface())
	if err != nil {
		codec.RefuseWith(w.Encoder, err)
	}
	w.string(string(text))
}

func (w *writer) list(v reflect.Value, isNil bool) {
	if !w.open(numbers.DynamicList, v.Len(), isNil) {
		return
	}
	for i := range v.Len() {
		if w.reflected(v.Index(i)); w.RefusedIndex(i) {
			return
		}
	}
	w.depth--
}

// A member is a map's entry or a struct's field.
type member struct {
	key   string
	value reflect.Value
	// quoted is the tag's option "string".
	quoted bool
}

func (w *writer) entries(v reflect.Value) {
	if v.IsNil() {
		w.kind(numbers.DynamicNil)
		return
	}
	members := make([]member, 0, v.Len())
	for key, value := range v.Seq2() {
		text, err := keyText(key)
		if err != nil {
			codec.RefuseWith(w.Encoder, err)
			return
		}
		members = append(members, member{key: text, value: value})
	}
	w.members(members)
}

func keyText(key reflect.Value) (string, error) {
	switch {
	case key.Kind() == reflect.String:
		return key.String(), nil
	case key.Type().Implements(textMarshaler):
		if isNil(key) {
			return "", nil
		}
		text, err := key.Interface().(encoding.TextMarshaler).MarshalText()
		return string(text), err
	case key.CanInt():
		return strconv.FormatInt(key.Int(), 10), nil
	case key.CanUint():
		return strconv.FormatUint(key.Uint(), 10), nil
	}
	return "", fmt.Errorf("a %v cannot be a key", key.Type())
}

func (w *writer) members(members []member) {
	if !w.open(numbers.DynamicMap, len(members), false) {
		return
	}
	for _, m := range members {
		if !w.key(m.key) {
			return
		}
		if m.quoted && !isNil(m.value) {
			w.quoted(m.value)
		} else {
			w.reflected(m.value)
		}
		if w.RefusedField(m.key) {
			return
		}
	}
	w.depth--
}
