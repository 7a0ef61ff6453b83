//! What users stored with format 1 must open in every later fairmark. The samples are never edited.

use crate::harness::*;

fn lab() -> Lab {
    let lab = Lab::new();
    lab.copy("tests/format-1", ".");
    lab
}

const USES: [(&str, &str, i32, &str); 6] = [
    ("grade spec.toml ada", "spec.toml", 0, "2.5/2.5"),
    ("verify spec.toml", "verify.toml", 0, "1 passed"),
    (
        "grade spec.toml ada --policy policy.toml",
        "policy.toml",
        0,
        "final score 2.75",
    ),
    (
        "export results.json --to coursys --column auto --out marks.json",
        "results.json",
        3,
        "Wrote 2 marks",
    ),
    (
        "check handout",
        "handout/.fairmark/checks.json",
        0,
        "6/7 so far",
    ),
    (
        "release handout-spec ada --student ada --ledger ledger.json --at 2031-03-04T10:00:00Z",
        "ledger.json",
        0,
        "You have no token to spend",
    ),
];

#[test]
fn each_stored_file_opens() {
    for (args, _, code, said) in USES {
        lab().run(args).exits(code).says(&[said]);
    }
}

#[test]
fn stored_results_lose_nothing_in_a_regrade() {
    let lab = lab();
    let before: serde_json::Value = serde_json::from_str(&lab.read("results.json")).unwrap();
    lab.run("grade handout-spec ada --out . --policy policy.toml")
        .exits(0);
    let after: serde_json::Value = serde_json::from_str(&lab.read("results.json")).unwrap();
    assert_eq!(
        before["submissions"].as_array().unwrap()[1..],
        after["submissions"].as_array().unwrap()[1..]
    );
}

#[test]
fn a_newer_format_is_refused_and_left_alone() {
    for (args, file, ..) in USES {
        let lab = lab();
        let newer = lab
            .read(file)
            .replacen("format = 1", "format = 9", 1)
            .replacen("\"format\": 1", "\"format\": 9", 1)
            .replacen("\"format\":1", "\"format\":9", 1);
        lab.write(file, &newer)
            .run(args)
            .exits(2)
            .says(&[file, "newer fairmark"]);
        assert_eq!(lab.read(file), newer);
    }
}
