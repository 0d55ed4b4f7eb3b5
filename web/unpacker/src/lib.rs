//! Unpacks the solver in the page. Static hosts offer only gzip, whose file is nearly half as large again.

#![cfg(target_family = "wasm")]

use std::io::Read;

use lzma_rust2::XzReader;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

/// What an xz file holds.
#[wasm_bindgen]
pub fn unpack(packed: &[u8]) -> Result<Vec<u8>, JsError> {
    let mut bytes = Vec::with_capacity(4 * packed.len());
    XzReader::new(packed, false).read_to_end(&mut bytes)?;
    Ok(bytes)
}
