//! What users stored with the release that brought the server must open in every later fairmark.
//! The samples are never edited.

use super::visitor::Visitor;
use crate::harness::*;
use serde_json::Value;

fn lab() -> Lab {
    let lab = Lab::new();
    lab.copy("tests/release-2", ".");
    lab
}

fn run(lab: &Lab, args: &str) -> Outcome {
    Outcome::of(lab.command(args).env("XDG_CONFIG_HOME", lab.path("config")))
}

fn submissions(lab: &Lab, folder: &str) -> Value {
    let results: Value =
        serde_json::from_str(&lab.read(&format!("{folder}/results.json"))).unwrap();
    results["submissions"].clone()
}

const REGRADE: &str = "grade course/lab1 --class class --course course --out marks";

/// A file, and a command that opens it.
const USES: [(&str, &str); 6] = [
    ("course/course.toml", "term course"),
    ("handout/.fairmark/checks.json", "check handout"),
    ("class/fairmark-class.json", REGRADE),
    ("marks/hand-marks.json", REGRADE),
    ("handout/.fairmark/server.json", "submit handout"),
    ("config/fairmark/credentials.json", "status"),
];

#[test_with::executable(python3)]
#[test]
fn a_handout_a_collected_class_and_hand_marks_open() {
    let lab = lab();
    lab.run("check handout").exits(0).says(&["6/13 so far"]);
    lab.run(REGRADE)
        .exits(0)
        .says(&["ada  12/13", "A clear name."]);
    lab.run("term course").exits(0).says(&["ada,Ada Sample,12"]);
}

#[test_with::executable(python3)]
#[test]
fn a_stored_course_is_served_to_a_terminal_that_signed_in_back_then() {
    let lab = lab();
    let mut serve = lab.command("serve course --listen 127.0.0.1:0");
    let (_server, url) = lab.start(&mut serve, "server", "Serving cs101 at ");
    for file in [
        "handout/.fairmark/server.json",
        "config/fairmark/credentials.json",
    ] {
        lab.edit(file, "http://127.0.0.1:8391", &url);
    }

    run(&lab, "status lab1").exits(0).says(&[
        "your mark is 12/13",
        "attempt 2",
        "Well laid out.",
        "Please look at the layout again.",
    ]);
    run(&lab, "submit handout")
        .exits(2)
        .says(&["the marks are published"]);
    let link = lab.run("invite course prof").exits(0).stdout;
    Visitor::with_link(link.trim())
        .get("/staff/assignments/lab1/students/ada")
        .says(&["Has spent 1 token"]);
}

#[test]
fn a_newer_format_is_refused_and_left_alone() {
    let version = regex::Regex::new(r#"(format"?\s*[:=]\s*)\d"#).unwrap();
    for (file, args) in USES {
        let lab = lab();
        let newer = version.replace(&lab.read(file), "${1}9").into_owned();
        run(lab.write(file, &newer), args)
            .exits(2)
            .says(&[file.rsplit('/').next().unwrap(), "newer fairmark"]);
        assert_eq!(lab.read(file), newer);
    }
}

#[test]
fn the_database_and_its_backup_give_the_stored_marks() {
    let lab = lab();
    lab.run("restore backup.zip --out restored").exits(0);
    for course in ["course", "restored"] {
        lab.run(&format!("collect {course} lab1 --out {course}-marks"))
            .exits(0);
        assert_eq!(
            submissions(&lab, &format!("{course}-marks")),
            submissions(&lab, "marks")
        );
    }
}
