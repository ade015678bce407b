//! The files that go with the page.

use super::builder::Report;
use super::judge::Review;
use super::names::Facet;
use super::stats::median;
use crate::coaching::Norms;
use crate::data::defuse;
use crate::error::{Error, ErrorKind, Result};

/// Every cell is defused, since names, labels and comments are all somebody's text.
pub fn spreadsheet(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    // Without the byte-order mark, Excel garbles every accented name.
    let mut writer = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
    for row in rows {
        writer.write_record(row.iter().map(|cell| defuse(cell).into_owned())).expect("the rows are equally wide");
    }
    String::from_utf8(writer.into_inner().expect("memory cannot fail to flush")).expect("the cells are text")
}

impl Report {
    /// A row of counts for each reviewer. It has no grade: counts reward long comments and drawing weak work.
    pub fn reviewers_csv(&self) -> Result<String> {
        self.require_reviewers("a CSV by reviewer")?;
        let (names, focus) = (self.class.names(Facet::Reviewer), &self.model.labels[self.model.focus()]);
        let (tallies, standings) = (self.tallies(Facet::Reviewer), self.standings());
        let reviews = self.review_counts(Facet::Reviewer);

        let mut header = ["reviewer", "reviews", "comments", "blank", "unreadable", "words"].map(String::from).to_vec();
        header.extend(self.model.labels.iter().cloned());
        header.extend(["bare", "stock_phrase", "low_score_no_problem", "copied", "shared_comments"].map(String::from));
        header.extend([format!("shared_{focus}"), format!("shared_{focus}_expected")]);
        let rows = names.sorted().into_iter().map(|id| {
            let (tally, standing) = (&tallies[id], standings[id]);
            let counts = [tally.written, tally.boxes - tally.written, tally.unread(), tally.words]
                .into_iter()
                .chain(tally.labels.iter().copied())
                .chain([tally.bare, tally.generic, tally.unexplained, tally.copied]);
            let mut row = vec![names.list[id].clone()];
            row.push(reviews.as_ref().map(|reviews| reviews[id].to_string()).unwrap_or_default());
            row.extend(counts.map(|count| count.to_string()));
            row.extend([standing.own.size, standing.own.hits].map(|count| count.to_string()));
            row.push(format!("{:.1}", standing.expected));
            row
        });
        Ok(spreadsheet(std::iter::once(header).chain(rows)))
    }

    /// The norms file, with which the widget shows a student the class's typical review.
    pub fn norms_json(&self) -> Result<String> {
        self.require_reviewers("a norms file")?;
        let refuse = |cause| Error::new(ErrorKind::BadInput, format!("a norms file needs {cause}"));
        self.model.label("problem").ok_or_else(|| refuse("a model with the label \"problem\""))?;
        let reviews: Vec<_> = self.reviews.iter().filter(|review| review.written > 0).collect();
        let typical = |count: fn(&Review) -> usize| {
            let shares = reviews.iter().map(|review| count(review) as f64 / review.written as f64).collect();
            let share = median(shares).ok_or_else(|| refuse("at least one review with a comment"))?;
            Ok::<_, Error>((share * 1000.0).round() / 1000.0)
        };
        let comments = reviews.iter().map(|review| review.written).sum();
        let (problems, suggestions) = (typical(|review| review.problems)?, typical(|review| review.suggestions)?);
        let norms = Norms::new(reviews.len(), comments, problems, suggestions);
        Ok(serde_json::to_string(&norms).expect("norms are plain numbers") + "\n")
    }

    fn require_reviewers(&self, what: &str) -> Result<()> {
        let message = || format!("{what} needs a column that names the reviewer; choose it with --reviewer");
        self.class.has(Facet::Reviewer).then_some(()).ok_or_else(|| Error::new(ErrorKind::BadInput, message()))
    }
}
