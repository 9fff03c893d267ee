package types

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/rustgo/rustgo/bench/types/exports"
)

func throughText(document map[string]any) (back map[string]any, err error) {
	text, err := json.Marshal(document)
	if err == nil {
		text, err = exports.EchoText(text)
	}
	if err == nil {
		err = json.Unmarshal(text, &back)
	}
	return back, err
}

// BenchmarkDocument takes what would be about 1 KB of JSON to Rust and back.
func BenchmarkDocument(b *testing.B) {
	var users []any
	for i := range 13 {
		name := fmt.Sprint("user number ", i)
		users = append(users, map[string]any{"id": i, "name": name, "score": 0.5 + float64(i), "active": true, "tags": []any{"a", "b"}})
	}
	document := map[string]any{"users": users}
	sent, _ := json.Marshal(document)
	for name, echo := range map[string]func(map[string]any) (map[string]any, error){
		"any":  func(document map[string]any) (map[string]any, error) { return exports.EchoDocument(document), nil },
		"text": throughText,
	} {
		b.Run(name, func(b *testing.B) {
			var back map[string]any
			var err error
			for i := 0; i < b.N && err == nil; i++ {
				back, err = echo(document)
			}
			b.StopTimer()
			if got, _ := json.Marshal(back); err != nil || string(got) != string(sent) {
				b.Fatalf("got %s, %v", got, err)
			}
		})
	}
}
