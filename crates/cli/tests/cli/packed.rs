//! Input that is packed by gzip or xz.

use std::fs;

use crate::program::{out, refused, root};

/// `examples/majority.cnf`, packed.
fn majority(format: &str) -> Vec<u8> {
    fs::read(root().join(format!("crates/cli/tests/packed/majority.cnf.{format}"))).unwrap()
}

#[test]
fn a_packed_file_is_read_by_its_content() {
    for format in ["gz", "xz"] {
        assert_eq!(
            out(&format!("count cnf crates/cli/tests/packed/majority.cnf.{format}"), ""),
            "4\n"
        );
        assert_eq!(out("count cnf -", majority(format)), "4\n");
    }
    assert_eq!(out("count maze crates/cli/tests/packed/grid.txt.xz", ""), "64\n");
}

#[test]
fn every_member_of_an_archive_is_read() {
    for format in ["gz", "xz"] {
        refused("count cnf -", majority(format).repeat(2), "announces 3 clauses, but there are 6");
    }
}

#[test]
fn a_damaged_archive_is_refused() {
    for format in ["gz", "xz"] {
        let whole = majority(format);
        for length in 5..whole.len() {
            let error = backtrail_problems::decode(&whole[..length]).unwrap_err();
            assert!(error.to_string().contains("cut short"), "{format} {length}: {error}");
        }
        let text = backtrail_problems::decode(&whole).unwrap();
        for at in 5..whole.len() {
            let mut damaged = whole.clone();
            damaged[at] ^= 0x14;
            assert!(
                backtrail_problems::decode(&damaged).ok().is_none_or(|it| it == text),
                "{format} {at}"
            );
        }
        refused("count cnf -", &whole[..40], "cannot unpack");
    }
}

#[test]
fn the_limit_is_on_what_is_unpacked() {
    let mebibyte = fs::read(root().join("crates/cli/tests/packed/spaces.gz")).unwrap();
    refused("count cnf -", mebibyte.repeat(257), "over 256 MiB when it is unpacked");
}
