//! Tokens to numbers: weighted n-grams for linear models, and sequences of word pieces for networks.

mod batches;
mod pieces;
mod tfidf;
mod vocabulary;

pub use batches::batches;
pub use pieces::Pieces;
#[cfg(feature = "train")]
pub use tfidf::Tally;
pub use tfidf::{Term, TfIdf};
pub use vocabulary::Vocabulary;
