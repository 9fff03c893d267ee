package main

import "github.com/rustgo/rustgo/examples/tokenizers"

func main() {
	if t, err := tokenizers.FromFile("tokenizer.json"); err == nil {
		t.Encode("text", tokenizers.Options{})
	}
}
