//! The two kinds of chart, as inline SVG. Each says its figures in words too, for a screen reader.

use maud::{Markup, html};

use super::words::{number, percent, range};
use crate::report::stats::Interval;

const WIDTH: f64 = 480.0;

pub struct Bar<'a> {
    pub name: String,
    pub tone: &'a str,
    pub share: Interval,
    /// Whether the share's interval is known.
    pub has_interval: bool,
}

fn figure(title: &str, note: &str, height: f64, description: &[String], drawing: Markup) -> Markup {
    html! {
        figure {
            figcaption { strong { (title) } span { (note) } }
            svg viewBox={ "0 0 " (WIDTH) " " (height) } role="img" aria-label=(description.join("; ")) { (drawing) }
        }
    }
}

fn shortened(name: &str) -> String {
    const LETTERS: usize = 17;
    if name.chars().count() <= LETTERS {
        name.to_owned()
    } else {
        name.chars().take(LETTERS - 1).chain(['…']).collect()
    }
}

/// Shares from 0 to 100%, each with a line for its interval.
pub fn bars(title: &str, note: &str, bars: &[Bar]) -> Markup {
    const LEFT: f64 = 128.0;
    let step = (168.0 / bars.len() as f64).clamp(24.0, 42.0).round();
    let x = |share: f64| (LEFT + share * (WIDTH - LEFT - 56.0)).round();
    let bottom = step * bars.len() as f64;
    let describe = |bar: &Bar| {
        let interval = if bar.has_interval { format!(" ({})", range(bar.share)) } else { String::new() };
        format!("{}: {}{interval}", bar.name, percent(bar.share.value))
    };
    let drawing = html! {
        @for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
            path.grid d={ "M" (x(share)) " 0V" (bottom) } {}
            text.tick x=(x(share)) y=(bottom + 16.0) { (percent(share)) }
        }
        @for (at, bar) in bars.iter().enumerate() {
            @let y = step * (at as f64 + 0.5);
            @let (low, high) = (x(bar.share.low), x(bar.share.high));
            g class=(bar.tone) {
                text.name x=(LEFT - 10.0) y=(y + 4.5) { (shortened(&bar.name)) }
                rect x=(LEFT) y=(y - 9.0) width=(x(bar.share.value) - LEFT) height="18" rx="2" {}
                @if bar.has_interval {
                    path.whisker d={ "M" (low) " " (y - 4.0) "v8m0-4H" (high) "m0-4v8" } {}
                }
                text.value x=(high + 8.0) y=(y + 4.5) { (percent(bar.share.value)) }
            }
        }
    };
    figure(title, note, bottom + 22.0, &bars.iter().map(describe).collect::<Vec<_>>(), drawing)
}

/// A count for each named bin.
pub fn columns(title: &str, note: &str, tone: &str, bins: &[(String, usize)]) -> Markup {
    const BASE: f64 = 168.0;
    let step = WIDTH / bins.len() as f64;
    let half = (step * 0.42).round();
    let tallest = bins.iter().map(|(_, count)| *count).max().unwrap_or(0).max(1) as f64;
    let drawing = html! {
        g class=(tone) {
            @for (at, (name, count)) in bins.iter().enumerate() {
                @let middle = (step * (at as f64 + 0.5)).round();
                @let height = (*count as f64 / tallest * (BASE - 22.0)).ceil();
                rect x=(middle - half) y=(BASE - height) width=(2.0 * half) height=(height) rx="2" {}
                text.value.middle x=(middle) y=(BASE - height - 6.0) { (number(*count)) }
                text.tick x=(middle) y=(BASE + 16.0) { (name) }
            }
        }
        path.grid d={ "M0 " (BASE) "H" (WIDTH) } {}
    };
    let description: Vec<_> = bins.iter().map(|(name, count)| format!("{name}: {}", number(*count))).collect();
    figure(title, note, BASE + 22.0, &description, drawing)
}
