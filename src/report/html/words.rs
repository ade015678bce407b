//! Numbers and labels as the page words them.

use crate::report::stats::Interval;

/// `12,345`.
pub fn number(value: usize) -> String {
    if value < 1000 { value.to_string() } else { format!("{},{:03}", number(value / 1000), value % 1000) }
}

/// `1 comment` or `2 comments`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}

/// A share out of 100. A rare thing is not rounded to never, nor a common one to always.
fn hundredths(share: f64) -> String {
    match (share * 100.0).round() {
        0.0 if share > 1e-9 => "<1".to_owned(),
        100.0 if share < 1.0 - 1e-9 => ">99".to_owned(),
        rounded => rounded.to_string(),
    }
}

pub fn percent(share: f64) -> String {
    hundredths(share) + "%"
}

/// `28–59%`.
pub fn range(share: Interval) -> String {
    format!("{}–{}%", (share.low * 100.0).round(), (share.high * 100.0).round().max(1.0))
}

/// A difference of shares in percentage points: `+12`.
pub fn points(difference: f64) -> String {
    match (difference * 100.0).round() as i32 {
        0 => "0".to_owned(),
        points @ 1.. => format!("+{points}"),
        points => format!("−{}", -points),
    }
}

pub fn points_range(difference: Interval) -> String {
    format!("{} to {}", points(difference.low), points(difference.high))
}

/// Completes "comments that ...".
pub fn doing(label: &str) -> String {
    match label {
        "problem" => "name a problem".to_owned(),
        "suggestion" => "suggest a fix".to_owned(),
        "praise" => "praise".to_owned(),
        "harsh" => "are harsh".to_owned(),
        _ => format!("count as “{label}”"),
    }
}

pub fn heading(label: &str) -> String {
    let mut letters = label.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The CSS class that colours a label. A course's own labels share one.
pub fn tone(label: &str) -> &str {
    if ["problem", "suggestion", "praise", "harsh"].contains(&label) { label } else { "other" }
}
