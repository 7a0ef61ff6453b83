//! Hand marks from the pages and from sheets, in one record.

use super::course::*;
use super::visitor::{CLASS, Response, Visitor};
use crate::harness::*;
use serde_json::json;

const NAMES: &str = r#"points:{"kind":"item","test":"style","item":"names"}"#;
const LAYOUT: &str = r#"points:{"kind":"item","test":"style","item":"layout"}"#;
const COMMENT: &str = r#"text:{"kind":"comment"}"#;
const LINE: &str = r#"text:{"kind":"line","file":"p.c","line":7}"#;

fn with_style() -> Course {
    let lab = Lab::course("");
    lab.append("c/lab/spec.toml", STYLE);
    let course = lab.serve();
    course.visitor("ada").hand_in(&echo(""));
    course.visitor("bob").hand_in(&failing("S"));
    course.wait_until_idle();
    course
}

impl Visitor {
    fn open_marking(&self, id: &str) -> String {
        self.get(&format!("{CLASS}/marking/{id}"))
            .is(200)
            .field("version")
    }

    fn save(&self, id: &str, version: &str, fields: &[(&str, &str)]) -> Response {
        self.post(
            &format!("{CLASS}/marking/{id}"),
            &[&[("version", version)], fields].concat(),
        )
    }
}

#[test]
fn two_markers_at_once_lose_nothing() {
    let course = with_style();
    let (prof, kim) = (course.visitor("prof"), course.visitor("kim"));
    let (first, second) = (prof.open_marking("ada"), kim.open_marking("ada"));
    prof.get(&format!("{CLASS}/marking/ada"))
        .says(&["kim has this hand-in open too"]);

    prof.follow(prof.save(
        "ada",
        &first,
        &[
            (NAMES, "1.5"),
            (LAYOUT, ""),
            (COMMENT, "Good."),
            (LINE, "Name it."),
        ],
    ));
    let saved = kim.save(
        "ada",
        &second,
        &[
            (NAMES, ""),
            (LAYOUT, "3"),
            (COMMENT, "Tidy."),
            (LINE, "Too long."),
        ],
    );
    kim.follow(saved).says(&["Saved ada"]);
    let clash = kim.save("ada", &second, &[(NAMES, "2")]);
    kim.follow(clash).says(&[
        "Your 2 for style: names was not saved",
        "set to 1.5 meanwhile, by prof",
    ]);
    kim.save(
        "ada",
        &kim.open_marking("ada"),
        &[(NAMES, "9"), (COMMENT, "Kept for me")],
    )
    .is(422)
    .says(&["out of range", "Kept for me"]);

    let ada = &course.collect("lab")["ada"];
    assert_eq!(
        (&ada["score"], &ada["comment"]),
        (&json!(14.5), &json!("Good.\nTidy."))
    );
    assert_eq!(
        ada["line_comments"],
        json!([{"file": "p.c", "line": 7, "text": "Name it.\nToo long."}])
    );
    prof.get("/staff/history")
        .says(&["style: names: nothing → 1.5", "kim"]);

    let version = prof.open_marking("bob");
    std::thread::scope(|scope| {
        for line in 1..=8 {
            let (marker, version) = ([&prof, &kim][line % 2], &version);
            scope.spawn(move || {
                marker
                    .save(
                        "bob",
                        version,
                        &[(&LINE.replace('7', &line.to_string()), "x")],
                    )
                    .is(303)
            });
        }
    });
    assert_eq!(
        course.collect("lab")["bob"]["line_comments"]
            .as_array()
            .unwrap()
            .len(),
        8
    );
}

