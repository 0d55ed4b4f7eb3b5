use fastrand::Rng;
use num_integer::Integer;
use proptest::prelude::*;

use super::Equation;
use crate::Method;
use crate::testing::{agreed_solutions, job, listed, seeded};

fn count(text: &str) -> u64 {
    let count = Equation::new([text]).build().unwrap().count(&job(Method::Verify, 1));
    count.unwrap().to_u64().unwrap()
}

fn shown(equation: Equation) -> String {
    let instance = equation.build().unwrap();
    let (mut printer, mut out) = (instance.printer(None, false).unwrap(), Vec::new());
    agreed_solutions(&instance).iter().for_each(|solution| _ = printer.print(solution, &mut out));
    String::from_utf8(out).unwrap()
}

/// A fraction in lowest terms with a positive denominator, or `None` where it is undefined.
type Ratio = Option<(i128, i128)>;

fn ratio(over: i128, under: i128) -> Ratio {
    let divisor = over.gcd(&under) * under.signum();
    (under != 0).then(|| (over / divisor, under / divisor))
}

/// A random expression in A, B and C, and its value at each point.
fn expression(rng: &mut Rng, depth: u32, points: &[[i64; 3]]) -> (String, Vec<Ratio>) {
    let leaf = |text: &str, value: fn(&[i64; 3]) -> i64| {
        (text.to_string(), points.iter().map(|point| ratio(value(point).into(), 1)).collect())
    };
    let kind = rng.usize(..8);
    if depth == 0 {
        return match kind {
            0 | 1 => leaf("A", |p| p[0]),
            2 | 3 => leaf("B", |p| p[1]),
            4 | 5 => leaf("C", |p| p[2]),
            6 => leaf("2", |_| 2),
            _ => leaf("(A - C)", |p| p[0] - p[2]),
        };
    }
    let (left, lefts) = expression(rng, depth - 1, points);
    let right_depth = if kind == 6 { 0 } else { rng.u32(..depth) };
    let (right, rights) = expression(rng, right_depth, points);
    let value = |(x, y): (Ratio, Ratio)| {
        let ((a, b), (c, d)) = (x?, y?);
        let floor = || ratio(a * d, b * c).map(|(over, under)| over.div_euclid(under));
        match kind {
            0 => ratio(a * d + c * b, b * d),
            1 => ratio(a * d - c * b, b * d),
            2 => ratio(a * c, b * d),
            3 => ratio(a * d, b * c),
            4 => ratio(floor()?, 1),
            5 => ratio(a * d - floor()? * c * b, b * d),
            6 if c >= 0 => ratio(a.pow(c as u32), b.pow(c as u32)),
            6 => ratio(b.pow(-c as u32), a.pow(-c as u32)),
            _ => ratio((a * d - c * b).abs(), b * d),
        }
    };
    let text = match ["+", "-", "*", "/", "//", "%", "^"].get(kind) {
        Some(sign) => format!("({left} {sign} {right})"),
        None => format!("abs({left} - {right})"),
    };
    (text, lefts.into_iter().zip(rights).map(value).collect())
}

proptest! {
    #![proptest_config(seeded(200))]

    /// A factor of 10^40 on both sides forces the reading in big integers.
    #[test]
    fn random_formulas_match_exact_fractions(seed: u64, sign in 0..3usize, factor in "(|10\\^40 \\* )") {
        let all = (0..125).map(|at| [at / 25, at / 5 % 5, at % 5]);
        let points: Vec<_> = all.filter(|[a, b, c]| a != b && b != c && a != c).collect();
        let rng = &mut Rng::with_seed(seed);
        let ((left, lefts), (right, rights)) = (expression(rng, 2, &points), expression(rng, 1, &points));
        let holds = |at: &usize| lefts[*at].zip(rights[*at]).is_some_and(|((a, b), (c, d))| {
            [a * d == c * b, a * d != c * b, a * d < c * b][sign]
        });
        let wanted: Vec<_> = (0..points.len()).filter(holds).map(|at| points[at].to_vec()).collect();

        let text = format!("{factor}{left} {} {factor}{right}", ["=", "!=", "<"][sign]);
        let instance = Equation::new(["A + B + C > 0", &text]).digits(0..=4).build().unwrap();
        let mut found = listed(&instance, &job(Method::Verify, 1));
        found.sort();
        prop_assert_eq!(found, wanted, "{}", text);
    }
}

#[test]
fn precedence_and_rounding_are_pythons() {
    for truth in [
        "-2^2 = -4",
        "2^3^2 = 512",
        "2 ** -1 * 4 = 2",
        "-7 // 2 = -4, -7 % 2 = 1; 7 % -2 = -1",
        "8 / 4 / 2 = 1 < 2 <= 2",
        "10 - 3 - 2 = +5",
        "0^0 = 1",
        "3² + 0.25 = 37/4",
        "not 1/0 = 1 and not 1/0 != 1 and not 4^(1/2) = 2",
        "1 = 1 or 1 = 2 and 1 = 3",
        "2^200 + 1 > 2^200",
    ] {
        assert_eq!(count(truth), 1, "{truth}");
    }
    assert_eq!(count("1 < 3 < 2"), 0);
}

