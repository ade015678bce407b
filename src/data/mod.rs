//! The one reader behind every command and the report page.
//!
//! [`Table::open`] tells the format from the bytes (`formats`), finds the header (`header`) and the comment column
//! (`names`), and streams [`Row`]s. From a table come the reviewers, scores and other [`Roles`] of a report, the
//! labelled [`Examples`] that train a model, and the [`Tags`] of each tagger. Nothing here opens a path, so all of it
//! runs in a browser too.
//!
//! ```
//! use peerhint::data::{Options, Table};
//!
//! let file = "Week 3\nReviewer;Comment\nr1;<p>The axes have no labels.</p>\n";
//! let mut table = Table::open(file.as_bytes(), &Options::default())?;
//! let row = table.next().expect("one row")?;
//! assert_eq!((row.number(), &*row.text()), (3, "The axes have no labels."));
//! # Ok::<(), peerhint::data::Error>(())
//! ```

mod agreement;
mod counts;
mod decode;
#[cfg(feature = "train")]
mod documents;
mod error;
mod examples;
mod formats;
mod header;
mod html;
mod labels;
pub mod limits;
mod names;
mod options;
#[cfg(feature = "train")]
mod prepare;
mod record;
mod roles;
#[cfg(feature = "train")]
mod scale;
mod spreadsheet;
mod table;
mod tags;

pub use agreement::{Agreement, Outlier};
pub use counts::{Counts, Skip};
#[cfg(feature = "train")]
pub use documents::document;
pub use error::Error;
pub use examples::{Example, Examples, Votes};
pub use options::{Html, Options, Zero};
pub use roles::{Role, Roles};
#[cfg(feature = "train")]
pub use scale::{Scale, Scores};
pub use spreadsheet::defuse;
pub use table::{Row, Table};
pub use tags::{Rating, Tags};
