//! Results as plain JavaScript objects. This is where offsets become UTF-16.

use std::ops::Range;

use js_sys::{JsString, Object};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::analysis::{Analysis, Content, LabelResult, Reason};
use crate::text::Utf16;

pub fn plain(value: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

#[derive(Serialize)]
struct Whole {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    labels: Object,
    sentences: Vec<Sentence>,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    marked: Object,
    content: Content,
    words: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Reason>,
}

#[derive(Serialize)]
struct Sentence {
    start: usize,
    end: usize,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    labels: Object,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    evidence: Object,
}

pub fn analysis(analysis: &Analysis, text: &str, keys: &[JsString]) -> Result<JsValue, JsError> {
    let results = |results: &[LabelResult]| by_label(keys, results.iter().map(Some));
    let mut offsets = Utf16::new(text);
    let mut sentences = Vec::with_capacity(analysis.sentences.len());
    for sentence in &analysis.sentences {
        let Range { start, end } = offsets.span(&sentence.span);
        let spans = |words: &Vec<Range<usize>>| {
            (!words.is_empty()).then(|| words.iter().map(|word| offsets.span(word)).collect::<Vec<_>>())
        };
        let evidence = by_label(keys, sentence.evidence.iter().map(spans))?;
        sentences.push(Sentence { start, end, labels: results(&sentence.labels)?, evidence });
    }
    let &Analysis { content, words, reason, .. } = analysis;
    let marked = by_label(keys, analysis.marked.iter().copied())?;
    plain(&Whole { labels: results(&analysis.labels)?, sentences, marked, content, words, reason })
}

/// An object with a property for each label that has a value.
fn by_label(keys: &[JsString], values: impl Iterator<Item = Option<impl Serialize>>) -> Result<Object, JsError> {
    let object = Object::new();
    for (key, value) in keys.iter().zip(values) {
        if let Some(value) = value {
            js_sys::Reflect::set(&object, key, &plain(&value)?)
                .map_err(|_| JsError::new("a label has an unusable name"))?;
        }
    }
    Ok(object)
}
