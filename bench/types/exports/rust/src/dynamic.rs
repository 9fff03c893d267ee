//! Two ways for a document to become serde_json's values, and to come back.

use rustgo::export;
use serde_json::{Map, Value};

#[export]
pub fn echo_document(document: Map<String, Value>) -> Map<String, Value> {
    document
}

#[export]
pub fn echo_text(text: &[u8]) -> Result<Vec<u8>, serde_json::Error> {
    serde_json::to_vec(&serde_json::from_slice::<Map<String, Value>>(text)?)
}
