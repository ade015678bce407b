//! Files with a row for each tagger of each comment, such as Expertiza's `Tags.csv`.

use rustc_hash::FxHashMap;

use super::error::quote;
use super::labels::{self, Value};
use super::names::{self, Names};
use super::{Error, Role, Skip, Table, Zero};

pub(super) const DEPLOYMENT: Names = &[&["tagpromptdeploymentid", "deploymentid", "deployment"]];

/// Who said what about which comment. An export does not identify its comments, so equal texts are one comment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tags {
    pub labels: Vec<String>,
    pub taggers: Vec<String>,
    pub texts: Vec<String>,
    /// At most one for each label, text and tagger, and sorted in that order.
    pub ratings: Vec<Rating>,
}

/// One answer. The numbers are indexes into the lists of [`Tags`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rating {
    pub label: usize,
    pub text: usize,
    pub tagger: usize,
    pub yes: bool,
}

impl Tags {
    /// Whether the table is Expertiza's tag export.
    pub fn is_export(table: &Table) -> bool {
        table.columns().iter().any(|name| names::is_among(&names::key(name), DEPLOYMENT))
            && table.columns().iter().any(|name| names::key(name) == "value")
    }

    /// Reads the rest of a tag export, or of any table with a tagger column and label columns. Where the options give
    /// no deployment a label, each goes by the like of `deployment 7`. `labels`, unless empty, picks the labels to read.
    pub fn read(table: &mut Table, labels: &[String]) -> Result<Self, Error> {
        let tagger = Role::Tagger.find(table)?.ok_or_else(|| {
            Error::choice("no column says who tagged each comment, as in a tag export", "tagger", table.columns())
        })?;
        let mut tags = Builder::default();
        if Self::is_export(table) {
            tags.read_export(table, tagger, labels)?;
        } else {
            tags.read_columns(table, tagger, labels)?;
        }
        let Builder { labels, taggers, texts, ratings, .. } = tags;
        Ok(Self { labels: labels.into_list(), taggers: taggers.into_list(), texts, ratings })
    }

    /// As [`Self::read`], for a model, whose labels need real names.
    pub(super) fn read_named(table: &mut Table, labels: &[String]) -> Result<Self, Error> {
        if !table.options().deployments.is_empty() {
            return Self::read(table, labels);
        }
        let found = Self::read(table, &[])?.labels;
        let numbers: Vec<_> = found.iter().map(|label| label.trim_start_matches(UNNAMED)).collect();
        let Some(first) = numbers.first() else { return Ok(Self::default()) };
        let problem = format!("a tag export does not name its labels, so each needs the like of {first}=problem");
        Err(Error::choice(problem, "deployment", numbers))
    }
}

const UNNAMED: &str = "deployment ";

/// Numbers names in the order in which they first come.
#[derive(Default)]
struct Index(FxHashMap<String, usize>);

impl Index {
    fn of(&mut self, name: &str) -> usize {
        let next = self.0.len();
        self.0.get(name).copied().unwrap_or_else(|| *self.0.entry(name.to_owned()).or_insert(next))
    }

    fn into_list(self) -> Vec<String> {
        let mut names: Vec<_> = self.0.into_iter().collect();
        names.sort_unstable_by_key(|&(_, index)| index);
        names.into_iter().map(|(name, _)| name).collect()
    }
}

#[derive(Default)]
struct Builder {
    labels: Index,
    taggers: Index,
    /// By their words alone: one comment can come as HTML and as text, or with other white space.
    wordings: Index,
    texts: Vec<String>,
    ratings: Vec<Rating>,
}