#[test]
fn marks_travel_both_ways_through_the_sheet_and_through_a_collected_folder() {
    let course = with_style();
    let (prof, list) = (course.visitor("prof"), format!("{CLASS}/marking"));
    prof.follow(prof.save(
        "ada",
        &prof.open_marking("ada"),
        &[(NAMES, "1"), (LINE, "One,\r\ntwo")],
    ));
    let sheet = prof
        .get(&format!("{CLASS}/exports/marking.csv"))
        .says(&[",1,,,\"p.c:7: One,\n  two\""])
        .text;

    // The page changes a cell after the sheet was downloaded.
    prof.follow(prof.save("ada", &prof.open_marking("ada"), &[(NAMES, "2")]));
    let filled = sheet.replace(",1,,,\"p.c:7: One", ",1,3,,\"p.c:1: Unused.\np.c:7: Once");
    prof.follow(prof.upload(&list, &[], &[("m.csv", filled.as_bytes())]))
        .says(&["Took in 3 changes"]);
    prof.upload(&list, &[], &[("m.csv", b"id,style\nbob,6")])
        .is(422)
        .says(&["m.csv from prof, row 2 (bob)"]);
    prof.get(&format!("{list}/ada"))
        .says(&["15/15", "Unused.", "Once,\ntwo"]);

    course.collect("lab");
    course
        .edit("out-lab/marking.csv", "Sample,2 + 3,,", "Sample,2 + 3,0.5,")
        .write("more.csv", "id,comment\nbob,From a file");
    course
        .run("grade c/lab --marking more.csv --out out-lab")
        .exits(0);
    prof.follow(prof.save("bob", &prof.open_marking("bob"), &[(LAYOUT, "1")]));
    course.write("last.csv", "id,line comments\nada,p.c:1: clear");
    course
        .run("collect c lab --out out-lab --marking last.csv")
        .exits(0);

    let marks = course.collect("lab");
    assert_eq!(
        (&marks["bob"]["score"], &marks["bob"]["comment"]),
        (&json!(6.5), &json!("From a file"))
    );
    assert_eq!(marks["ada"]["line_comments"].as_array().unwrap().len(), 1);
    prof.get(&format!("{list}/bob"))
        .says(&["6.5/15", "From a file"]);
    assert_eq!(
        course.read("c/marks/lab/hand-marks.json"),
        course.read("out-lab/hand-marks.json")
    );
}

#[test]
fn a_newer_attempt_flags_its_marks_and_an_override_needs_a_reason() {
    let course = with_style();
    let (prof, bob) = (course.visitor("prof"), course.visitor("bob"));
    let seen = prof.open_marking("bob");
    bob.hand_in(&failing("RS"));
    course.wait_until_idle();
    prof.follow(prof.save("bob", &seen, &[(NAMES, "2"), (LAYOUT, "3")]))
        .says(&["The files have changed"]);
    prof.get(&format!("{CLASS}/publish")).says(&[
        "Marked by hand for other files: bob",
        "to be marked by hand: ada",
    ]);

    let key = r#"{"kind":"override","test":"unseen-name"}"#;
    let (points, reason, version) = (
        format!("points:{key}"),
        format!("text:{key}"),
        prof.open_marking("bob"),
    );
    prof.save("bob", &version, &[(&points, "4")])
        .is(422)
        .says(&["needs a reason"]);
    let next = prof.save(
        "bob",
        &version,
        &[
            (&points, "4"),
            (&reason, "Nearly"),
            ("confirm", "yes"),
            ("then", "unmarked"),
        ],
    );
    assert!(next.header("location").ends_with("/marking/ada"));

    course.wait_until_idle();
    assert!(!bob.get("/assignments/lab").text.contains("Nearly"));
    prof.publish("lab");
    let page = bob.get("/assignments/lab").says(&["11/15", "Nearly"]);
    assert!(!page.text.contains("files have changed"));
}

#[test]
fn a_comment_that_is_only_a_number_does_not_block_the_folders_own_sheet() {
    let course = with_style();
    let prof = course.visitor("prof");
    let comment = [(r#"text:{"kind":"comment"}"#, "5")];
    prof.save("ada", &prof.open_marking("ada"), &comment);
    for _ in 0..2 {
        assert_eq!(course.collect("lab")["ada"]["comment"], "5");
    }
}
