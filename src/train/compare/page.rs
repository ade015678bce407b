//! The experiment's results as a box plot and a page.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::FoldResult;
use crate::data::Examples;
use crate::evaluate::plot::{ACCENT, GRID, INK, canvas};
use crate::evaluate::{StrongestTerms, quantile};

/// One method's folds.
struct Summary<'a> {
    method: &'a str,
    results: &'a [FoldResult],
    /// In percent, lowest first.
    scores: Vec<f64>,
}

impl<'a> Summary<'a> {
    /// Each method's results must stand together. The best median comes first.
    fn all(results: &'a [FoldResult]) -> Vec<Self> {
        let summary = |results: &'a [FoldResult]| Self {
            method: &results[0].method,
            results,
            scores: sorted(results, |result| 100.0 * result.f1),
        };
        let mut summaries: Vec<_> = results.chunk_by(|a, b| a.method == b.method).map(summary).collect();
        summaries.sort_by(|a, b| b.quartile(2).total_cmp(&a.quartile(2)));
        summaries
    }

    fn quartile(&self, which: u8) -> f64 {
        quantile(&self.scores, f64::from(which) / 4.0)
    }

    fn median(&self, of: fn(&FoldResult) -> f64) -> f64 {
        quantile(&sorted(self.results, of), 0.5)
    }

    fn deviation(&self) -> f64 {
        let count = self.scores.len() as f64;
        let mean = self.scores.iter().sum::<f64>() / count;
        (self.scores.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / (count - 1.0).max(1.0)).sqrt()
    }
}

fn sorted(results: &[FoldResult], of: fn(&FoldResult) -> f64) -> Vec<f64> {
    let mut values: Vec<_> = results.iter().map(of).collect();
    values.sort_by(f64::total_cmp);
    values
}

/// A table for a terminal.
pub fn medians(results: &[FoldResult]) -> String {
    let line = |summary: &Summary| {
        let [low, median, high] = [1, 2, 3].map(|which| summary.quartile(which));
        format!("{:24}{:>6}{median:>11.1}   {low:.1} to {high:.1}\n", summary.method, summary.results.len())
    };
    format!("{:24}{:>6}{:>11}   quartiles\n", "", "folds", "median F1")
        + &Summary::all(results).iter().map(line).collect::<String>()
}

/// An SVG of F1 by fold. Whiskers reach the furthest fold within 1.5 boxes, and dots are the folds beyond.
pub fn box_plot(results: &[FoldResult]) -> String {
    const LEFT: f64 = 190.0;
    const SPAN: f64 = 480.0;
    const STEP: f64 = 26.0;
    let (summaries, scores) = (Summary::all(results), sorted(results, |result| 100.0 * result.f1));
    let (lowest, highest) = (quantile(&scores, 0.0), quantile(&scores, 1.0));
    let tick = [1.0, 2.0, 5.0].into_iter().find(|tick| (highest - lowest) / tick < 10.0).unwrap_or(10.0);
    let (first, last) = ((lowest / tick).floor(), (highest / tick).ceil().max((lowest / tick).floor() + 1.0));
    let x = |score: f64| (LEFT + SPAN * (score / tick - first) / (last - first)).round();
    let bottom = STEP * (summaries.len() as f64 + 0.7);

    let drawing = html! {
        @for score in (first as i32..=last as i32).map(|at| f64::from(at) * tick) {
            path d={ "M" (x(score)) " 12V" (bottom) } stroke=(GRID) {}
            text x=(x(score)) y=(bottom + 16.0) text-anchor="middle" { (score) }
        }
        text x=(LEFT + SPAN / 2.0) y=(bottom + 36.0) text-anchor="middle" { "F1 on each fold, percent" }
        @for (at, summary) in summaries.iter().enumerate() {
            @let (y, [low, median, high]) = (STEP * (at as f64 + 1.0), [1, 2, 3].map(|which| summary.quartile(which)));
            @let fence = low - 1.5 * (high - low)..=high + 1.5 * (high - low);
            @let (near, far): (Vec<f64>, Vec<f64>) = summary.scores.iter().partition(|score| fence.contains(score));
            text x=(LEFT - 12.0) y=(y + 4.0) text-anchor="end" { (summary.method) }
            path d={ "M" (x(quantile(&near, 0.0))) " " (y - 4.0) "v8m0-4H" (x(quantile(&near, 1.0))) "m0-4v8" } stroke=(INK) {}
            path d={ "M" (x(low)) " " (y - 8.0) "H" (x(high)) "v16H" (x(low)) "z" } fill="#cfe0f7" stroke=(ACCENT) {}
            path d={ "M" (x(median)) " " (y - 8.0) "v16" } stroke=(ACCENT) stroke-width="3" {}
            @for score in far { circle cx=(x(score)) cy=(y) r="2.5" {} }
            text x=(LEFT + SPAN + 44.0) y=(y + 4.0) text-anchor="end" font-weight="600" { (format!("{median:.1}")) }
        }
    };
    canvas("Box plots of F1 on each fold, with each method's median", LEFT + SPAN + 60.0, bottom + 48.0, drawing)
}

