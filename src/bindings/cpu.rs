//! The detector on the CPU engine, whose calls return at once.

use burn::tensor::read_sync;
use wasm_bindgen::prelude::*;

use super::Detector;

#[wasm_bindgen]
impl Detector {
    pub fn open(bytes: &[u8]) -> js_sys::Promise {
        match crate::Detector::from_bytes(bytes) {
            Ok(detector) => js_sys::Promise::resolve(&JsValue::from(Self(detector.into()))),
            Err(error) => js_sys::Promise::reject(&JsError::from(error).into()),
        }
    }

    pub fn analyze(&self, text: String) -> Result<Vec<f32>, JsError> {
        self.analyze_all(vec![text])
    }

    #[wasm_bindgen(js_name = analyzeAll)]
    pub fn analyze_all(&self, texts: Vec<String>) -> Result<Vec<f32>, JsError> {
        read_sync(super::analyze_all(&self.0, &texts))
    }
}
