//! The tables by reviewer, question, reviewee and round.

use maud::{Markup, html};

use super::needs;
use super::words::{counted, doing, heading, number, percent, points, points_range, range, tone};
use crate::report::builder::Report;
use crate::report::names::Facet;
use crate::report::stats::Interval;
use crate::report::tally::Tally;

/// Rows on show at first. The others wait in a hidden body, which costs the browser no layout.
const PAGE: usize = 50;

/// A heading, and the cell for each id and its tally.
type Column<'a> = (String, Box<dyn Fn(usize, &Tally) -> Markup + 'a>);

pub fn section(report: &Report, facet: Facet) -> Result<Markup, Markup> {
    let does = doing(&report.model.labels[report.model.focus()]);
    let (noun, holds, about) = match facet {
        Facet::Reviewer => ("reviewer", "names the reviewer", "What each reviewer wrote.".to_owned()),
        Facet::Reviewee => {
            ("reviewee", "names whose work was reviewed", "What each author or team received.".to_owned())
        }
        Facet::Question => {
            ("question", "gives the rubric question", format!("Which questions draw comments that {does}."))
        }
        Facet::Round | Facet::Group => ("round", "gives the round", "How reviewing changed between rounds.".to_owned()),
    };
    if !report.class.has(facet) {
        return Err(needs(holds, noun));
    }
    let (names, tallies, columns) = (report.class.names(facet), report.tallies(facet), columns(report, facet));
    // A rubric has an order of its own.
    let ids = if facet == Facet::Question { (0..tallies.len()).collect() } else { names.sorted() };
    let (first, rest) = ids.split_at(PAGE.min(ids.len()));
    let rows = |ids: &[usize]| {
        html! {
            @for &id in ids {
                tr data-id=(id) {
                    th scope="row" { bdi { (names.list[id]) } }
                    @for (_, cell) in &columns { (cell(id, &tallies[id])) }
                }
            }
        }
    };
    let unplaced = report.total.boxes - tallies.iter().map(|tally| tally.boxes).sum::<usize>();
    Ok(html! {
        p.about {
            (about)
            " Under each share is its 95% interval: a wide one means that there are too few comments to tell."
            @if facet == Facet::Reviewer && report.class.has(Facet::Reviewee) {
                " “Against peers” is how much more or less often a reviewer’s comments " (does) " than those of others "
                "who reviewed the same work, in percentage points."
            } @else if facet == Facet::Reviewer {
                " A fair comparison of reviewers needs to know whose work each reviewed, and this file does not say."
            }
            @if unplaced > 0 { " The table leaves out " (counted(unplaced, "row")) " with no " (noun) "." }
            span.scripted { " Choose a heading to sort, or a " (noun) " to read the comments." }
        }
        div.scroll tabindex="0" role="region" aria-label={ "Table by " (noun) } {
            table data-facet=(facet as usize) data-noun=(noun) data-page=(PAGE) {
                thead { tr {
                    th scope="col" { (heading(noun)) }
                    @for (title, _) in &columns { th scope="col" { (title) } }
                } }
                tbody { (rows(first)) }
                @if !rest.is_empty() { tbody hidden { (rows(rest)) } }
            }
        }
    })
}

fn columns(report: &Report, facet: Facet) -> Vec<Column<'_>> {
    let Report { model, total, .. } = report;
    let mut columns: Vec<Column> = Vec::new();
    let mut add = |title: &str, cell| columns.push((title.to_owned(), cell));
    if let Some(reviews) = report.review_counts(facet) {
        add("Reviews", Box::new(move |id, _| count(reviews[id])));
    }
    add("Comments", Box::new(|_, tally| count(tally.written)));
    add("Mean words", Box::new(|_, tally| mean(tally.mean_words(), 0)));
    let (focus, harsh) = (model.focus(), model.label("harsh"));
    let label = &model.labels[focus];
    add(&heading(label), Box::new(move |_, tally| share(tally.share(focus), Some(tone(label)))));
    if facet == Facet::Reviewer && report.class.has(Facet::Reviewee) {
        let standings = report.standings();
        add("Against peers", Box::new(move |id, _| difference(standings[id].gap())));
    }
    for (at, label) in model.labels.iter().enumerate().filter(|&(at, _)| at != focus) {
        // Harsh comments are few, and each one matters.
        let cell = move |_, tally: &Tally| {
            if Some(at) == harsh { flag(tally.labels[at]) } else { share(tally.share(at), None) }
        };
        add(&heading(label), Box::new(cell));
    }
    add("Copied", Box::new(|_, tally| flag(tally.copied)));
    if total.scored > 0 {
        add("Low score, no problem", Box::new(|_, tally| flag(tally.unexplained)));
        add("Mean score", Box::new(|_, tally| mean(tally.mean_score(), 1)));
    }
    if total.unread() > 0 {
        add("Unreadable", Box::new(|_, tally| flag(tally.unread())));
    }
    columns
}

/// `data-v` is what the script sorts by. A cell without one sorts last.
fn absent() -> Markup {
    html! { td.none { "–" } }
}

pub fn count(value: usize) -> Markup {
    html! { td data-v=(value) { (number(value)) } }
}

fn flag(value: usize) -> Markup {
    html! { td.none[value == 0].flag[value > 0] data-v=(value) { (number(value)) } }
}

fn mean(value: Option<f64>, decimals: usize) -> Markup {
    value.map_or_else(absent, |value| html! { td data-v=(format!("{value:.3}")) { (format!("{value:.decimals$}")) } })
}

/// With a tone, the interval is drawn too.
pub fn share(share: Option<Interval>, tone: Option<&str>) -> Markup {
    let Some(share) = share else { return absent() };
    let [low, value, high] = [share.low, share.value, share.high].map(|share| (share * 100.0).round());
    html! {
        td data-v=(format!("{:.4}", share.value)) {
            @if let Some(tone) = tone {
                i class={ "span " (tone) } style={ "--l:" (low) "%;--v:" (value) "%;--h:" (high) "%" } {}
            }
            (percent(share.value)) " " small { (range(share)) }
        }
    }
}

pub fn difference(difference: Option<Interval>) -> Markup {
    let Some(difference) = difference else { return absent() };
    let side = if difference.value > 0.0 { "more" } else { "fewer" };
    html! {
        td data-v=(format!("{:.4}", difference.value)) {
            @if difference.excludes_zero() { b class=(side) { (side) } " " }
            (points(difference.value)) " " small { (points_range(difference)) }
        }
    }
}
