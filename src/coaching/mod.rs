//! From verdicts to advice: one next step for a comment, and a summary of a review. The widget and the report share
//! these rules. They return message keys, never wording.

mod coach;
mod copies;
mod norms;
mod summary;

pub use coach::{Coaching, Move, Rating, Reading, Step, coach};
pub use copies::copies;
pub use norms::Norms;
pub use summary::{Answer, ClassShares, Concern, Revisit, Summary, summarize};