/// One self-contained HTML page. `terms` are the linear methods' names and strongest terms.
pub fn page(examples: &Examples, results: &[FoldResult], terms: &[(&str, StrongestTerms)]) -> String {
    let label = examples.labels.first().map_or("", String::as_str);
    let yes =
        examples.rows.iter().filter(|row| row.tags.iter().flatten().any(|votes| votes.label == Some(true))).count();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Classifiers compared: " (label) }
                style { (PreEscaped(include_str!("../../report/html/report.css"))) "svg { max-width: 50rem; border-radius: 10px } figure tr > :nth-child(odd) { text-align: left }" }
            }
            body { main {
                h1 { "Classifiers compared" }
                p.subtitle { "Label " bdi { (label) } " · " (examples.rows.len()) " comments, " (yes) " tagged yes" }
                (PreEscaped(box_plot(results)))
                p.about {
                    "Methods with the same number of folds had the same stratified folds. Folds share most of their training "
                    "comments, so their scores are not independent, and a gap smaller than the spread may be chance."
                }
                h2 { "Medians over the folds" }
                (table(results))
                @if !terms.is_empty() {
                    h2 { "Strongest terms" }
                    p.about { "The largest weights of each sign, from each linear method fitted to all the comments." }
                    div.charts { @for (method, terms) in terms { (term_table(method, terms)) } }
                }
            } }
        }
    };
    page.into_string()
}

fn table(results: &[FoldResult]) -> Markup {
    let headings = [
        "Method",
        "Folds",
        "F1",
        "Quartiles",
        "Standard deviation",
        "Accuracy",
        "Size, kB",
        "Training, s",
        "Comments a second",
    ];
    html! {
        div.scroll tabindex="0" role="region" aria-label="Medians" { table {
            thead { tr { @for heading in headings { th scope="col" { (heading) } } } }
            tbody { @for summary in Summary::all(results) { tr {
                th scope="row" { (summary.method) }
                td { (summary.results.len()) }
                td { strong { (format!("{:.1}", summary.quartile(2))) } }
                td { (format!("{:.1} to {:.1}", summary.quartile(1), summary.quartile(3))) }
                td { (format!("{:.1}", summary.deviation())) }
                td { (format!("{:.1}", summary.median(|result| 100.0 * result.accuracy))) }
                td { (format!("{:.0}", summary.median(|result| result.model_bytes as f64 / 1000.0))) }
                td { (format!("{:.2}", summary.median(|result| result.train_seconds))) }
                td { (format!("{:.0}", summary.median(|result| result.comments_per_second))) }
            } } }
        } }
    }
}

fn term_table(method: &str, terms: &StrongestTerms) -> Markup {
    let cells = |term: Option<&(String, f32)>| {
        html! {
            td { @if let Some((term, _)) = term { bdi { (term) } } }
            td { @if let Some((_, weight)) = term { (format!("{weight:+.2}")) } }
        }
    };
    html! {
        figure {
            figcaption { strong { (method) } }
            table {
                thead { tr { @for heading in ["For", "Weight", "Against", "Weight"] { th scope="col" { (heading) } } } }
                tbody { @for at in 0..terms.positive.len().max(terms.negative.len()) {
                    tr { (cells(terms.positive.get(at))) (cells(terms.negative.get(at))) }
                } }
            }
        }
    }
}
