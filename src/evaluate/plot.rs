//! Plots as SVG files that stand alone.

use maud::{Markup, html};

use super::Evaluation;

pub(crate) const INK: &str = "#1f2733";
pub(crate) const GRID: &str = "#dde2ea";
pub(crate) const ACCENT: &str = "#1a56b0";

/// It brings its own white ground, so that it reads on any page.
pub(crate) fn canvas(title: &str, width: f64, height: f64, drawing: Markup) -> String {
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (width) " " (height) } role="img" {
            title { (title) }
            path d={ "M0 0H" (width) "V" (height) "H0z" } fill="#fff" {}
            g fill=(INK) font-family="system-ui, sans-serif" font-size="13" { (drawing) }
        }
    };
    svg.into_string()
}

/// For each label, how often comments were tagged yes against the probability that they were given.
pub fn reliability(evaluations: &[Evaluation]) -> String {
    const SIDE: f64 = 240.0;
    const CELL: f64 = 330.0;
    let (x, y) = (|share: f64| (SIDE * share).round(), |share: f64| (SIDE * (1.0 - share)).round());
    let drawing = html! {
        @for (at, evaluation) in evaluations.iter().enumerate() {
            g transform={ "translate(" (66.0 + CELL * (at % 2) as f64) " " (36.0 + CELL * (at / 2) as f64) ")" } {
                text y="-14" font-weight="600" { (evaluation.label.replace(char::is_control, " ")) }
                @for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
                    path d={ "M" (x(share)) " 0V" (SIDE) "M0 " (y(share)) "H" (SIDE) } stroke=(GRID) {}
                    text x=(x(share)) y=(SIDE + 18.0) text-anchor="middle" { (share) }
                    text x="-8" y=(y(share) + 4.0) text-anchor="end" { (share) }
                }
                text x=(SIDE / 2.0) y=(SIDE + 38.0) text-anchor="middle" { "Probability given" }
                text transform={ "translate(-46 " (SIDE / 2.0) ") rotate(-90)" } text-anchor="middle" { "Share tagged yes" }
                path d={ "M0 " (SIDE) "L" (SIDE) " 0" } stroke=(INK) stroke-dasharray="4 4" {}
                @for bin in &evaluation.reliability {
                    @let radius = 2.0 + 12.0 * (bin.rows as f64 / evaluation.all.rows as f64).sqrt();
                    circle cx=(x(bin.probability)) cy=(y(bin.tagged_yes)) r=(format!("{radius:.1}")) fill=(ACCENT) fill-opacity="0.75" {
                        title { (bin.rows) " comments" }
                    }
                }
            }
        }
    };
    let (columns, rows) = (evaluations.len().min(2), evaluations.len().div_ceil(2));
    canvas("Reliability: honest probabilities lie on the diagonal", CELL * columns as f64, CELL * rows as f64, drawing)
}
