//! Comments with the targets that a model should learn for them.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::bad_input;
use crate::analysis::language;
use crate::data::{Examples, Votes};
use crate::error::Result;
use crate::file::ModelFile;
use crate::text::Comment;

/// A word or phrase must occur in this many different comments to enter a model file, which students can download.
pub const MIN_COMMENTS: usize = 3;

/// A probability to learn. A weight of zero means that it is not known.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Target {
    pub value: f32,
    pub weight: f32,
}

impl From<Votes> for Target {
    /// The share of yes votes, disputed rows included, weighted by the root of their count.
    fn from(votes: Votes) -> Self {
        match (votes.yes as f32 + votes.no as f32, votes.label) {
            (0.0, None) => Self::default(),
            (0.0, Some(label)) => Self { value: f32::from(label), weight: 1.0 },
            (count, _) => Self { value: votes.yes as f32 / count, weight: count.sqrt() },
        }
    }
}

pub struct Lesson {
    pub text: String,
    /// It has at least one sentence.
    pub comment: Comment,
    /// What to learn, and what the tags alone say.
    pub targets: Vec<Target>,
    pub tags: Vec<Target>,
    /// Its row of the examples, if it is one.
    pub row: Option<usize>,
    /// A hash of the wording of the comment that it is or was made from. Duplicates share it, and so share a split.
    pub origin: u32,
    /// It was made from a tagged comment, so it is held out together with that one.
    pub from_tagged: bool,
}

impl Lesson {
    /// An untagged lesson, or `None` for text without words.
    pub fn new(text: String, labels: usize, seed: u64) -> Result<Option<Self>> {
        let comment = Comment::parse(&text)?;
        // CRC-32 is stable across versions but linear, so the seed goes in through a multiplication.
        let hash = u64::from(crc32fast::hash(comment.wording().as_bytes())) ^ seed.wrapping_mul(0x2545_f491_4f6c_dd1d);
        let origin = (hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
        let (targets, tags) = (vec![Target::default(); labels], vec![Target::default(); labels]);
        Ok((!comment.sentences().is_empty()).then_some(Self {
            text,
            comment,
            targets,
            tags,
            row: None,
            origin,
            from_tagged: false,
        }))
    }

    /// A lesson made from this one's text.
    pub fn derive(&self, text: String) -> Option<Self> {
        let lesson = Self::new(text, self.targets.len(), 0).ok()??;
        Some(Self { origin: self.origin, from_tagged: self.from_tagged, ..lesson })
    }

    /// Which of `parts` equal parts it falls in. Unlabelled text is in none.
    pub fn part(&self, parts: u32) -> Option<u32> {
        self.from_tagged.then_some(self.origin % parts)
    }
}

/// A lesson for each example that has words. Each label that is new to `base` must have both classes.
pub fn from_examples(
    examples: &Examples,
    labels: &[String],
    base: Option<&ModelFile>,
    seed: u64,
) -> Result<Vec<Lesson>> {
    let columns: Vec<_> = labels.iter().map(|label| examples.labels.iter().position(|name| name == label)).collect();
    let lessons = examples.rows.par_iter().enumerate().map(|(row, example)| {
        let lesson = Lesson::new(example.text.clone(), labels.len(), seed)
            .map_err(|cause| bad_input(format!("comment {}: {cause}", row + 1)))?;
        let tags: Vec<_> = columns
            .iter()
            .map(|&column| column.and_then(|at| example.tags[at]).map(Target::from).unwrap_or_default())
            .collect();
        Ok(lesson.map(|lesson| Lesson { targets: tags.clone(), tags, row: Some(row), from_tagged: true, ..lesson }))
    });
    let lessons: Vec<_> = lessons.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();

    if lessons.iter().flat_map(|lesson| &lesson.tags).all(|tag| tag.weight == 0.0) {
        return Err(bad_input("no comment has both words and a tag, so there is nothing to learn from"));
    }
    for (at, label) in labels.iter().enumerate().filter(|(at, _)| columns[*at].is_some()) {
        let known = || lessons.iter().map(|lesson| lesson.tags[at]).filter(|tag| tag.weight > 0.0);
        let (yes, no) = (known().filter(|tag| tag.value > 0.5).count(), known().filter(|tag| tag.value < 0.5).count());
        let is_inherited = base.is_some_and(|base| at < base.header.labels.len());
        if (yes == 0 || no == 0) && !(is_inherited && yes + no == 0) {
            return Err(bad_input(format!(
                "the label {label:?} has only one class: {yes} comments are tagged yes and {no} no. \
                 Tag some of each, or choose other labels with --label"
            )));
        }
    }
    Ok(lessons)
}

/// Whether the comments read as English, judged on a sample and with no vocabulary but the commonest words.
pub fn is_english(examples: &Examples) -> bool {
    let sample = examples.rows.iter().step_by(examples.rows.len() / 1000 + 1).flat_map(|row| Comment::parse(&row.text));
    let (english, other): (Vec<_>, Vec<_>) =
        sample.partition(|comment| language::screen(comment, &|_| false).is_none());
    english.len() >= other.len()
}

/// In how many different comments each term occurs. Duplicates, and lessons made from one comment, count once.
pub fn comment_counts<'a, T: Eq + std::hash::Hash, I: IntoIterator<Item = T>>(
    lessons: &[&'a Lesson],
    terms: impl Fn(&'a Comment) -> I,
) -> impl Iterator<Item = (T, usize)> {
    let mut lessons = lessons.to_vec();
    lessons.sort_unstable_by_key(|lesson| lesson.origin);
    // With each count, the origin that last added to it.
    let mut counts: FxHashMap<T, (usize, Option<u32>)> = FxHashMap::default();
    for lesson in lessons {
        for term in terms(&lesson.comment) {
            let (count, last) = counts.entry(term).or_default();
            *count += usize::from(last.replace(lesson.origin) != Some(lesson.origin));
        }
    }
    counts.into_iter().map(|(term, (count, _))| (term, count))
}
