//! The section that `--compare` adds.

use maud::{Markup, html};

use super::charts::{self, Bar};
use super::tables::{count, difference, share};
use super::words::{counted, doing, heading, percent, points, points_range, tone};
use crate::report::builder::Report;
use crate::report::compare::Contrast;
use crate::report::names::Facet;
use crate::report::stats::Interval;

/// Below this many reviewers in a group, even corrected cluster-robust intervals are rough.
const FEW_REVIEWERS: usize = 10;

pub fn section(report: &Report, column: &str) -> Markup {
    let Report { model, class, .. } = report;
    let name = |contrast: &Contrast| &class.names(Facet::Group).list[contrast.group];
    let by_label: Vec<_> = (0..model.labels.len()).map(|label| report.contrasts(label)).collect();
    let (groups, does) = (&by_label[model.focus()], doing(&model.labels[model.focus()]));
    let is_clustered = class.has(Facet::Reviewer);
    let unplaced = report.comments.iter().filter(|comment| comment.id(Facet::Group).is_none()).count();
    html! {
        p.about {
            "By " q { bdi { (column) } } ", each group against " q { bdi { (name(&groups[0])) } } ". "
            @if is_clustered {
                "The 95% intervals are clustered by reviewer: they allow for one person’s comments being alike. "
            } @else {
                strong { "This file names no reviewers, so the intervals cannot be clustered and are too narrow. " }
            }
            @if groups.iter().any(|group| group.reviewers.is_some_and(|count| count < FEW_REVIEWERS)) {
                "With under " (FEW_REVIEWERS) " reviewers in a group they are rough, and with one there is none. "
            }
            "A difference shows a cause only if students were put into the groups at random."
            @if unplaced > 0 { " The comparison leaves out " (counted(unplaced, "row")) " with no group." }
        }
        ul.findings {
            @for group in groups {
                @if let Some(gap) = group.difference {
                    li {
                        "Where " bdi { (column) } " is " q { bdi { (name(group)) } } ", the share of comments that "
                        (does) " differs by "
                        (points(gap.value)) " percentage points (" (points_range(gap)) "): "
                        @if gap.excludes_zero() { "unlikely to be chance." } @else { "this could be chance." }
                    }
                }
            }
        }
        div.charts {
            @for (label, groups) in model.labels.iter().zip(&by_label).take(2) {
                @let bars: Vec<_> = groups.iter().filter_map(|group| bar(group, name(group), tone(label))).collect();
                (charts::bars(&heading(label), &format!("Comments that {}.", doing(label)), &bars))
            }
        }
        div.scroll tabindex="0" role="region" aria-label="Table by group" {
            table {
                thead { tr {
                    th scope="col" { "Group" }
                    @if is_clustered { th scope="col" { "Reviewers" } }
                    th scope="col" { "Comments judged" }
                    @for label in &model.labels { th scope="col" { (heading(label)) } th scope="col" { "Difference" } }
                } }
                tbody {
                    @for (at, group) in groups.iter().enumerate() {
                        tr {
                            th scope="row" { bdi { (name(group)) } }
                            @if let Some(reviewers) = group.reviewers { (count(reviewers)) }
                            (count(group.total.size as usize))
                            @for groups in &by_label {
                                @match (groups[at].share, groups[at].total.wilson()) {
                                    (None, Some(plain)) => td { (percent(plain.value)) },
                                    (clustered, _) => (share(clustered, None)),
                                }
                                (difference(groups[at].difference))
                            }
                        }
                    }
                }
            }
        }
    }
}

fn bar<'a>(group: &Contrast, name: &str, tone: &'a str) -> Option<Bar<'a>> {
    let value = group.total.wilson()?.value;
    let share = group.share.unwrap_or(Interval { value, low: value, high: value });
    Some(Bar { name: name.to_owned(), tone, share, has_interval: group.share.is_some() })
}
