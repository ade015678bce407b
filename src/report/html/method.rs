//! The notes that let a colleague judge the figures.

use maud::{Markup, html};

use crate::report::builder::Report;

pub fn section(report: &Report) -> Markup {
    let Report { class, model, .. } = report;
    html! {
        dl.notes {
            dt { "These are not grades" }
            dd {
                "A comment with no problem in it is not an error, and counting problems rewards long comments. Use the "
                "figures to choose which comments to read."
            }
            dt { "A model read the comments" }
            dd {
                "It makes mistakes, and the intervals do not allow for them. To see how often it agrees with you on "
                "your course, tag a sample on peerhint’s report page."
            }
            dt { "What counts" }
            dd {
                "Shares are of the comments that are not blank and that the model could read. A comment can count "
                "toward several labels. A bare yes or no counts toward none, nor does a verdict that the model is "
                "unsure of. A harsh comment earns no credit for a problem, fix or praise, and a text pasted into "
                "several boxes of one review is credited once."
            }
            dt { "Intervals" }
            dd {
                "They are 95% Wilson intervals, and Newcombe’s for differences. Outside a comparison of groups they "
                "treat comments as independent, so the true uncertainty is somewhat greater. Even among equal "
                "reviewers, about one in twenty will be marked “more” or “fewer”."
            }
            dt { "Source" }
            dd {
                "peerhint " (env!("CARGO_PKG_VERSION")) ", with "
                @match &model.name {
                    Some(name) => { "the model " bdi { (name) } },
                    None => "its default model",
                }
                ". From " bdi { (class.settings.source) } " it " (class.counts) "."
                @if let Some(encoding) = class.guessed_encoding { " It took the text to be " (encoding) "." }
                " This page holds every comment and name in that file, so share it as you would the file."
            }
        }
    }
}
