//! The wasm modules' exports. `www/lib` wraps them in the public JavaScript API.

mod coaching;
#[cfg(feature = "core")]
mod cpu;
#[cfg(feature = "webgpu")]
mod gpu;
#[cfg(feature = "full")]
mod report;
#[cfg(feature = "full")]
mod rubric;
mod values;

use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::file::Header;

#[wasm_bindgen]
pub fn version() -> String {
    env!("CARGO_PKG_VERSION").to_owned()
}

#[wasm_bindgen(js_name = requiredModule)]
pub fn required_module(bytes: &[u8]) -> Result<String, JsError> {
    let header = Header::read(bytes)?;
    let for_hints = if crate::models::is_core(&header.method) { "core" } else { "full" };
    Ok(if header.criteria.is_empty() { for_hints } else { "rubric" }.to_owned())
}

#[wasm_bindgen]
pub struct Detector(std::rc::Rc<crate::Detector>);

#[wasm_bindgen]
impl Detector {
    pub fn info(&self) -> Result<JsValue, JsError> {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Info<'a> {
            method: &'a str,
            labels: &'a [String],
            max_length: usize,
            has_encoder: bool,
        }
        let detector = &self.0;
        values::plain(&Info {
            method: &detector.header().method,
            labels: detector.labels(),
            max_length: crate::text::MAX_CHARS,
            has_encoder: detector.header().has_encoder(),
        })
    }
}

/// The analyses, [packed](values::pack) one after another.
async fn analyze_all(detector: &crate::Detector, texts: &[String]) -> Result<Vec<f32>, JsError> {
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
    let mut numbers = Vec::with_capacity(64 + texts.iter().map(|text| text.len() / 3).sum::<usize>());
    for (text, analysis) in texts.iter().zip(detector.analyze_all_async(&texts).await?) {
        values::pack(&analysis, text, &mut numbers);
    }
    Ok(numbers)
}