#[test]
fn pasted_text_is_understood() {
    for text in [
        "send+More==MONEY",
        "\u{feff}ＳＥＮＤ　＋　ＭＯＲＥ　＝　ｍｏｎｅｙ\r\n",
        "  SEND\n+ MORE\n= MONEY",
        "MONEY − MORE = SEND × 2 ÷ 2",
        "ΣΕΝΔ + μορε = ΜΟΝΕΥ, ς > 0",
        "SE\u{301}ND + MORÉ = MONéY",
        "SEND + MORE = MONEY\nS > 0",
    ] {
        assert_eq!(count(text), 1, "{text}");
    }
    assert_eq!(count("OR + NOT = AND"), count("OR + XOT = AXD"));
}

#[test]
fn digits_may_stand_in_a_word() {
    assert_eq!(count("1C + 70 = 8C"), 10);
    assert_eq!(count("A0 < 35"), 3);
    assert_eq!(count("10^40 * A1B = 10^40 * 217"), 1);
    assert_eq!(count("A<3or A>8"), 4);
    assert_eq!(
        shown(Equation::new(["A5 + 1B = 4２ + 0", "4A2 > 0"])),
        "25 + 17 = 4２ + 0\n422 > 0\n"
    );
    assert_eq!(shown(Equation::new(["1X = 31"]).base(16)), "1F = 31\n");
    assert!(Equation::new(["2A = 24"]).build().unwrap().remarks()[0].contains("product"));
    let error = Equation::new(["A2 = 6"]).base(2).build().unwrap_err();
    assert!(error.to_string().contains("2 is no digit of base 2"), "{error}");
}

#[test]
fn solutions_are_shown_filled_in() {
    assert_eq!(shown(Equation::new(["SEND + MORE = MONEY"])), "9567 + 1085 = 10652\n");
    assert_eq!(shown(Equation::new(["甲乙 ＝ 171"]).base(16)), "AB ＝ 171\n");
    assert_eq!(shown(Equation::new(["AB = 1"]).leading_zeros(true)), "01 = 1\n");
}

#[test]
fn a_long_sum_is_solved_by_its_columns() {
    let sum = "SO+MANY+MORE+MEN+SEEM+TO+SAY+THAT+THEY+MAY+SOON+TRY+TO+STAY+AT+HOME+SO+AS+TO+SEE+OR+HEAR+\
               THE+SAME+ONE+MAN+TRY+TO+MEET+THE+TEAM+ON+THE+MOON+AS+HE+HAS+AT+THE+OTHER+TEN=TESTS";
    let job = job(Method::Backtrack, 1);
    assert_eq!(Equation::new([sum]).build().unwrap().count(&job).unwrap(), 1);
    assert!(job.run.stats().nodes < 5000);
}

#[test]
fn faults_show_their_column() {
    let fault = |text: &str| Equation::new([text]).build().unwrap_err().to_string();
    let marked = "column 5: expected a number, a word or an opening bracket\n  甲 + = B\n       ^";
    assert_eq!(fault("甲 + = B"), marked);
    for (text, cause) in [
        ("", "column 1"),
        ("A + B", "a comparison such as"),
        ("2 A = B", "column 3: expected an operator"),
        ("1.5A = B", "column 4: expected an operator"),
        ("(A = B", "closing bracket"),
        ("A) = B", "closes nothing"),
        ("A ? B", "\"?\" has no meaning"),
        ("(A < B) + 1 = C", "where a number is needed"),
        ("A^B^C = D", "16384 bits"),
        (&"(".repeat(5000), "nested over 100"),
    ] {
        assert!(fault(text).contains(cause), "{}", fault(text));
    }
}

#[test]
fn an_x_is_a_product_where_it_can_be_no_letter() {
    for text in
        ["ABxC=DE", "AB x C = DE", "ab X c = de", "AB·C=DE", "(AB)xC=DE", "ABx(C)=DE", "АБхВ=ГД"]
    {
        assert_eq!(count(text), 31, "{text}");
    }
    assert_eq!(count("ABx2=CD and A<C"), count("AB*2=CD and A<C"));
    for text in ["SIX+SIX+SIX=NINE+NINE", "six+six+six=nine+nine", "Six+Six+Six=Nine+Nine"] {
        assert_eq!(count(text), 1, "{text}");
    }
    assert_eq!(count("Taxi = Cab + Cab"), count("TAYI = CAB + CAB"));
    assert_eq!(count("1x5 + 2x5 = 390"), 1);
    for (text, cause) in [
        ("ABXC=DE", "column 3: this x may be"),
        ("de = axb + c", "column 7: this x may be"),
        ("A + BmodC = D", "column 6: \"mod\" may be an operator"),
        ("A<BorB<C", "\"or\" may be an operator"),
    ] {
        let error = Equation::new([text]).build().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
