//! Columns by their usual names.

use super::error::quote;
use super::{Error, Role, labels, tags};

/// Names as [`key`]s, in tiers: a later tier counts only when no column has a name from an earlier one.
pub(super) type Names = &'static [&'static [&'static str]];

#[rustfmt::skip]
pub(super) const TEXT: Names = &[
    &["text", "comment", "comments", "answercomment", "commenttext", "reviewtext", "reviewcomment", "reviewcomments",
      "peercomment", "feedbacktext", "feedbackcomment", "feedbackcomments"],
    &["feedback", "peerfeedback", "review", "reviews", "peerreview", "sentence", "essay", "body", "content", "message",
      "answer", "response", "remarks"],
];

/// A name without its case, spaces and punctuation: `Answer / Comment` is `answercomment`.
pub(super) fn key(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(super) fn is_among(key: &str, names: Names) -> bool {
    names.iter().any(|tier| tier.contains(&key))
}

/// Whether a cell with this key suggests that its row is the header.
pub(super) fn is_usual(key: &str) -> bool {
    is_among(key, TEXT)
        || Role::ALL.iter().any(|role| is_among(key, role.names()))
        || labels::USUAL.contains(&key)
        || is_among(key, tags::DEPLOYMENT)
        || ["id", "label", "value"].contains(&key)
}

fn matching(columns: &[String], test: impl Fn(&str) -> bool) -> Vec<usize> {
    (0..columns.len()).filter(|&column| test(&columns[column])).collect()
}

fn only(columns: &[String], found: &[usize], problem: String, flag: &'static str) -> Result<Option<usize>, Error> {
    if found.len() < 2 {
        return Ok(found.first().copied());
    }
    let names: Vec<_> = found.iter().map(|&column| &columns[column]).collect();
    if (1..names.len()).any(|index| names[..index].contains(&names[index])) {
        let problem = format!("{problem}, and only their positions tell them apart");
        return Err(Error::choice(problem, flag, found.iter().map(|column| column + 1)));
    }
    Err(Error::choice(problem, flag, names))
}

/// The column that has one of the usual `names`. `what` and `flag` are for the message when several do.
pub(super) fn usual(columns: &[String], names: Names, what: &str, flag: &'static str) -> Result<Option<usize>, Error> {
    let mut tiers = names.iter().map(|tier| matching(columns, |name| tier.contains(&key(name).as_str())));
    let found = tiers.find(|found| !found.is_empty()).unwrap_or_default();
    only(columns, &found, format!("several columns could hold the {what}"), flag)
}

/// The column that the user means by `asked`: that very name, else that name spelled loosely, else that position.
pub(super) fn asked(columns: &[String], asked: &str, flag: &'static str) -> Result<Option<usize>, Error> {
    let mut found = matching(columns, |name| name == asked);
    let loose = key(asked);
    if found.is_empty() && !loose.is_empty() {
        found = matching(columns, |name| key(name) == loose);
    }
    let position = asked.parse::<usize>().ok().filter(|position| (1..=columns.len()).contains(position));
    let named = only(columns, &found, format!("several columns are named {}", quote(asked)), flag)?;
    Ok(named.or(position.map(|position| position - 1)))
}

pub(super) fn required(columns: &[String], name: &str, flag: &'static str) -> Result<usize, Error> {
    asked(columns, name, flag)?
        .ok_or_else(|| Error::choice(format!("there is no column {}", quote(name)), flag, columns))
}

pub(super) fn text_column(columns: &[String], asked: Option<&str>) -> Result<usize, Error> {
    match asked {
        Some(name) => required(columns, name, "text"),
        None => usual(columns, TEXT, "comments", "text")?.ok_or_else(|| {
            let problem = "no column is named \"text\", \"comment\" or the like (is the header row missing?)";
            Error::choice(problem, "text", columns)
        }),
    }
}
