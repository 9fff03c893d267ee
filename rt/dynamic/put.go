package dynamic

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/rustgo/rustgo/internal/codec"
	"github.com/rustgo/rustgo/internal/numbers"
)

// maxDepth bounds the recursion of both sides. It also finds cycles.
const maxDepth = 1000

type writer struct {
	*codec.Encoder
	// onlyJSON refuses the numbers that a serde_json::Value cannot hold.
	onlyJSON bool
	depth    int
}

// Put writes v as encoding/json would read it, except that numbers keep their exact value and bytes
// stay bytes. First comes its argument's index, which Rust needs to refuse it.
func Put(e *codec.Encoder, v any, onlyJSON bool) {
	codec.Put(e, uint32(codec.ArgumentIndex(e)))
	w := writer{Encoder: e, onlyJSON: onlyJSON}
	w.value(v)
}

// value writes the usual types without reflection.
func (w *writer) value(v any) {
	switch v := v.(type) {
	case nil:
		w.kind(numbers.DynamicNil)
	case bool:
		w.bool(v)
	case int:
		w.int(int64(v))
	case int64:
		w.int(v)
	case float64:
		w.float(v)
	case string:
		w.string(v)
	case []any:
		if w.open(numbers.DynamicList, len(v), v == nil) {
			for i, element := range v {
				if w.value(element); w.RefusedIndex(i) {
					return
				}
			}
			w.depth--
		}
	case map[string]any:
		if left := len(v); w.open(numbers.DynamicMap, left, v == nil) {
			for key, element := range v {
				if !w.key(key) {
					return
				}
				if w.value(element); w.RefusedField(key) {
					return
				}
				left--
			}
			w.Counted(left)
			w.depth--
		}
	default:
		w.other(v)
	}
}

func (w *writer) kind(kind uint8) { codec.Put(w.Encoder, kind) }

// enter steps into a value, unless it is too deep. Leave it by lowering the depth.
func (w *writer) enter() bool {
	if w.depth++; w.depth > maxDepth {
		w.Refuse(fmt.Sprintf("cyclic, or nested more than %d deep", maxDepth))
	}
	return w.depth <= maxDepth
}

// open starts a list or map, and reports whether it has entered it.
func (w *writer) open(kind uint8, size int, isNil bool) bool {
	if isNil {
		w.kind(numbers.DynamicNil)
		return false
	}
	w.kind(kind)
	codec.Put(w.Encoder, size)
	return w.enter()
}

// key reports whether to go on to the key's value.
func (w *writer) key(key string) bool {
	w.Text(key)
	return !codec.RefusedKey(w.Encoder, key)
}

func (w *writer) bool(b bool) {
	w.kind(numbers.DynamicBool)
	codec.Put(w.Encoder, b)
}

func (w *writer) int(n int64) {
	w.kind(numbers.DynamicInt)
	codec.Put(w.Encoder, n)
}

func (w *writer) uint(n uint64) {
	if n <= math.MaxInt64 {
		w.int(int64(n))
		return
	}
	w.kind(numbers.DynamicUint)
	codec.Put(w.Encoder, n)
}

func (w *writer) float(f float64) {
	if w.onlyJSON && (math.IsNaN(f) || math.IsInf(f, 0)) {
		w.Refuse(fmt.Sprint(f, " is no JSON number"))
	}
	w.kind(numbers.DynamicFloat)
	codec.Put(w.Encoder, f)
}

func (w *writer) string(s string) {
	w.kind(numbers.DynamicString)
	w.Text(s)
}

func (w *writer) number(n json.Number) {
	text := string(n)
	if text == "" {
		text = "0"
	}
	if !json.Valid([]byte(text)) || strings.Trim(text, "+-.0123456789eE") != "" {
		w.Refuse(fmt.Sprintf("%q is no number", text))
	} else if strings.ContainsAny(text, ".eE") {
		f, err := strconv.ParseFloat(text, 64)
		if err != nil {
			codec.RefuseWith(w.Encoder, err)
		}
		w.float(f)
	} else if signed, err := strconv.ParseInt(text, 10, 64); err == nil {
		w.int(signed)
	} else if unsigned, err := strconv.ParseUint(text, 10, 64); err == nil {
		w.uint(unsigned)
	} else if w.onlyJSON {
		w.Refuse("an integer of more than 64 bits, which a serde_json::Value cannot hold")
	} else {
		w.kind(numbers.DynamicDigits)
		w.Text(text)
	}
}
