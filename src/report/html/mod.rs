//! The report as one page that needs no other file.
//!
//! Figures, charts and tables are written here, so they show even in a preview that runs no script. `report.js` sorts
//! and pages the tables, and draws comments on demand from the data that `comments` embeds.

mod charts;
mod comments;
mod compare;
mod glance;
mod method;
mod tables;
mod words;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::builder::Report;
use super::names::Facet;
use words::counted;

/// The page holds students' words, so it may neither load nor send anything.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; base-uri 'none'; \
    form-action 'none'";

struct Section {
    id: &'static str,
    title: &'static str,
    /// Or why the export cannot give this section.
    body: Result<Markup, Markup>,
}

impl Report {
    /// The whole page.
    pub fn html(&self) -> String {
        let section = |id, title, body| Section { id, title, body };
        let mut sections = vec![section("glance", "At a glance", Ok(glance::section(self)))];
        if let Some(column) = &self.class.settings.compare {
            sections.push(section("groups", "Groups compared", Ok(compare::section(self, column))));
        }
        sections.extend([
            section("reviewers", "Reviewers", tables::section(self, Facet::Reviewer)),
            section("questions", "Rubric questions", tables::section(self, Facet::Question)),
            section("reviewees", "Reviewees", tables::section(self, Facet::Reviewee)),
            section("rounds", "Rounds", tables::section(self, Facet::Round)),
            section("unexplained", "Low scores with no problem named", comments::unexplained(self)),
            section("harsh", "Harsh comments", comments::harsh(self)),
            section("copied", "Copied comments", Ok(comments::copied(self))),
            section("comments", "All comments", Ok(comments::browser(self))),
        ]);
        let absent = html! {
            @for Section { title, body, .. } in &sections {
                @if let Err(reason) = body { dt { (title) } dd { (reason) } }
            }
        };
        if !absent.0.is_empty() {
            sections.push(section("absent", "Not in this report", Ok(html! { dl.notes { (absent) } })));
        }
        sections.push(section("method", "How to read it", Ok(method::section(self))));
        sections.retain(|section| section.body.is_ok());
        self.page(&sections).into_string()
    }

    fn page(&self, sections: &[Section]) -> Markup {
        let settings = &self.class.settings;
        let title = settings.title.as_deref().unwrap_or("Peer review report");
        let facets = [(Facet::Reviewer, "reviewer"), (Facet::Reviewee, "reviewee"), (Facet::Question, "question")];
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta name="robots" content="noindex";
                    title { (title) ": " (settings.source) }
                    style { (PreEscaped(include_str!("report.css"))) }
                    noscript { style { "tbody[hidden] { display: table-row-group !important }" } }
                }
                body {
                    header {
                        h1 { (title) }
                        p.subtitle {
                            bdi { (settings.source) } " · " (counted(self.total.written, "comment"))
                            @for (facet, noun) in facets.into_iter().chain([(Facet::Round, "round")]) {
                                @if self.class.has(facet) { " · " (counted(self.class.names(facet).list.len(), noun)) }
                            }
                        }
                        nav aria-label="Sections" {
                            @for Section { id, title, .. } in sections { a href={ "#" (id) } { (title) } }
                        }
                    }
                    main {
                        @for Section { id, title, body } in sections {
                            section id=(id) {
                                h2 tabindex="-1" { (title) }
                                @if let Ok(body) = body { (body) }
                            }
                        }
                    }
                    (comments::data(self))
                    script type="module" { (PreEscaped(include_str!("report.js"))) }
                }
            }
        }
    }
}

/// Why a section is absent, when a column would bring it.
fn needs(what: &str, flag: &str) -> Markup {
    html! {
        "This needs a column that " (what) ". If the file has one under an unusual name, choose it with "
        code { "--" (flag) " COLUMN" } ", or under “Columns and options” on the report page."
    }
}
