//! Results on their way to JavaScript. This is where offsets become UTF-16.

use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::analysis::{Analysis, LabelResult};
use crate::text::Utf16;

pub fn plain(value: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

/// Appends an analysis as numbers, which `www/lib/unpack.ts` reads in the same order. Building its objects from here, a
/// call for each property, takes longer than the analysis of a keystroke. An enum is its place in the declaration.
pub fn pack(analysis: &Analysis, text: &str, out: &mut Vec<f32>) {
    let result = |result: &LabelResult| [result.probability, f32::from(result.verdict as u8)];
    let reason = analysis.reason.map_or(-1.0, |reason| f32::from(reason as u8));
    out.extend([f32::from(analysis.content as u8), analysis.words as f32, reason, analysis.sentences.len() as f32]);
    for (label, marked) in analysis.labels.iter().zip(&analysis.marked) {
        out.extend(result(label));
        out.push(marked.map_or(-1.0, |sentence| sentence as f32));
    }
    let mut offsets = Utf16::new(text);
    let mut span = |bytes| {
        let units = offsets.span(bytes);
        [units.start as f32, units.end as f32]
    };
    for sentence in &analysis.sentences {
        out.extend(span(&sentence.span));
        for (label, words) in sentence.labels.iter().zip(&sentence.evidence) {
            out.extend(result(label));
            out.push(words.len() as f32);
            out.extend(words.iter().flat_map(&mut span));
        }
    }
}
