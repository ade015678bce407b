//! The coaching rules, for analyses that come back from JavaScript.

use std::collections::BTreeMap;

use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::values::plain;
use crate::analysis::{Content, Reason, Verdict};
use crate::coaching::{self, Answer, Norms, Rating, Reading};

/// The fields of an analysis that coaching reads.
#[derive(Deserialize)]
struct Analysis {
    labels: BTreeMap<String, Label>,
    #[serde(default)]
    content: Content,
    reason: Option<Reason>,
}

#[derive(Deserialize)]
struct Label {
    verdict: Verdict,
}

impl Analysis {
    fn reading(&self) -> Reading {
        Reading::new(|name| self.labels.get(name).map(|label| label.verdict), self.content, self.reason)
    }
}

#[wasm_bindgen]
pub fn coach(analysis: JsValue, rating: JsValue) -> Result<JsValue, JsError> {
    let analysis: Analysis = serde_wasm_bindgen::from_value(analysis)?;
    let rating: Option<Rating> = serde_wasm_bindgen::from_value(rating)?;
    plain(&coaching::coach(&analysis.reading(), &rating.unwrap_or_default()))
}

#[wasm_bindgen]
pub fn summarize(comments: JsValue, norms: JsValue) -> Result<JsValue, JsError> {
    #[derive(Deserialize)]
    struct Comment {
        text: String,
        analysis: Analysis,
        score: Option<f64>,
        max: Option<f64>,
        min: Option<f64>,
    }
    let comments: Vec<Comment> = serde_wasm_bindgen::from_value(comments)?;
    let answers: Vec<_> = comments
        .iter()
        .map(|&Comment { ref text, ref analysis, score, max, min }| Answer {
            text,
            reading: analysis.reading(),
            rating: Rating { score, max, min },
        })
        .collect();
    let json = || js_sys::JSON::stringify(&norms).ok().and_then(|json| json.as_string()).unwrap_or_default();
    let norms = (!norms.is_null_or_undefined()).then(|| Norms::from_json(&json())).transpose()?;
    plain(&coaching::summarize(&answers, norms.as_ref()))
}
