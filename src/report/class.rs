//! The rows of an export, before any model has seen them.

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::names::{FACETS, Facet, Names};
use crate::coaching::Rating;
use crate::data::{Counts, Error, Role, Table};

/// More groups than this are names or free text, and a comparison of them all would be noise.
const MAX_GROUPS: usize = 20;

/// What the instructor can say about a report, beside the reader's [`Options`](crate::data::Options).
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Settings {
    /// The export's name without its folder: a report is passed around, and a path can hold a person's name.
    pub source: String,
    pub title: Option<String>,
    /// The column whose values are the groups to contrast.
    pub compare: Option<String>,
    /// The bottom of the score scale. Zero unless given.
    pub min_score: Option<f64>,
}

/// One comment box.
pub struct Entry {
    pub row: u64,
    pub text: String,
    pub ids: [Option<usize>; FACETS],
    pub rating: Rating,
}

pub struct Class {
    pub settings: Settings,
    pub entries: Vec<Entry>,
    names: [Names; FACETS],
    pub counts: Counts,
    pub guessed_encoding: Option<&'static str>,
    /// Whether the top of some scale had to be taken from the scores themselves.
    pub guessed_scale: bool,
    /// Rows in Expertiza's sections for authors' feedback, reviews of teammates and the like.
    pub other_kinds: usize,
}

impl Class {
    pub fn read(table: &mut Table, settings: Settings) -> Result<Self, Error> {
        let roles = table.roles()?;
        let groups = settings.compare.as_deref().map(|name| match table.column(name, "compare") {
            // Expertiza gives rounds in section rows, not in a column.
            Err(_) if name.eq_ignore_ascii_case("round") && roles.has(Role::Round) => Ok(None),
            column => column.map(Some),
        });
        let groups = groups.transpose()?;

        let mut names = <[Names; FACETS]>::default();
        let (mut entries, mut other_kinds) = (Vec::new(), 0);
        for row in table.by_ref() {
            let row = row?;
            // The reader names a section of peer reviews by its number alone.
            other_kinds += usize::from(row.section().is_some_and(|round| round.parse::<u32>().is_err()));
            let question = roles.question(&row);
            let group = groups.and_then(|column| column.map_or(roles.round(&row), |at| Some(row.cell(at).trim())));
            let group = group.filter(|name| !name.is_empty());
            let cells = [roles.reviewer(&row), roles.reviewee(&row), question.as_deref(), roles.round(&row), group];
            entries.push(Entry {
                row: row.number(),
                text: row.text().into_owned(),
                ids: std::array::from_fn(|facet| cells[facet].map(|name| names[facet].id(name))),
                rating: Rating { score: roles.score(&row)?, max: roles.max_score(&row)?, min: settings.min_score },
            });
        }
        if entries.is_empty() {
            return Err(Error::File("it has a header but no comments, so there is nothing to report".to_owned()));
        }
        let found = names[Facet::Group as usize].list.len();
        if let Some(column) = settings.compare.as_ref().filter(|_| !(2..=MAX_GROUPS).contains(&found)) {
            return Err(Error::File(format!(
                "a comparison needs 2 to {MAX_GROUPS} groups, but the column {column:?} has {found}; compare by another"
            )));
        }
        let guessed_scale = guess_scales(&mut entries);
        let (counts, guessed_encoding) = (table.counts().clone(), table.guessed_encoding());
        Ok(Self { settings, entries, names, counts, guessed_encoding, guessed_scale, other_kinds })
    }

    pub fn names(&self, facet: Facet) -> &Names {
        &self.names[facet as usize]
    }

    pub fn has(&self, facet: Facet) -> bool {
        !self.names(facet).list.is_empty()
    }
}

/// Most exports leave out the maximum. A question's highest score is never above its true one, so taking that can
/// miss a low score but never invents one.
fn guess_scales(entries: &mut [Entry]) -> bool {
    let question = |entry: &Entry| entry.ids[Facet::Question as usize];
    let mut highest = FxHashMap::default();
    for entry in entries.iter() {
        if let Some(score) = entry.rating.score {
            highest.entry(question(entry)).and_modify(|top: &mut f64| *top = top.max(score)).or_insert(score);
        }
    }
    let mut guessed = false;
    for entry in entries.iter_mut().filter(|entry| entry.rating.score.is_some() && entry.rating.max.is_none()) {
        // Scores of only 0 and 1 are a tick box, which asks for no comment.
        entry.rating.max = Some(highest[&question(entry)]).filter(|&top| top > 1.0);
        guessed = true;
    }
    guessed
}
