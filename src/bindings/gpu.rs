//! The detector on the WebGPU engine, whose calls return promises.

use std::cell::RefCell;

use burn::tensor::Device;
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use super::Detector;

thread_local! {
    /// burn opens one device for an instance of the module. After a loss, the loader makes a new instance.
    static DEVICE: RefCell<Option<(Device, Promise)>> = const { RefCell::new(None) };
}

unsafe extern "C" {
    fn __wasm_call_ctors();
}

/// Without this call the linker reruns cubecl's static constructors around every export, at a hundred times the cost of
/// the work.
#[wasm_bindgen(start)]
fn start() {
    // SAFETY: this runs once, before any other export.
    unsafe { __wasm_call_ctors() }
}

#[wasm_bindgen]
extern "C" {
    type GpuDevice;
    #[wasm_bindgen(method, getter)]
    fn lost(this: &GpuDevice) -> Promise;
}

async fn device() -> Result<Device, JsError> {
    if let Some((device, _)) = DEVICE.with_borrow(Clone::clone) {
        return Ok(device);
    }
    let (device, setup) = Device::wgpu_options().init_with_setup_async().await?;
    let handle: &JsValue =
        setup.device.as_webgpu().ok_or_else(|| JsError::new("the device is not a WebGPU one"))?.as_ref();
    DEVICE.set(Some((device.clone(), handle.unchecked_ref::<GpuDevice>().lost())));
    Ok(device)
}

/// Resolves with the reason when the device is lost.
#[wasm_bindgen(js_name = deviceLost)]
pub async fn device_lost() -> Result<JsValue, JsValue> {
    let (_, lost) = DEVICE.with_borrow(Clone::clone).ok_or_else(|| JsError::new("no device is open"))?;
    js_sys::Reflect::get(&lost.await?, &"message".into())
}

#[wasm_bindgen]
impl Detector {
    pub async fn open(bytes: Vec<u8>) -> Result<Detector, JsError> {
        Ok(Self(crate::Detector::open(&bytes, &device().await?)?.into()))
    }

    pub fn analyze(&self, text: String) -> Promise {
        self.analyze_all(vec![text])
    }

    #[wasm_bindgen(js_name = analyzeAll)]
    pub fn analyze_all(&self, texts: Vec<String>) -> Promise {
        let detector = self.0.clone();
        future_to_promise(async move { Ok(super::analyze_all(&detector, &texts).await?.into()) })
    }
}
