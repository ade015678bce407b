//! A pretrained encoder's own tokenizer, fed one word at a time so that every piece has an offset.

use tokenizers::EncodeOptions;

use crate::error::{Error, Result};
use crate::features::Pieces;
use crate::text::Comment;

/// Attention takes memory by the square of this.
const MAX_SEQUENCE: usize = 512;

pub struct Tokenizer {
    inner: tokenizers::Tokenizer,
    options: EncodeOptions,
    /// The marks that open and close a sequence: `[CLS]` and `[SEP]` for BERT.
    marks: [u32; 2],
    /// Pieces in a sequence, without its marks.
    pub window: usize,
}

impl Tokenizer {
    /// `rows` and `positions` are the sizes of the network's two tables.
    pub fn new(json: &str, (rows, positions): (usize, usize)) -> Result<Self> {
        let unusable =
            |cause: &dyn std::fmt::Display| Error::bad_file(format!("the encoder's tokenizer is unusable: {cause}"));
        let inner = tokenizers::from_json(json).map_err(|cause| unusable(&cause))?;
        let options = EncodeOptions::default().without_padding().without_truncation();
        let mut marks = Vec::new();
        inner.encode_into("", &options, &mut marks).map_err(|cause| unusable(&cause))?;
        let [open, close] = marks[..] else { return Err(unusable(&"it does not put one mark at each end of a text")) };
        let marks = [open.id(), close.id()];
        if positions < 3 || inner.get_vocab(true).map(|(_, id)| id).chain(marks).any(|id| id as usize >= rows) {
            return Err(unusable(&"it does not fit the weights"));
        }
        Ok(Self {
            inner,
            options: options.with_add_special_tokens(false),
            marks,
            window: positions.min(MAX_SEQUENCE) - 2,
        })
    }

    pub fn pieces(&self, comment: &Comment) -> Pieces {
        let (mut word, mut tokens) = (String::new(), Vec::new());
        Pieces::new(comment, |token, ids| {
            // Byte-level tokenizers make the space before a word part of it.
            word.replace_range(.., if token.spaced && !ids.is_empty() { " " } else { "" });
            word.push_str(comment.form(token));
            tokens.clear();
            // A character that the tokenizer drops or cannot encode still needs a piece.
            match self.inner.encode_into(&word, &self.options, &mut tokens) {
                Ok(()) if !tokens.is_empty() => ids.extend(tokens.iter().map(|token| token.id())),
                _ => ids.push(self.marks[1]),
            }
        })
    }

    /// A comment's passages, ready for the network.
    #[cfg(feature = "train")]
    pub fn sequences(&self, comment: &Comment) -> Vec<Vec<u32>> {
        let pieces = self.pieces(comment);
        pieces.passages(self.window).into_iter().map(|range| self.sequence(&pieces.ids[range])).collect()
    }

    pub fn sequence(&self, ids: &[u32]) -> Vec<u32> {
        [&self.marks[..1], ids, &self.marks[1..]].concat()
    }

    pub fn knows(&self, word: &str) -> bool {
        let mut tokens = Vec::new();
        let known = |id| self.inner.id_to_token(id).is_some_and(|piece| piece.ends_with(word));
        self.inner.encode_into(&format!(" {word}"), &self.options, &mut tokens).is_ok()
            && matches!(tokens[..], [only] if known(only.id()))
    }
}
