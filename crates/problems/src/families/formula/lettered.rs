//! Operators that are typed as letters inside a word, as in `ABxC`.

/// The Latin and the Cyrillic letter.
const CROSSES: [char; 2] = ['x', 'х'];
const NAMES: [&str; 10] =
    ["plus", "minus", "times", "over", "div", "mod", "equals", "and", "or", "xor"];

/// A place among the characters, and what is wrong there.
type Doubt = (usize, String);

/// Turns each x that is sure to mean a product into `×`, and refuses what may be an operator.
pub(super) fn settle(chars: &mut [char]) -> Result<(), Doubt> {
    let has_capitals = chars.iter().any(|c| c.is_alphabetic() && !c.is_lowercase());
    let mut at = 0;
    let runs = chars.split_mut(|&c| !(c.is_alphanumeric() || "()[]".contains(c)));
    for run in runs.filter(|_| has_capitals) {
        among_capitals(run).map_err(|(within, why)| (at + within, why))?;
        at += run.len() + 1;
    }
    in_a_sum(chars)
}

/// Small letters between capitals, digits or brackets stand out as no part of a word.
fn among_capitals(run: &mut [char]) -> Result<(), Doubt> {
    let is_in_capitals = run.iter().all(|c| !c.is_lowercase() || CROSSES.contains(c));
    for at in 1..run.len() {
        if run[at - 1].is_lowercase() || "([".contains(run[at - 1]) {
            continue;
        }
        let end = at + run[at..].iter().take_while(|c| c.is_lowercase()).count();
        let Some(&next) = run.get(end).filter(|next| !")]".contains(**next)) else { continue };
        let small: String = run[at..end].iter().collect();
        if is_in_capitals && end == at + 1 {
            run[at] = '×';
        } else if NAMES.contains(&&small[..])
            && run[at - 1].is_alphabetic()
            && next.is_alphanumeric()
        {
            let advice = "write an operator as its sign or between spaces, and a word in one case";
            return Err((
                at,
                format!("\"{small}\" may be an operator or part of a word; {advice}"),
            ));
        }
    }
    Ok(())
}

/// `ABXC + D = EF` has a word that is longer than its sum, which nobody means.
fn in_a_sum(chars: &[char]) -> Result<(), Doubt> {
    let is_sum = chars.iter().all(|&c| c.is_alphanumeric() || " +=".contains(c));
    let sides: Vec<_> = chars.split(|&c| c == '=').filter(|side| !side.is_empty()).collect();
    let totals = sides.iter().filter(|side| is_sum && sides.len() == 2 && !side.contains(&'+'));
    let lengths = totals.map(|side| side.iter().filter(|c| c.is_alphanumeric()).count());
    let Some(total) = lengths.min() else { return Ok(()) };
    let is_cross = |c: &char| c.to_lowercase().any(|small| CROSSES.contains(&small));
    let mut start = 0;
    for word in chars.split(|c| !c.is_alphanumeric()) {
        if word.len() > total.max(2)
            && let Some(at) = word[1..word.len() - 1].iter().position(is_cross)
        {
            let why = "this x may be a letter or mean a product; write a product with *";
            return Err((start + 1 + at, why.into()));
        }
        start += word.len() + 1;
    }
    Ok(())
}
