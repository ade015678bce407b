//! The sections that list comments, and the data from which `report.js` draws them.

use maud::{Markup, PreEscaped, html};
use serde::Serialize;

use super::needs;
use super::words::{counted, heading, number, tone};
use crate::analysis::{Content, Verdict};
use crate::report::builder::Report;
use crate::report::judge::{Comment, SHARED_WORDS};
use crate::report::names::Facet;

/// Comments in one block of data. The script parses a block at a time, so that a large report stays responsive.
const BLOCK: usize = 5000;

/// What a comment can be listed under besides its labels: a key, a name, and the test, given the focus label.
type Flag = (&'static str, &'static str, fn(&Comment, usize) -> bool);

const FLAGS: [Flag; 7] = [
    ("unexplained", "Low score, no problem", |comment, _| comment.unexplained),
    ("copied", "Copied", |comment, _| comment.copied),
    ("unsure", "Undecided", |comment, focus| comment.is_prose() && comment.finding.verdicts[focus] == Verdict::Unsure),
    ("generic", "Stock phrase", |comment, _| comment.is_judged() && comment.finding.content == Content::Generic),
    ("bare", "Just yes or no", |comment, _| comment.is_judged() && !comment.is_prose()),
    ("unread", "Unreadable", |comment, _| comment.is_written() && !comment.is_judged()),
    ("blank", "Blank", |comment, _| !comment.is_written()),
];

/// The number by which the script knows a flag. Labels have the first ones.
fn kind(report: &Report, key: &str) -> usize {
    report.model.labels.len() + FLAGS.iter().position(|flag| flag.0 == key).expect("the flag is listed")
}

fn no_script() -> Markup {
    html! { noscript { p.about { "To read the comments, open this file in a browser that runs scripts." } } }
}

pub fn unexplained(report: &Report) -> Result<Markup, Markup> {
    let total = &report.total;
    if total.scored == 0 {
        return Err(needs("gives the score beside each comment", "score"));
    }
    Ok(html! {
        p.about {
            @if total.unexplained == 0 {
                "There are none, among " (counted(total.low, "low score")) ". "
            } @else {
                (number(total.unexplained)) " of " (counted(total.low, "low score")) " came with no word on what was "
                "wrong, which leaves the author nothing to fix. "
            }
            "A score is low if it is below the middle of its scale."
            @if report.class.guessed_scale {
                " This file does not give the top of the scale, so each question’s highest score stands in for it. "
                "If that is wrong, set the maximum score (" code { "--max-score" } ")."
            }
        }
        @if total.unexplained > 0 { div data-kind=(kind(report, "unexplained")) { (no_script()) } }
    })
}

pub fn harsh(report: &Report) -> Result<Markup, Markup> {
    let at = report.model.label("harsh").ok_or_else(|| html! { "This needs a model with the label “harsh”." })?;
    let found = report.total.labels[at];
    Ok(html! {
        p.about {
            @if found == 0 {
                "The model found no insulting or dismissive comment, though it can miss one."
            } @else {
                "The model took " (counted(found, "comment")) " to be insulting or dismissive. It misses some and "
                "mistakes others, so read a comment before you act on it."
            }
        }
        @if found > 0 { div data-kind=(at) { (no_script()) } }
    })
}

pub fn copied(report: &Report) -> Markup {
    html! {
        p.about {
            @if report.copies.is_empty() {
                "No text was copied. "
            } @else {
                "The report found " (counted(report.copies.len(), "text")) " repeated, in "
                (counted(report.total.copied, "comment")) ". "
            }
            "A text counts if it has " (SHARED_WORDS) " words or more and appears twice"
            @if report.class.has(Facet::Reviewer) { ", or if it is shorter and one reviewer used it again" }
            ". Case and punctuation are ignored, and short answers such as “Yes, it does” may repeat."
        }
        @if !report.copies.is_empty() { div data-copies { (no_script()) } }
    }
}

pub fn browser(report: &Report) -> Markup {
    html! {
        p.about {
            "The sentences behind each count are marked:"
            @for label in &report.model.labels { " " mark class=(tone(label)) { (heading(label)) } }
        }
        div data-browser { (no_script()) }
    }
}

pub fn data(report: &Report) -> Markup {
    #[derive(Serialize)]
    struct Index<'a> {
        /// Each kind's name and CSS class.
        kinds: Vec<(String, &'a str)>,
        names: [&'a [String]; 4],
        copies: &'a [Vec<usize>],
    }
    let labels = report.model.labels.iter().map(|label| (heading(label), tone(label)));
    let kinds = labels.chain(FLAGS.iter().map(|&(key, name, _)| (name.to_owned(), key))).collect();
    let facets = [Facet::Reviewer, Facet::Reviewee, Facet::Question, Facet::Round];
    let names = facets.map(|facet| report.class.names(facet).list.as_slice());
    html! {
        script type="application/json" data-index { (json(&Index { kinds, names, copies: &report.copies })) }
        @for block in report.comments.chunks(BLOCK) {
            @let records: Vec<_> = block.iter().map(|comment| record(report, comment)).collect();
            script type="application/json" data-block { (json(&records)) }
        }
    }
}

/// `Stored` in `report.js`. An array, since a report can hold a great many.
fn record<'a>(report: &Report, comment: &'a Comment) -> impl Serialize + use<'a> {
    let Comment { entry, finding, labels, .. } = comment;
    let (first_flag, focus) = (report.model.labels.len(), report.model.focus());
    let flags = (0..FLAGS.len()).filter(|&at| FLAGS[at].2(comment, focus)).map(|at| first_flag + at);
    let kinds: Vec<_> = labels.iter().copied().chain(flags).collect();
    let marks = finding.sentences.iter().filter_map(|(span, yeses)| {
        let counted: Vec<_> = yeses.iter().copied().filter(|label| labels.contains(label)).collect();
        (!counted.is_empty()).then_some((span.start, span.end, counted))
    });
    // A maximum that was guessed would read as a fact.
    let max = entry.rating.max.filter(|_| !report.class.guessed_scale).map(|max| format!(" of {max}"));
    let score = entry.rating.score.map(|score| format!("{score}{}", max.unwrap_or_default()));
    (entry.text.as_str(), entry.row, &entry.ids[..4], score, kinds, marks.collect::<Vec<_>>())
}

/// Nothing is escaped inside a script element, and only `<` can end one early. JSON has `<` only within strings.
fn json(value: &impl Serialize) -> Markup {
    PreEscaped(serde_json::to_string(value).expect("the data has no maps").replace('<', "\\u003c"))
}
