//! Hugging Face's tokenizers for Go. The whole Go package is generated from this crate.

#![forbid(unsafe_code)]

mod encoding;
mod length;

use std::collections::HashMap;
use std::path::Path;
use std::{fs, io};

use tokenizers::parallelism::MaybeParallelIterator;
use tokenizers::{EncodeInput, PostProcessor, Result};

pub use encoding::{Encoding, Offset, Options};
pub use length::{Padding, Truncation};

/// A loaded tokenizer.json.
pub struct Tokenizer(tokenizers::Tokenizer);

/// A Tokenizer encodes and decodes text for one model.
#[rustgo::export]
impl Tokenizer {
    /// FromFile loads a tokenizer.json. If there is none, the error matches [io/fs.ErrNotExist].
    #[rustgo::export(name = "FromFile")]
    pub fn from_file(path: &Path) -> io::Result<Tokenizer> {
        fs::read(path).and_then(|data| Self::from_bytes(&data).map_err(io::Error::other)).map_err(
            |error| io::Error::new(error.kind(), format!("loading {}: {error}", path.display())),
        )
    }

    /// FromBytes loads the contents of a tokenizer.json.
    #[rustgo::export(name = "FromBytes")]
    pub fn from_bytes(data: &[u8]) -> Result<Tokenizer> {
        tokenizers::Tokenizer::from_bytes(data).map(Tokenizer)
    }

    /// Encode splits text into tokens.
    pub fn encode(&self, text: &str, options: Options) -> Result<Encoding> {
        self.encode_input(text.into(), options)
    }

    /// EncodePair encodes two texts as one input, such as a question and its context.
    pub fn encode_pair(&self, first: &str, second: &str, options: Options) -> Result<Encoding> {
        self.encode_input((first, second).into(), options)
    }

    /// EncodeIDs returns only the IDs that [Tokenizer.Encode] would, and is faster.
    pub fn encode_ids(&self, text: &str, options: Options) -> Result<Vec<u32>> {
        Ok(self.0.encode_fast(text, !options.omit_special)?.get_ids().to_vec())
    }

    /// EncodeBatch encodes each text, on all cores.
    pub fn encode_batch(&self, texts: Vec<&str>, options: Options) -> Result<Vec<Encoding>> {
        let encodings = if options.rune_offsets {
            self.0.encode_batch_char_offsets(texts, !options.omit_special)
        } else {
            self.0.encode_batch(texts, !options.omit_special)
        };
        Ok(encodings?.into_maybe_par_iter().map(Encoding::from).collect())
    }

    /// Decode turns IDs back into text. It leaves out those that are not in the vocabulary.
    pub fn decode(&self, ids: &[u32], skip_special: bool) -> Result<String> {
        self.0.decode(ids, skip_special)
    }

    /// DecodeBatch decodes each sequence, on all cores.
    pub fn decode_batch(&self, sequences: Vec<&[u32]>, skip_special: bool) -> Result<Vec<String>> {
        self.0.decode_batch(&sequences, skip_special)
    }

    /// TokenToID returns a token's ID, and whether the vocabulary has it.
    pub fn token_to_id(&self, token: &str) -> Option<u32> {
        self.0.token_to_id(token)
    }

    /// IDToToken returns an ID's token, and whether the vocabulary has it.
    pub fn id_to_token(&self, id: u32) -> Option<String> {
        self.0.id_to_token(id)
    }

    /// Vocab returns the ID of every token.
    pub fn vocab(&self) -> HashMap<String, u32> {
        self.0.get_vocab(true)
    }

    /// VocabSize returns the number of tokens.
    pub fn vocab_size(&self) -> usize {
        self.0.get_vocab_size(true)
    }

    /// SetTruncation limits the length of later encodings. Nil lifts the limit.
    pub fn set_truncation(&mut self, truncation: Option<Truncation>) -> Result<()> {
        let special = self.0.get_post_processor().map_or(0, |adder| adder.added_tokens(false));
        self.0.with_truncation(truncation.map(|limit| limit.checked(special)).transpose()?)?;
        Ok(())
    }

    /// SetPadding makes later encodings longer. Nil turns padding off.
    pub fn set_padding(&mut self, padding: Option<Padding>) -> Result<()> {
        let padding = padding.map(|padding| padding.checked(&self.0)).transpose()?;
        self.0.with_padding(padding);
        Ok(())
    }

    fn encode_input(&self, input: EncodeInput, options: Options) -> Result<Encoding> {
        let encoding = if options.rune_offsets {
            self.0.encode_char_offsets(input, !options.omit_special)
        } else {
            self.0.encode(input, !options.omit_special)
        };
        encoding.map(Encoding::from)
    }
}
