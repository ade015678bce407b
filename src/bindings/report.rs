//! The report, for the drop page's worker (`www/report/worker.ts`).
//!
//! It is one function that takes and gives JSON. The script that students download carries every module's
//! wasm-bindgen glue, and a class with a method for each request would add to that.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::analysis::{Content, Reason, Verdict};
use crate::data::{self, Options, Role, Table};
use crate::report::{Builder, Finding, Model, Report, Settings, Tagged};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    /// Starts afresh on `file`.
    Read(Box<Job>),
    /// At most this many comments that need an analysis.
    Pending(usize),
    Add(Vec<Analysis>),
    Finish {
        seed: u64,
        sample: usize,
    },
    Agreement(Vec<Tagged>),
    TagsCsv(Vec<Tagged>),
}

#[derive(Deserialize)]
struct Job {
    options: Options,
    settings: Settings,
    model: Model,
}

/// The fields of a JavaScript analysis that a report reads. Its offsets are UTF-16 already.
#[derive(Deserialize)]
struct Analysis {
    labels: Labels,
    sentences: Vec<Sentence>,
    content: Content,
    words: usize,
    reason: Option<Reason>,
}

#[derive(Deserialize)]
struct Sentence {
    start: usize,
    end: usize,
    labels: Labels,
}

type Labels = BTreeMap<String, Label>;

#[derive(Deserialize)]
struct Label {
    verdict: Verdict,
}

impl Analysis {
    fn finding(self, model: &Model) -> Finding {
        let verdicts = |labels: &Labels| -> Vec<_> {
            model.labels.iter().map(|name| labels.get(name).map_or(Verdict::Unsure, |label| label.verdict)).collect()
        };
        let sentences =
            self.sentences.iter().map(|each| (each.start..each.end, Finding::yeses(verdicts(&each.labels))));
        let Self { content, words, reason, .. } = self;
        Finding { verdicts: verdicts(&self.labels), sentences: sentences.collect(), content, words, reason }
    }
}

enum Stage {
    Idle,
    Building(Builder, Model),
    Built(Report),
}

thread_local! {
    static STAGE: RefCell<Stage> = const { RefCell::new(Stage::Idle) };
}

#[wasm_bindgen]
pub fn report(request: &str, file: &[u8]) -> Result<String, JsError> {
    let request = serde_json::from_str(request)?;
    let reply = STAGE.with_borrow_mut(|stage| answer(stage, request, file));
    Ok(reply.ok_or_else(|| JsError::new("the report got a request out of turn"))?.to_string())
}

fn answer(stage: &mut Stage, request: Request, file: &[u8]) -> Option<Value> {
    Some(match (request, &mut *stage) {
        (Request::Read(job), _) => {
            let Job { options, settings, model } = *job;
            let (layout, builder) = read(file, &options, settings);
            match builder {
                Ok(builder) => {
                    let reply = json!({ "layout": layout, "total": builder.remaining() });
                    *stage = Stage::Building(builder, model);
                    reply
                }
                Err(data::Error::Choice { problem, flag, candidates }) => {
                    let choice = json!({ "flag": flag, "candidates": candidates });
                    json!({ "layout": layout, "problem": problem, "choice": choice })
                }
                Err(error) => json!({ "layout": layout, "problem": error.to_string() }),
            }
        }
        (Request::Pending(most), Stage::Building(builder, _)) => json!(builder.pending(most)),
        (Request::Add(analyses), Stage::Building(builder, model)) if analyses.len() <= builder.remaining() => {
            builder.add(analyses.into_iter().map(|analysis| analysis.finding(model)).collect());
            json!(builder.remaining())
        }
        (Request::Finish { seed, sample }, Stage::Building(builder, _)) if builder.remaining() == 0 => {
            let Stage::Building(builder, model) = std::mem::replace(stage, Stage::Idle) else { return None };
            let report = builder.finish(model);
            let (reviewers, norms) = (report.reviewers_csv().ok(), report.norms_json().ok());
            let sample = report.sample(seed, sample);
            let reply = json!({ "html": report.html(), "reviewers": reviewers, "norms": norms, "sample": sample });
            *stage = Stage::Built(report);
            reply
        }
        (Request::Agreement(tagged), Stage::Built(report)) => json!(report.agreement(&tagged)),
        (Request::TagsCsv(tagged), _) => json!(Tagged::csv(&tagged)),
        _ => return None,
    })
}

/// Also gives the columns and which of them were recognised, as far as it got, so that the page can offer others.
fn read(file: &[u8], options: &Options, settings: Settings) -> (Value, Result<Builder, data::Error>) {
    let mut table = match Table::open(file, options) {
        Ok(table) => table,
        Err(error) => return (Value::Null, Err(error)),
    };
    let mut found = BTreeMap::from([("text", table.text_column())]);
    if let Ok(roles) = table.roles() {
        found.extend(Role::ALL.into_iter().filter_map(|role| Some((role.flag(), roles.column(role)?))));
    }
    let builder = Builder::read(&mut table, settings);
    let (columns, sections, counts) = (table.columns(), table.has_sections(), table.counts().to_string());
    (json!({ "columns": columns, "found": found, "sections": sections, "counts": counts }), builder)
}
