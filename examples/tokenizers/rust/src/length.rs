//! Settings that fit encodings to a model's input length.

use tokenizers::{
    PaddingDirection, PaddingParams, PaddingStrategy, Result, Tokenizer, TruncationDirection,
    TruncationParams, TruncationStrategy,
};

/// Truncation says how to shorten an encoding. A pair loses from its longer text first.
#[rustgo::export]
pub struct Truncation {
    /// MaxLength is the most tokens to keep, special ones included.
    pub max_length: usize,
    /// Stride is how many tokens each overflowing piece repeats from the one before.
    pub stride: usize,
    /// Left cuts off the start rather than the end.
    pub left: bool,
}

impl Truncation {
    /// `special` is the number of tokens that are added to a text. The crate would underflow or
    /// panic if they left no room.
    pub(crate) fn checked(self, special: usize) -> Result<TruncationParams> {
        let Truncation { max_length, stride, left } = self;
        if max_length <= stride + special {
            let needed = format!("Stride {stride} and {special} special tokens");
            return Err(format!("MaxLength {max_length} leaves no room beside {needed}").into());
        }
        let direction = if left { TruncationDirection::Left } else { TruncationDirection::Right };
        let strategy = TruncationStrategy::LongestFirst;
        Ok(TruncationParams { direction, max_length, strategy, stride })
    }
}

/// Padding says how to lengthen an encoding.
#[rustgo::export]
pub struct Padding {
    /// Token is what to add. It must be in the vocabulary.
    pub token: String,
    /// Length is how many tokens to reach. Zero means as many as the batch's longest has.
    pub length: usize,
    /// Left pads the start rather than the end.
    pub left: bool,
}

impl Padding {
    pub(crate) fn checked(self, tokenizer: &Tokenizer) -> Result<PaddingParams> {
        let Padding { token, length, left } = self;
        let missing = || format!("the padding token {token:?} is not in the vocabulary");
        Ok(PaddingParams {
            strategy: match length {
                0 => PaddingStrategy::BatchLongest,
                _ => PaddingStrategy::Fixed(length),
            },
            direction: if left { PaddingDirection::Left } else { PaddingDirection::Right },
            pad_id: tokenizer.token_to_id(&token).ok_or_else(missing)?,
            pad_token: token,
            ..PaddingParams::default()
        })
    }
}
