//! Recognising a model's source text, whatever its spacing and comments.

use sha2::{Digest, Sha256};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comments {
    None,
    /// From `%` to the end of the line, and between `/*` and `*/`. A string holds none.
    MiniZinc,
}

/// A hash of `texts` without comments, and with a blank only where it parts two words or two signs.
pub(crate) fn digest<'a>(texts: impl IntoIterator<Item = &'a str>, comments: Comments) -> [i64; 4] {
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
    let is_sign = |byte: u8| b"<>=-+*/\\.!".contains(&byte);
    let (mut hash, mut kept) = (Sha256::new(), Vec::new());
    for text in texts {
        let (mut rest, mut last, mut is_apart) = (text.as_bytes(), b' ', false);
        while let Some(&first) = rest.first() {
            let (length, is_blank) = match comments {
                Comments::MiniZinc if matches!(first, b'%' | b'/' | b'"' | b'\'') => piece(rest),
                _ => (1, first.is_ascii_whitespace()),
            };
            if !is_blank {
                if is_apart && (is_word(last) && is_word(first) || is_sign(last) && is_sign(first))
                {
                    kept.push(b' ');
                }
                kept.extend_from_slice(&rest[..length]);
                last = first;
            }
            (rest, is_apart) = (&rest[length..], is_blank);
            if kept.len() > 1 << 16 {
                hash.update(&kept);
                kept.clear();
            }
        }
        kept.push(0);
    }
    let hash = hash.chain_update(kept).finalize();
    std::array::from_fn(|word| i64::from_le_bytes(std::array::from_fn(|at| hash[8 * word + at])))
}

/// The length of the comment, quotation or sign that `text` starts with, and whether it is a comment.
fn piece(text: &[u8]) -> (usize, bool) {
    let (end, is_comment) = match text {
        [b'%', ..] => (text.iter().position(|&byte| byte == b'\n'), true),
        [b'/', b'*', rest @ ..] => {
            (rest.windows(2).position(|two| two == b"*/").map(|at| at + 4), true)
        }
        // Quotations may nest in one that is interpolated, so the line is kept whole to its last.
        [quote @ (b'"' | b'\''), ..] => {
            let line = text.split(|&byte| byte == b'\n').next().unwrap_or(text);
            (line.iter().rposition(|byte| byte == quote).map(|at| at + 1), false)
        }
        _ => (Some(1), false),
    };
    (end.unwrap_or(text.len()), is_comment)
}
