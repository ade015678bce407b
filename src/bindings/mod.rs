//! The wasm modules' exports. `www/lib` wraps them in the public JavaScript API.

mod coaching;
#[cfg(feature = "core")]
mod cpu;
#[cfg(feature = "webgpu")]
mod gpu;
#[cfg(feature = "full")]
mod report;
mod values;

use js_sys::JsString;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::file::Header;

#[wasm_bindgen]
pub fn version() -> String {
    env!("CARGO_PKG_VERSION").to_owned()
}

#[wasm_bindgen(js_name = requiredModule)]
pub fn required_module(bytes: &[u8]) -> Result<String, JsError> {
    Ok(if crate::models::is_core(&Header::read(bytes)?.method) { "core" } else { "full" }.to_owned())
}

#[wasm_bindgen]
pub struct Detector(std::rc::Rc<Loaded>);

struct Loaded {
    detector: crate::Detector,
    /// The labels as JavaScript strings, made once.
    keys: Vec<JsString>,
}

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
        let detector = &self.0.detector;
        values::plain(&Info {
            method: &detector.header().method,
            labels: detector.labels(),
            max_length: crate::text::MAX_CHARS,
            has_encoder: detector.header().config.contains_key("heads"),
        })
    }
}

impl From<crate::Detector> for Detector {
    fn from(detector: crate::Detector) -> Self {
        let keys = detector.labels().iter().map(|label| label.as_str().into()).collect();
        Self(Loaded { detector, keys }.into())
    }
}

impl Loaded {
    async fn analyze_all(&self, texts: &[String]) -> Result<js_sys::Array, JsError> {
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        let analyses = self.detector.analyze_all_async(&texts).await?;
        texts.iter().zip(&analyses).map(|(text, analysis)| values::analysis(analysis, text, &self.keys)).collect()
    }
}