impl Builder {
    fn read_export(&mut self, table: &mut Table, tagger: usize, asked: &[String]) -> Result<(), Error> {
        let deployment = names::usual(table.columns(), DEPLOYMENT, "deployment", "deployment")?;
        let (deployment, value) = (deployment.expect("an export has one"), table.column("value", "label")?);
        let named = table.options().deployments.clone();
        let is_asked = |label: &String| asked.is_empty() || asked.contains(label);
        for (_, label) in named.iter().filter(|(_, label)| is_asked(label)) {
            self.labels.of(label);
        }
        let mut seen = Index::default();
        while let Some(row) = table.next().transpose()? {
            let number = identifier(row.cell(deployment));
            seen.of(number);
            let label = match named.iter().find(|(named, _)| named == number) {
                Some((_, label)) => Some(label.clone()),
                None => named.is_empty().then(|| format!("{UNNAMED}{number}")),
            };
            let Some(label) = label.filter(|label| named.is_empty() || is_asked(label)) else {
                table.counts.set_aside(Skip::OtherDeployment, 1);
                continue;
            };
            let yes = match labels::value(&row, value, "value")? {
                Value::Yes => true,
                Value::No | Value::MinusOne => false,
                Value::Zero if table.options().zero == Some(Zero::No) => false,
                Value::Zero | Value::Missing => {
                    table.counts.set_aside(Skip::Unanswered, 1);
                    continue;
                }
            };
            let label = self.labels.of(&label);
            if !self.add(&row, tagger, label, yes)? {
                table.counts.set_aside(Skip::NoComment, 1);
            }
        }
        if let Some((absent, _)) = named.iter().find(|(number, _)| !seen.0.is_empty() && !seen.0.contains_key(number)) {
            let problem = format!("no row is of deployment {}", quote(absent));
            return Err(Error::choice(problem, "deployment", seen.into_list()));
        }
        let (repeated, contradicted) = self.keep_one_rating_each();
        table.counts.set_aside(Skip::RepeatedTag, repeated);
        table.counts.set_aside(Skip::ContradictedTag, contradicted);
        Ok(())
    }

    fn read_columns(&mut self, table: &mut Table, tagger: usize, asked: &[String]) -> Result<(), Error> {
        let (rows, without_text): (Vec<_>, Vec<_>) =
            table.by_ref().collect::<Result<Vec<_>, _>>()?.into_iter().partition(|row| !row.text().is_empty());
        table.counts.set_aside(Skip::NoComment, without_text.len() as u64);
        for (name, column) in labels::columns(table, &rows, asked)? {
            let label = self.labels.of(&name);
            for (row, yes) in rows.iter().zip(labels::read(table, &rows, column)?) {
                if let Some(yes) = yes {
                    self.add(row, tagger, label, yes)?;
                }
            }
        }
        // A row holds several labels here, so one that repeats a rating is not thereby a skipped row.
        self.keep_one_rating_each();
        Ok(())
    }

    /// False if the row has no comment to rate.
    fn add(&mut self, row: &super::Row, tagger: usize, label: usize, yes: bool) -> Result<bool, Error> {
        let (text, tagger) = (row.text(), identifier(row.cell(tagger)));
        if tagger.is_empty() {
            return Err(row.error("it does not say who the tagger is"));
        }
        if text.is_empty() {
            return Ok(false);
        }
        let index = self.wordings.of(&text.split_whitespace().collect::<Vec<_>>().join(" "));
        if index == self.texts.len() {
            self.texts.push(text.into_owned());
        }
        self.ratings.push(Rating { label, text: index, tagger: self.taggers.of(tagger), yes });
        Ok(true)
    }

    /// A tagger who got "Yes." ten times has one vote on it, or none if they tagged it both ways. Gives the numbers of
    /// ratings dropped for each of those reasons.
    fn keep_one_rating_each(&mut self) -> (u64, u64) {
        let mut all = std::mem::take(&mut self.ratings);
        all.sort_unstable();
        let (mut repeated, mut contradicted) = (0, 0);
        for own in all.chunk_by(|a, b| (a.label, a.text, a.tagger) == (b.label, b.text, b.tagger)) {
            if own.first() == own.last() {
                self.ratings.push(own[0]);
                repeated += own.len() as u64 - 1;
            } else {
                contradicted += own.len() as u64;
            }
        }
        (repeated, contradicted)
    }
}

/// pandas writes a column of whole numbers as `7.0` when one is missing.
fn identifier(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_suffix(".0").filter(|whole| whole.parse::<u64>().is_ok()).unwrap_or(cell)
}
