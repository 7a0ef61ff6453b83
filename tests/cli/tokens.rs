//! Release tokens, from the command line and on Gradescope.

use crate::harness::*;
use crate::students::{bundle, gradescope, lab};
use serde_json::{Value, json};

/// Asks for a token at this hour of one day, for a version of the hand-in that has this number.
fn ask(lab: &Lab, version: u32, hour: u32) -> std::process::Command {
    lab.write(
        &format!("v{version}/p.c"),
        format!("{}// {version}\n", lab.read("ada/p.c")),
    );
    lab.command(&format!(
        "release spec v{version} --student ada --at 2031-03-04T{hour:02}:00:00Z --format json"
    ))
}

fn answer(mut command: std::process::Command) -> Value {
    Outcome::of(&mut command).json()["submissions"][0]["release"].take()
}

#[test]
fn each_token_comes_back_one_period_after_its_own_use() {
    let lab = lab();
    let first = answer(ask(&lab, 1, 1));
    assert_eq!(
        first["tests"],
        json!([
            {"passed": true, "max_score": 1},
            {"passed": false, "name": "first", "max_score": 1},
            {"passed": false},
        ])
    );
    assert_eq!(
        [&first["score"], &first["max_score"], &first["tokens_left"]],
        [1, 3, 1]
    );
    let steps = [
        (2, 5, true, 3, "11"),
        (3, 10, false, 0, "11"),
        (1, 10, false, 3, "11"),
        (3, 11, true, 3, "15"),
        (4, 14, false, 0, "15"),
    ];
    for (version, hour, spent, rows, next) in steps {
        let release = answer(ask(&lab, version, hour));
        assert_eq!(
            (
                &release["spent"],
                release["tests"].as_array().unwrap().len()
            ),
            (&json!(spent), rows),
            "{version} at {hour}"
        );
        has(
            release["message"].as_str().unwrap(),
            &[&format!("2031-03-04 {next}:00:00 UTC")],
        );
    }
    let ledger = lab.read("spec/ledger.json");
    Outcome::of(ask(&lab, 5, 23).env("CC", "/nowhere"))
        .exits(3)
        .says(&["no token was spent"]);
    lab.edit("ada/p.c", "printf(", "printf(\"!\"); printf(");
    Outcome::of(&mut ask(&lab, 6, 23))
        .exits(0)
        .says(&["must pass first"]);
    assert_eq!(lab.read("spec/ledger.json"), ledger);
}

#[test]
fn requests_at_once_spend_no_more_than_there_is() {
    let lab = lab();
    let commands: Vec<_> = (0..6).map(|version| ask(&lab, version, 1)).collect();
    let threads: Vec<_> = commands
        .into_iter()
        .map(|command| std::thread::spawn(|| answer(command)["spent"] == true))
        .collect();
    assert_eq!(
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .filter(|&spent| spent)
            .count(),
        2
    );
    assert_eq!(lab.read("spec/ledger.json").matches("\"at\"").count(), 2);
}

#[test]
fn gradescope_maps_visibility_and_carries_tokens_through_runs_and_regrades() {
    let root = bundle(&lab());
    let at = |hour: u32| format!("2031-03-04T{hour:02}:00:00.000000-08:00");
    let history =
        |hour, results: &Value| json!([{"submission_time": at(hour), "results": results}]);
    let change = || root.write("submission/p.c", root.read("submission/p.c") + "\n");
    let first = gradescope(&root, &at(1), json!([]));
    let rows: Vec<String> = first["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| {
            format!("{} {} {}", test["name"], test["visibility"], test["score"]).replace('"', "")
        })
        .collect();
    assert_eq!(
        rows[..4],
        [
            "open visible 1",
            "mixed visible null",
            "mixed after_published 0",
            "passing after_published 1"
        ]
    );
    assert_eq!(first["score"], 2);
    has(
        first["output"].as_str().unwrap(),
        &["A token was spent", "number 2, first, fails"],
    );
    change();
    let second = gradescope(&root, &at(2), history(1, &first));
    assert_eq!(
        gradescope(&root, &at(2), history(1, &first)),
        second,
        "a regrade gives the same"
    );
    has(
        gradescope(&root, &at(2), history(2, &second))["output"]
            .as_str()
            .unwrap(),
        &["this is free", "0 tokens left"],
    );
    change();
    let refused = gradescope(&root, &at(3), history(2, &second));
    has(
        refused["output"].as_str().unwrap(),
        &["no token to spend", "19:00:00 UTC"],
    );
    has(
        gradescope(&root, &at(11), history(3, &refused))["output"]
            .as_str()
            .unwrap(),
        &["A token was spent"],
    );
    let crashed = json!([{"submission_time": at(1)}, {"submission_time": at(2), "results": null}]);
    has(
        gradescope(&root, &at(3), crashed)["output"]
            .as_str()
            .unwrap(),
        &["no token to spend"],
    );
}

#[test]
fn gradescope_gets_valid_results_on_every_path() {
    let root = bundle(&lab());
    let output = || gradescope(&root, "not a time", json!(null)).to_string();
    root.write(
        "submission/p.c",
        c_main(&format!(
            "if (fopen({:?}, \"r\") || fopen({:?}, \"w\")) return 1; printf(\"hi\");",
            root.path("source/.fairmark/checks.json"),
            root.path("results/results.json")
        )),
    );
    has(&output(), &["\"score\":1,"]);
    root.write("submission/p.c", c_main("sleep(50);"));
    has(&output(), &["withheld", "the time for grading ran out"]);
    root.write("source/.fairmark/checks.json", "{");
    has(&output(), &["withheld", "damaged"]);
    std::fs::remove_file(root.path("source/fairmark")).unwrap();
    has(&output(), &["did not start"]);
}

#[test]
fn a_binary_that_ubuntu_22_04_cannot_run_is_refused() {
    let lab = lab();
    let mut bytes = std::fs::read(FAIRMARK).unwrap();
    let version = bytes
        .windows(11)
        .position(|window| window == b"GLIBC_2.17\0")
        .unwrap();
    bytes[version + 8] = b'9';
    lab.write("newer", bytes)
        .run("pack spec --for gradescope --binary=newer --out a.zip")
        .exits(2)
        .says(&["needs GLIBC_2.97"]);
    lab.run("pack spec --for student --binary=spec/data --out a")
        .exits(2)
        .says(&["not a Linux program"]);
}
