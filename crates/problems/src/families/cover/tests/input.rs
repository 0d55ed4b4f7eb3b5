//! The reader, the builder, and what a trace says.

use backtrail::Run;
use backtrail_view::{Event, Tracer};
use serde_json::json;

use crate::Method;
use crate::families::cover::{Builder, read};
use crate::testing::{agreed_solutions, job};

#[test]
fn files_are_read_as_typed() {
    let clean = "a 2|b | s\na s:x\nb s:x\nb\nb s:y\n";
    let typed =
        "\u{feff}| title\r\n\r\n a\t2|b  |\ts \r\n  | note\r\na s:x\r\n \r\nb s:x\r\nb\r\nb s:y";
    for text in [clean, typed] {
        assert_eq!(agreed_solutions(&read(text).unwrap()), [[0, 1, 2]]);
    }
}

#[test]
fn the_bar_may_touch_a_name_and_every_cover_counts_whatever_it_costs() {
    for header in ["a b |x y", "a b| x y", "a 1|b |x y"] {
        let instance = read(&format!("{header}\na x\nb x\nb y")).unwrap();
        assert_eq!(agreed_solutions(&instance), [[0, 2]], "{header}");
        assert_eq!(instance.reading(), "DLX, 2 primary items, 2 secondary, 3 options");
    }
    let priced = read("a b\na\nb |4 |1\na |5 b").unwrap();
    assert_eq!(agreed_solutions(&priced).len(), 2);
    assert!(priced.remarks().is_empty() && priced.has_objective());
}

#[test]
fn faults_name_their_line() {
    for (text, line, cause) in [
        ("a b\na b\n\na q", 4, "unknown item \"q\""),
        ("a\na\nq:red", 3, "unknown item \"q\""),
        ("a,b\na b", 2, "the words of line 1"),
        ("a b\na b a", 2, "\"a\" is repeated"),
        (
            "a b c d e f g h i j k l m n o p q r\na b c d e f g h i j k l m n o p c",
            2,
            "\"c\" is repeated",
        ),
        (
            "a b c d e f g h i j k l m n o p q r\na b c d e f g h i j k l m n o p q r q",
            2,
            "\"q\" is repeated",
        ),
        ("a | s\na s:x s:x", 2, "\"s\" is repeated"),
        ("| note\na b | a", 2, "declared twice"),
        ("a\na:red", 2, "cannot have a colour"),
        ("a | s\na s:", 2, "empty colour"),
        ("a | s | t", 1, "a second"),
        ("a |s |t", 1, "a second"),
        ("a 2| s", 1, "touches its item"),
        ("a\na | 3", 2, "a cost such as"),
        ("a | 2|s", 1, "only a primary item"),
        ("3:2|a", 1, "at least 3 and at most 2"),
        ("x|a", 1, "whole numbers"),
        ("4294967296|a", 1, "whole numbers"),
        ("a:b", 1, "cannot contain"),
    ] {
        let error = read(text).unwrap_err();
        assert_eq!(error.line(), Some(line), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn equal_options_count_apart_and_one_with_no_primary_item_is_dropped() {
    let instance = read("a | s\ns\na\na\ns\ns\ns:red").unwrap();
    assert_eq!(agreed_solutions(&instance), [[1], [2]]);
    let remarks = instance.remarks();
    assert_eq!(remarks[0], "line 2: dropped an option with no primary item");
    assert_eq!(remarks[3], "dropped 4 options with no primary item in all");
}

#[test]
fn nothing_to_cover_has_one_solution() {
    assert_eq!(agreed_solutions(&Builder::new().build()), [[0; 0]]);
    assert_eq!(agreed_solutions(&read("0|a\na").unwrap()), [[0; 0]]);
}

#[test]
fn the_builder_takes_any_names_and_survives_a_bad_option() {
    let mut builder = Builder::inferring();
    builder.secondary("room 1").unwrap().secondary("a:b").unwrap();
    assert_eq!(builder.option(["9:00", "room 1:Ann"]), Ok(0));
    assert!(builder.option(["forgotten", "9:00", "9:00"]).is_err());
    assert_eq!(builder.coloured_option([("(0, 1)", None), ("a:b", Some("c:d"))]), Ok(1));
    let instance = builder.build();
    let solution = instance.solve(&job(Method::Verify, 1)).unwrap().unwrap();
    assert_eq!(instance.data(&solution), json!([["9:00", "room 1:Ann"], ["(0, 1)", "a:b:c:d"]]));
}

#[test]
fn a_trace_gives_its_reasons_in_the_words_of_the_file() {
    for (text, expected) in [
        ("a b c\na b\nb c\nc", "cover c with [b c]: b is already covered by [a b]"),
        ("a b | s\na s:x\nb s:y\nb", "cover b with [b s:y]: s is already coloured x by [a s:x]"),
        ("2|a\na\na", "cover a without [a]: a needs 2 more, with 1 left to choose from"),
        ("a 0|b\na b\na", "cover a with [a b]: b must not be covered"),
    ] {
        let mut reasons = Vec::new();
        let mut sink = |event| {
            if let Event::Reject { name, reason, .. } = event {
                reasons.push(format!("{name}: {reason}"));
            }
        };
        read(text).unwrap().trace(true, &mut Tracer::new(&Run::new(), &mut sink)).unwrap();
        assert!(reasons.iter().any(|reason| reason == expected), "{reasons:?}");
    }
}

#[test]
fn a_matrix_of_0_and_1_has_a_row_for_each_option() {
    let rows = "1 1 0 0\n0 0 1 1\n1 0 0 1\n0 1 1 0\n";
    for text in [
        rows.into(),
        rows.replace(' ', ""),
        rows.replace(' ', ";").replace('\n', "\r\n\r\n"),
        rows.replace('1', "1.0").replace(" 0", " 0.0"),
        format!("Four tiles\n4 4\n{rows}"),
        format!("A B C D\n{rows}"),
        "[[1, 1, 0, 0], [0, 0, 1, 1],\n [1, 0, 0, 1], [0, 1, 1, 0]]".into(),
        ",0,1,2,3\n0,1,1,0,0\n1,0,0,1,1\n2,1,0,0,1\n3,0,1,1,0\n".into(),
        "tile,A,B,C,D\nw,1,1,0,0\nx,0,0,1,1\ny,1,0,0,1\nz,0,1,1,0\n".into(),
    ] {
        let instance = read(&text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(instance.reading(), "matrix, 4 primary items, 0 secondary, 4 options", "{text}");
        assert_eq!(crate::testing::agreed_solutions(&instance), [[0, 1], [2, 3]], "{text}");
    }
    // A size that does not fit may be a short row, or the number of secondary columns.
    for text in [format!("4 0\n{rows}"), format!("5 4\n{rows}"), format!("1 1 0\n{rows}")] {
        assert_eq!(read(&text).unwrap_err().line(), Some(1), "{text}");
    }
    assert_eq!(read(&format!("{rows}1 0 1\n{rows}")).unwrap_err().line(), Some(5));
    assert!(read("0 1\n1 0\n").unwrap().reading().starts_with("DLX"));
}

#[test]
fn equal_options_have_different_names() {
    let instance = read("a b\na\nb\na\na").unwrap();
    let names = Vec::from_iter(instance.decisions().map(|it| instance.decision_name(it)));
    assert_eq!(names, ["a", "b", "a (2)", "a (3)"]);
    assert_eq!(instance.decision("a (3)").ok(), instance.decisions().last());
}
