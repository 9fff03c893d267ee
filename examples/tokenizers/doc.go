// Package tokenizers turns text into a language model's token IDs and back, with
// Hugging Face's tokenizers crate. It reads the tokenizer.json that comes with a
// model, and gives the same results as the Python package.
//
// Text must be UTF-8, or the call returns a *rustgo.ArgumentError. Batches use
// every core. To use fewer, start the program with RAYON_NUM_THREADS set.
package tokenizers

//go:generate go tool rustgo generate
