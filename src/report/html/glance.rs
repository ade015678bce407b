//! The class as a whole: headline figures, what stands out, and charts.

use maud::{Markup, html};

use super::charts::{self, Bar};
use super::words::{counted, doing, number, percent, range, tone};
use crate::analysis::Verdict;
use crate::report::builder::Report;
use crate::report::judge::Comment;
use crate::report::names::Facet;
use crate::report::stats::{Interval, median};

pub fn section(report: &Report) -> Markup {
    let Report { total, model, .. } = report;
    let written = report.comments.iter().filter(|comment| comment.is_written());
    let words = median(written.map(|comment| comment.finding.words as f64).collect());
    html! {
        ul.tiles {
            li {
                strong { (number(total.written)) } " "
                span { @if total.written == 1 { "comment" } @else { "comments" } }
                @if let Some(words) = words { " " small { "median " (counted(words.round() as usize, "word")) } }
            }
            @for (at, label) in model.labels.iter().enumerate() {
                @if let Some(share) = total.share(at) {
                    li class=(tone(label)) {
                        strong { (percent(share.value)) } " " span { (doing(label)) } " "
                        small { (number(total.labels[at])) " of " (number(total.judged)) " · likely " (range(share)) }
                    }
                }
            }
        }
        ul.findings { @for finding in findings(report) { li { (finding) } } }
        div.charts {
            @for chart in [substance(report), reviewers(report), by_length(report), by_score(report)].iter().flatten() {
                (chart)
            }
        }
    }
}

fn findings(report: &Report) -> Vec<Markup> {
    let Report { total, model, .. } = report;
    let (focus, does) = (model.focus(), doing(&model.labels[model.focus()]));
    let link = |id: &str, text: String| html! { a href={ "#" (id) } { (text) } };
    let mut findings = Vec::new();

    let gaps = report.standings().iter().filter_map(|standing| standing.gap()).collect::<Vec<_>>();
    let (more, fewer) = (gaps.iter().filter(|gap| gap.low > 0.0), gaps.iter().filter(|gap| gap.high < 0.0));
    if !gaps.is_empty() {
        findings.push(html! {
            "Against others who reviewed the same work, "
            @match (more.count(), fewer.count()) {
                (0, 0) => { "no " (link("reviewers", "reviewer".to_owned())) " wrote clearly more or fewer" },
                (more, fewer) => {
                    (link("reviewers", counted(more, "reviewer"))) " wrote clearly more and " (number(fewer))
                    " clearly fewer"
                },
            }
            " comments that " (does) "."
        });
    }
    if let Some([(best, most), (worst, least)]) = extreme_questions(report) {
        findings.push(html! {
            "The " (link("questions", "rubric question".to_owned())) " that most often draws comments that " (does)
            " is " q { bdi { (best) } } " (" (percent(most.value)) "). The one that least often does is "
            q { bdi { (worst) } } " (" (percent(least.value)) ")."
        });
    }
    let looks = [
        ("unexplained", total.unexplained, "low score", " with no problem named"),
        ("harsh", model.label("harsh").map_or(0, |at| total.labels[at]), "harsh comment", ""),
        ("copied", total.copied, "copied comment", ""),
    ];
    let looks = looks.into_iter().filter(|(_, count, ..)| *count > 0);
    let looks: Vec<_> = looks.map(|(id, count, noun, rest)| link(id, counted(count, noun) + rest)).collect();
    if !looks.is_empty() {
        findings.push(html! {
            "Worth a look: " @for (at, look) in looks.iter().enumerate() { @if at > 0 { ", " } (look) } "."
        });
    }
    let prose = report.comments.iter().filter(|comment| comment.is_prose());
    let unsure = prose.filter(|comment| comment.finding.verdicts[focus] == Verdict::Unsure).count();
    if unsure > 0 {
        findings.push(html! {
            "The model could not decide about " (counted(unsure, "comment")) ", "
            "so more may " (does) " than are counted."
        });
    }
    if total.unread() > 0 {
        findings.push(html! {
            "The shares leave out " (counted(total.unread(), "comment")) " that did not look like English, which is "
            "all that the model reads."
        });
    }
    if report.class.other_kinds > 0 {
        findings.push(html! {
            "The totals include " (counted(report.class.other_kinds, "row")) " of other kinds than peer review, such "
            "as authors’ feedback. The table of " (link("rounds", "rounds".to_owned())) " keeps the kinds apart."
        });
    }
    findings
}

