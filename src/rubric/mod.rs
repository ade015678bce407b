//! Scores a piece of writing on each criterion of a rubric.
//!
//! An `essay` is what is read from a text. Its features in a `space` go through one linear layer, which stands for all
//! of a model's linear methods. Each neural `member` reads the essay's words through the `lexicon` and a `network`;
//! CoReL-W then finds its `neighbours` by the `sinkhorn` distance. The `model` adds these up to an estimate, and the
//! [`Scorer`] cuts that into a level and names the nearest scored `examples`. `train::rubric` makes the files.

pub(crate) mod embedder;
pub(crate) mod essay;
pub(crate) mod examples;
pub(crate) mod lexicon;
pub(crate) mod member;
pub(crate) mod model;
pub(crate) mod neighbours;
pub(crate) mod network;
mod scorer;
pub(crate) mod sinkhorn;
pub(crate) mod space;

pub use scorer::{Assessment, Evidence, Grade, Scorer, Unscored};
