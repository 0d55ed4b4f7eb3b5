//! The `backtrail` command as WebAssembly. The command's `host/page.rs` says what it asks of the page.

#![cfg(target_family = "wasm")]

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    fn fault(message: &str);
}

/// Runs the command with the words that follow its name, and returns its exit code. Like a process,
/// an instance of the module serves one command.
#[wasm_bindgen]
pub fn run(words: Vec<String>) -> u8 {
    // A failed allocation traps without this hook, which is how the page tells the two apart.
    std::panic::set_hook(Box::new(|panic| fault(&panic.to_string())));
    backtrail_cli::run(["backtrail".into()].into_iter().chain(words.into_iter().map(Into::into)))
}

/// The text of a file, as the command reads it, or else the command's message.
#[wasm_bindgen]
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    backtrail_problems::decode(bytes).map_err(|error| error.to_string())
}
