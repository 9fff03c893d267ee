package tokenizers_test

import (
	"fmt"
	"log"

	"github.com/rustgo/rustgo/examples/tokenizers"
)

func Example() {
	tokenizer, err := tokenizers.FromFile("testdata/tiny.json")
	if err != nil {
		log.Fatal(err)
	}
	defer tokenizer.Close()

	text := "Gophers like cafés"
	encoding, err := tokenizer.Encode(text, tokenizers.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for i, offset := range encoding.Offsets {
		fmt.Printf("%d %s %q\n", encoding.IDs[i], encoding.Tokens[i], text[offset.Start:offset.End])
	}
	fmt.Println(tokenizer.Decode(encoding.IDs, true))
	// Output:
	// 2 [CLS] ""
	// 4 go "Go"
	// 5 ##pher "pher"
	// 6 ##s "s"
	// 7 like "like"
	// 9 cafe "café"
	// 6 ##s "s"
	// 3 [SEP] ""
	// gophers like cafes <nil>
}

func ExampleTokenizer_EncodeBatch() {
	tokenizer, err := tokenizers.FromFile("testdata/tiny.json")
	if err != nil {
		log.Fatal(err)
	}
	defer tokenizer.Close()
	if err := tokenizer.SetPadding(&tokenizers.Padding{Token: "[PAD]"}); err != nil {
		log.Fatal(err)
	}

	batch, err := tokenizer.EncodeBatch([]string{"go", "crabs like go"}, tokenizers.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, encoding := range batch {
		fmt.Println(encoding.IDs, encoding.AttentionMask)
	}
	// Output:
	// [2 4 3 0 0 0] [1 1 1 0 0 0]
	// [2 8 6 7 4 3] [1 1 1 1 1 1]
}
