//go:build viacgo

package tokenizers

import "github.com/rustgo/rustgo/bench/examples/tokenizers/viacgo"

func init() {
	bindings = append(bindings, binding{"cgo", func(path string) (encoder, error) {
		t, err := viacgo.FromFile(path)
		return encoder{
			one: func(text string) int {
				encoding, _ := t.Encode(text, viacgo.Options{})
				return len(encoding.IDs)
			},
			batch: func(texts []string) (tokens int) {
				encodings, _ := t.EncodeBatch(texts, viacgo.Options{})
				for i := range encodings {
					tokens += len(encodings[i].IDs)
				}
				return tokens
			},
		}, err
	}})
}
