//! A Python value as the words of a memo key. Values that differ never give the same words.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFloat, PyFrozenSet, PyInt, PyList, PySet, PyString, PyTuple};

const DEEPEST: usize = 100;

/// A value starts with a word that has its kind in the low byte, and its length above.
enum Kind {
    None,
    Integer,
    LargeInteger,
    Float,
    Text,
    Bytes,
    Tuple,
    List,
    Set,
}

impl Kind {
    fn with_length(self, length: usize) -> u64 {
        (length as u64) << 8 | self as u64
    }

    fn append_bytes(self, bytes: &[u8], words: &mut Vec<u64>) {
        words.push(self.with_length(bytes.len()));
        let word = |chunk: &[u8]| chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        words.extend(bytes.chunks(8).map(word));
    }
}

pub(crate) fn append(value: &Bound<'_, PyAny>, depth: usize, words: &mut Vec<u64>) -> PyResult<()> {
    if depth == DEEPEST {
        return Err(PyValueError::new_err(format!("a key is nested over {DEEPEST} deep")));
    }
    let is_tuple = value.is_instance_of::<PyTuple>();
    if value.is_none() {
        words.push(Kind::None.with_length(0));
    } else if is_tuple || value.is_instance_of::<PyList>() {
        words.push(if is_tuple { Kind::Tuple } else { Kind::List }.with_length(value.len()?));
        value.try_iter()?.try_for_each(|item| append(&item?, depth + 1, words))?;
    } else if value.is_instance_of::<PyFrozenSet>() || value.is_instance_of::<PySet>() {
        let mut members = Vec::new();
        for member in value.try_iter()? {
            let mut own = Vec::new();
            append(&member?, depth + 1, &mut own)?;
            members.push(own);
        }
        members.sort_unstable();
        words.push(Kind::Set.with_length(members.len()));
        words.extend(members.into_iter().flatten());
    } else if value.is_instance_of::<PyString>() {
        Kind::Text.append_bytes(value.extract::<String>()?.as_bytes(), words);
    } else if value.is_instance_of::<PyBytes>() {
        Kind::Bytes.append_bytes(value.extract::<&[u8]>()?, words);
    } else if value.is_instance_of::<PyFloat>() {
        words.extend([Kind::Float.with_length(1), value.extract::<f64>()?.to_bits()]);
    } else if let Ok(number) = value.extract::<i64>() {
        words.extend([Kind::Integer.with_length(1), number as u64]);
    } else if value.is_instance_of::<PyInt>() {
        let digits = value.py().get_type::<PyInt>().call_method1("__format__", (value, "x"))?;
        Kind::LargeInteger.append_bytes(digits.extract::<String>()?.as_bytes(), words);
    } else {
        return Err(PyTypeError::new_err(format!(
            "a key must be made of numbers, strings, bytes, None, tuples, lists and sets, not {}",
            value.get_type().name()?
        )));
    }
    Ok(())
}
