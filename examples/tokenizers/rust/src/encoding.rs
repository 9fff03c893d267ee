//! What encoding takes and gives.

/// Options says how to encode. The zero value adds special tokens, and counts bytes.
#[rustgo::export]
#[derive(Clone, Copy)]
pub struct Options {
    /// OmitSpecial leaves out the tokens that the model wants around its input.
    pub omit_special: bool,
    /// RuneOffsets makes offsets count runes, as Python's do.
    pub rune_offsets: bool,
}

/// An Offset says where a token came from: `text[Start:End]`. It is zero for an
/// added token. Tokens that each hold some bytes of a rune all cover the whole rune.
#[rustgo::export]
pub struct Offset {
    pub start: usize,
    pub end: usize,
}

/// An Encoding is a tokenized input. Each slice has an element for each token.
#[rustgo::export]
pub struct Encoding {
    /// IDs are the tokens' numbers in the vocabulary.
    pub ids: Vec<u32>,
    /// Tokens are their spellings there.
    pub tokens: Vec<String>,
    /// Offsets are their places in the text, or in their own text of a pair.
    pub offsets: Vec<Offset>,
    /// WordIDs number the words of a text, and are -1 for added tokens.
    pub word_ids: Vec<i32>,
    /// TypeIDs tell the model which text of a pair a token is in.
    pub type_ids: Vec<u32>,
    /// AttentionMask is 0 for padding, and otherwise 1.
    pub attention_mask: Vec<u32>,
    /// SpecialTokensMask is 1 for added tokens, padding included, and otherwise 0.
    pub special_tokens_mask: Vec<u32>,
    /// Overflowing holds, as further inputs, what truncation cut off.
    pub overflowing: Vec<Encoding>,
}

impl From<tokenizers::Encoding> for Encoding {
    fn from(mut from: tokenizers::Encoding) -> Self {
        let word_id = |word: &Option<u32>| word.map_or(-1, u32::cast_signed);
        Encoding {
            ids: from.get_ids().to_vec(),
            tokens: from.get_tokens().to_vec(),
            offsets: from.get_offsets().iter().map(|&(start, end)| Offset { start, end }).collect(),
            word_ids: from.get_word_ids().iter().map(word_id).collect(),
            type_ids: from.get_type_ids().to_vec(),
            attention_mask: from.get_attention_mask().to_vec(),
            special_tokens_mask: from.get_special_tokens_mask().to_vec(),
            overflowing: from.take_overflowing().into_iter().map(Encoding::from).collect(),
        }
    }
}
