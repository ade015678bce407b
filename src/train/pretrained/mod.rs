//! Other people's weights: BERT-family encoders and word vectors, from disk or a model hub.

mod encoder;
mod hub;
mod vectors;

pub use encoder::Pretrained;
pub use hub::cache_folder;
pub use vectors::WordVectors;

pub const DEFAULT_ENCODER: &str = "sentence-transformers/all-MiniLM-L6-v2";
