//! Seeded random FlatZinc, in the builtins that Gecode has.

use std::fmt::Write;
use std::fs;

use fastrand::Rng;

use crate::driver::User;

/// Calls in which `#` is an integer, `?` a Boolean and `$` a constant. With `=`, the call may be
/// said to define its last variable. With `~`, it may also be reified or half-reified.
const CALLS: &[&str] = &[
    "~int_eq(#, #)",
    "~int_ne(#, #)",
    "~int_le(#, #)",
    "~int_lt(#, #)",
    "~int_lin_eq([$, $, -1], [#, #, #], $)",
    "~int_lin_ne([$, $, $], [#, #, #], $)",
    "~int_lin_le([$, $, $], [#, #, #], $)",
    "~set_in(#, {-2, 0, 1, 3})",
    "~bool_eq(?, ?)",
    "~bool_le(?, ?)",
    "~bool_lt(?, ?)",
    "~bool_clause([?, ?], [?])",
    "=int_lin_eq([$, $, 1], [#, #, #], $)",
    "=int_abs(#, #)",
    "=int_plus(#, #, #)",
    "=int_times(#, #, #)",
    "=int_div(#, #, #)",
    "=int_mod(#, #, #)",
    "=int_min(#, #, #)",
    "=int_max(#, #, #)",
    "=array_int_maximum(#, [#, #, #])",
    "=array_int_minimum(#, [#, #])",
    "=array_int_element(#, [$, $, $], #)",
    "=array_var_int_element(#, [#, $, #], #)",
    "=array_bool_element(#, [true, false, true], ?)",
    "=array_var_bool_element(#, [?, ?], ?)",
    "=bool2int(?, #)",
    "=bool_not(?, ?)",
    "=bool_and(?, ?, ?)",
    "=bool_or(?, ?, ?)",
    "=bool_xor(?, ?, ?)",
    "=array_bool_and([?, ?], ?)",
    "=array_bool_or([?, ?], ?)",
    "=array_bool_xor([?, ?, ?])",
    "=bool_lin_eq([$, $], [?, ?], #)",
    "=bool_lin_le([$, $, $], [?, ?, ?], $)",
];

/// The standard library declares no half-reified predicate, and the driver checks each call.
const DECLARATIONS: [(&str, &str); 5] = [
    ("int_eq int_ne int_le int_lt", "var int: a, var int: b"),
    (
        "int_lin_eq int_lin_ne int_lin_le",
        "array [int] of int: a, array [int] of var int: b, int: c",
    ),
    ("set_in", "var int: a, set of int: b"),
    ("bool_eq bool_le bool_lt", "var bool: a, var bool: b"),
    ("bool_clause", "array [int] of var bool: a, array [int] of var bool: b"),
];

fn constraint(random: &mut Rng) -> String {
    let (kind, call) = CALLS[random.usize(..CALLS.len())].split_at(1);
    let call = match (kind, ["", "_reif", "_imp"][random.usize(..3)]) {
        ("=", _) | (_, "") => call.to_string(),
        (_, suffix) => call.replace('(', &format!("{suffix}(")).replace(')', ", ?)"),
    };
    // No variable comes twice in a call: Gecode 6.2 is not always right about those.
    let mut integers: Vec<_> = (0..5).map(|at| format!("x{at}")).collect();
    let mut booleans: Vec<_> = (0..4).map(|at| format!("b{at}")).collect();
    let (mut text, mut last) = ("constraint ".to_string(), String::new());
    for letter in call.chars() {
        match letter {
            '#' | '?' => {
                let unused = if letter == '#' { &mut integers } else { &mut booleans };
                last = unused.swap_remove(random.usize(..unused.len()));
                text += &last;
            }
            '$' => text += &random.i8(-3..=3).to_string(),
            _ => text.push(letter),
        }
    }
    text + &if random.bool() { format!(" :: defines_var({last});\n") } else { ";\n".into() }
}

/// Everything but the solve item.
fn file(random: &mut Rng) -> String {
    let mut text = String::new();
    for (names, parameters) in DECLARATIONS {
        for name in names.split(' ') {
            writeln!(text, "predicate {name}_imp({parameters}, var bool: r);").unwrap();
        }
    }
    for at in 0..9 {
        let mark = if at == 0 || random.bool() { " :: output_var" } else { "" };
        let (low, high) = (random.i8(-3..=0), random.i8(1..=3));
        match at {
            5.. => writeln!(text, "var bool: b{}{mark};", at - 5),
            _ if random.u8(..4) == 0 => writeln!(text, "var {{{low}, {high}, 70}}: x{at}{mark};"),
            _ => writeln!(text, "var {low}..{high}: x{at}{mark};"),
        }
        .unwrap();
    }
    (0..random.usize(3..8)).fold(text, |text, _| text + &constraint(random))
}

#[test]
#[ignore = "needs minizinc and Gecode"]
fn solutions_and_optima_are_those_of_gecode() {
    let user = User::new();
    let path = user.home().join("random.fzn");
    let satisfiable = (0..60).filter(|&seed| {
        let mut random = Rng::with_seed(seed);
        let text = file(&mut random);
        let sense = if random.bool() { "minimize" } else { "maximize" };
        fs::write(&path, format!("{text}solve {sense} x0;\n")).unwrap();
        user.compare_optima(&path, &[], "x0 = ");
        fs::write(&path, format!("{text}solve satisfy;\n")).unwrap();
        user.compare_solutions(&path) > 0
    });
    assert!(satisfiable.count() >= 30);
}