/// The questions with the highest and the lowest share, if their intervals lie apart.
fn extreme_questions(report: &Report) -> Option<[(&String, Interval); 2]> {
    let names = &report.class.names(Facet::Question).list;
    let tallies = report.tallies(Facet::Question);
    let shares =
        names.iter().zip(&tallies).filter_map(|(name, tally)| Some((name, tally.share(report.model.focus())?)));
    let best = shares.clone().max_by(|a, b| a.1.value.total_cmp(&b.1.value))?;
    let worst = shares.min_by(|a, b| a.1.value.total_cmp(&b.1.value))?;
    (best.1.low > worst.1.high).then_some([best, worst])
}

fn substance(report: &Report) -> Option<Markup> {
    let total = &report.total;
    let mut bins = vec![
        ("Blank".to_owned(), total.boxes - total.written),
        ("Just yes or no".to_owned(), total.bare),
        ("Stock phrase".to_owned(), total.generic),
        ("Specific".to_owned(), total.judged - total.bare - total.generic),
    ];
    bins.extend((total.unread() > 0).then(|| ("Unreadable".to_owned(), total.unread())));
    let note = "Comment boxes. A stock phrase, such as “Great job”, would fit any work.";
    Some(charts::columns("How much the comments say", note, "plain", &bins))
}

fn reviewers(report: &Report) -> Option<Markup> {
    let (focus, label) = (report.model.focus(), &report.model.labels[report.model.focus()]);
    let mut bins = ["0–19%", "20–39%", "40–59%", "60–79%", "80–100%"].map(|name| (name.to_owned(), 0));
    for tally in report.tallies(Facet::Reviewer).iter().filter(|tally| tally.judged > 0) {
        bins[(5 * tally.labels[focus] / tally.judged).min(4)].1 += 1;
    }
    let note = format!("Reviewers, by the share of their comments that {}.", doing(label));
    bins.iter().any(|(_, count)| *count > 0).then(|| charts::columns("How reviewers differ", &note, tone(label), &bins))
}

/// The focus label's share in each bin that has comments.
fn by_bin(report: &Report, title: &str, names: &[String], bin: impl Fn(&Comment) -> Option<usize>) -> Option<Markup> {
    let (focus, label) = (report.model.focus(), &report.model.labels[report.model.focus()]);
    let tallies = report.binned(names.len(), bin);
    let bars = names.iter().zip(&tallies).filter_map(|(name, tally)| {
        Some(Bar { name: name.clone(), tone: tone(label), share: tally.share(focus)?, has_interval: true })
    });
    let bars: Vec<_> = bars.collect();
    let note = format!("Comments that {}. Lines are 95% intervals.", doing(label));
    (!bars.is_empty()).then(|| charts::bars(title, &note, &bars))
}

fn by_length(report: &Report) -> Option<Markup> {
    let names = ["Under 5 words", "5–9 words", "10–19 words", "20–49 words", "50 or more"].map(String::from);
    by_bin(report, "By length of comment", &names, |comment| {
        Some([5, 10, 20, 50].partition_point(|&limit| limit <= comment.finding.words))
    })
}

fn by_score(report: &Report) -> Option<Markup> {
    let names = ["Low score", "Middle score", "High score", "Top score"].map(String::from);
    by_bin(report, "By the score given", &names, |comment| {
        let rating = comment.entry.rating;
        let position = rating.position()?;
        Some(if rating.is_low() { 0 } else { 1 + [0.75, 1.0].partition_point(|&limit| limit <= position) })
    })
}
