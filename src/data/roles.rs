//! The optional columns that say who wrote a comment, about what, and with which score.

use std::borrow::Cow;

use serde::Deserialize;

use super::error::quote;
use super::names::{self, Names};
use super::{Error, Row, Table, labels};

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Reviewer,
    Reviewee,
    Question,
    Round,
    Score,
    MaxScore,
    /// Who tagged the comment, in a file with a row for each tagger.
    Tagger,
}

impl Role {
    pub const ALL: [Self; 7] =
        [Self::Reviewer, Self::Reviewee, Self::Question, Self::Round, Self::Score, Self::MaxScore, Self::Tagger];

    /// The command's flag for this role.
    pub fn flag(self) -> &'static str {
        match self {
            Self::Reviewer => "reviewer",
            Self::Reviewee => "reviewee",
            Self::Question => "question",
            Self::Round => "round",
            Self::Score => "score",
            Self::MaxScore => "max-score",
            Self::Tagger => "tagger",
        }
    }

    /// Names that a person can read come before identifiers.
    pub(super) fn names(self) -> Names {
        match self {
            Self::Reviewer => &[
                &["reviewer", "reviewername", "assessor", "assessorname", "reviewedby"],
                &["reviewerid", "assessorid", "revieweremail", "grader", "evaluator", "commenter"],
            ],
            Self::Reviewee => &[
                &["reviewee", "revieweename", "revieweeteamstudentname", "recipient"],
                &["revieweeid", "teamidauthorid"],
                &["author", "authorname", "team", "teamname"],
                &["authorid", "teamid", "submission", "submissionid"],
            ],
            Self::Question => &[
                &["question", "questioncriterion", "questiontext", "criterion", "criteria", "rubricitem", "aspect"],
                &["questionid", "criterionid", "prompt"],
            ],
            Self::Round => &[&["round", "reviewround"], &["workshop", "assignment"]],
            Self::Score => &[&["score"], &["rating", "grade", "points", "mark", "stars"]],
            Self::MaxScore => &[
                &["maxscore", "maximumscore", "scoremax", "maxgrade", "maxpoints", "pointspossible"],
                &["max", "maximum", "outof"],
            ],
            Self::Tagger => &[&["tagger", "taggerid", "rater", "raterid", "annotator", "coder"], &["userid", "user"]],
        }
    }

    pub(super) fn find(self, table: &Table) -> Result<Option<usize>, Error> {
        match table.options().roles.get(&self) {
            Some(name) => table.column(name, self.flag()).map(Some),
            None => names::usual(table.columns(), self.names(), &self.flag().replace('-', " "), self.flag()),
        }
    }
}

/// Where one table keeps each role of a review. Every getter gives None for an empty cell or a missing column.
#[derive(Clone, Debug)]
pub struct Roles {
    columns: [Option<usize>; Role::ALL.len()],
    has_sections: bool,
    /// A maximum that the user gave as a number, since most exports leave it out.
    max_score: Option<f64>,
}

impl Roles {
    pub(super) fn find(table: &Table) -> Result<Self, Error> {
        let asked = table.options().roles.get(&Role::MaxScore);
        let max_score = asked.and_then(|max| max.parse().ok()).filter(|max: &f64| max.is_finite());
        let mut columns = [None; Role::ALL.len()];
        for role in Role::ALL {
            if role != Role::Tagger && !(role == Role::MaxScore && max_score.is_some()) {
                columns[role as usize] = role.find(table)?;
            }
        }
        Ok(Self { columns, has_sections: table.has_sections(), max_score })
    }

    pub fn column(&self, role: Role) -> Option<usize> {
        self.columns[role as usize]
    }

    /// Whether rows can have this role, from a column or otherwise.
    pub fn has(&self, role: Role) -> bool {
        self.column(role).is_some()
            || (role == Role::Round && self.has_sections)
            || (role == Role::MaxScore && self.max_score.is_some())
    }

    fn cell<'r>(&self, role: Role, row: &'r Row) -> Option<&'r str> {
        Some(row.cell(self.column(role)?).trim()).filter(|cell| !cell.is_empty())
    }

    pub fn reviewer<'r>(&self, row: &'r Row) -> Option<&'r str> {
        self.cell(Role::Reviewer, row)
    }

    pub fn reviewee<'r>(&self, row: &'r Row) -> Option<&'r str> {
        self.cell(Role::Reviewee, row)
    }

    /// As plain text: rubrics are written in the same editors as comments.
    pub fn question<'r>(&self, row: &'r Row) -> Option<Cow<'r, str>> {
        Some(row.plain(self.column(Role::Question)?)).filter(|question| !question.is_empty())
    }

    pub fn round<'r>(&self, row: &'r Row) -> Option<&'r str> {
        self.cell(Role::Round, row).or(row.section())
    }

    /// The 3 of `3` or of `3/5`.
    pub fn score(&self, row: &Row) -> Result<Option<f64>, Error> {
        let cell = self.cell(Role::Score, row).unwrap_or_default();
        number(row, fraction(cell).map_or(cell, |(score, _)| score))
    }

    /// The user's number, else the column's, else the 5 of a score written `3/5`.
    pub fn max_score(&self, row: &Row) -> Result<Option<f64>, Error> {
        if self.max_score.is_some() {
            return Ok(self.max_score);
        }
        let below_the_line = || Some(fraction(self.cell(Role::Score, row)?)?.1);
        number(row, self.cell(Role::MaxScore, row).or_else(below_the_line).unwrap_or_default())
    }
}

fn fraction(cell: &str) -> Option<(&str, &str)> {
    cell.split_once('/').filter(|_| !labels::is_missing(cell))
}

pub(super) fn number(row: &Row, cell: &str) -> Result<Option<f64>, Error> {
    let cell = cell.trim();
    if labels::is_missing(cell) {
        return Ok(None);
    }
    let parsed = match cell.split_once(',') {
        Some((_, decimals)) if decimals.len() == 3 => {
            let cause = "could have a decimal comma or a thousands separator; write it with a point or with neither";
            return Err(row.error(format!("{} {cause}", quote(cell))));
        }
        Some(_) => cell.replacen(',', ".", 1).parse::<f64>(),
        None => cell.parse(),
    };
    match parsed {
        Ok(number) if number.is_finite() => Ok(Some(number)),
        _ => Err(row.error(format!("{} is not a number; correct it or leave the cell empty", quote(cell)))),
    }
}
