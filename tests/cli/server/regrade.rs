//! A change of spec counts only once staff have seen what it does.

use super::course::*;
use super::visitor::CLASS;
use crate::harness::*;
use serde_json::json;

fn class_of_two() -> Course {
    let course = Lab::course(&format!(
        "deadline = '{}'\n[late]\npercent = 50",
        hours_from_now(-1)
    ))
    .serve();
    course.visitor("ada").hand_in(&failing("S"));
    course.visitor("cy").hand_in(&failing("R"));
    course.wait_until_idle();
    course
}

fn drop_the_secret(course: &Course) {
    course
        .edit("c/lab/spec.toml", "SECRET-MARKER", "easy")
        .edit("c/lab/spec.toml", "points = 2", "points = 4");
}

#[test]
fn changed_marks_are_shown_before_they_count_even_after_a_restart() {
    let mut course = class_of_two();
    let (ada, staff, page) = (
        course.visitor("ada"),
        course.visitor("prof"),
        format!("{CLASS}/regrade"),
    );
    course.write("c/lab/handout.md", "Better words");
    ada.wait_for("/assignments/lab", "Better words");
    staff.wait_for(&page, "The marks are by the spec as it is now");

    drop_the_secret(&course);
    let shown = staff.wait_for(&page, "ada: 2.5 → 6 (open and unseen-name)");
    course.start_again();
    has(ada.settled(1)["report"].as_str().unwrap(), &["2/10"]);
    course
        .run("collect c lab --out out")
        .exits(0)
        .says(&["these marks are by the earlier one"]);
    assert_eq!(by_id(&course.read("out/results.json"))["ada"]["score"], 5);
    assert!(shown.text.contains("would change"));

    let key = staff.wait_for(&page, "Grade by this spec").field("edition");
    staff
        .post(&page, &[("edition", "another")])
        .is(422)
        .says(&["changed again"]);
    staff
        .follow(staff.post(&page, &[("edition", &key)]))
        .says(&["has changed 2 marks"]);
    has(ada.settled(1)["report"].as_str().unwrap(), &["4/12"]);
    assert_eq!(course.collect("lab")["ada"]["score"], 12);
    staff
        .get("/staff/history")
        .says(&["made the changed spec count", "ada: 2.5 → 6"]);

    course.write("c/lab/model/p.c", failing("p"));
    staff.wait_for(&page, "the last good one is still in force");
    has(
        ada.settled(ada.hand_in(&echo("")))["report"]
            .as_str()
            .unwrap(),
        &["4/12"],
    );
}

#[test]
fn a_regrade_goes_through_shards_of_the_collected_class_and_comes_back() {
    let mut course = class_of_two();
    course
        .run("collect c lab --hand-ins class")
        .exits(0)
        .says(&["2 hand-ins"]);
    assert_eq!(course.read("class/ada/p.c"), failing("S"));
    course
        .run("grade c/lab --class class --course c --out old")
        .exits(0);
    drop_the_secret(&course);
    for shard in 1..=2 {
        course
            .run(&format!(
                "grade c/lab --class class --shard {shard}/2 --out {shard}"
            ))
            .exits(0);
    }
    course.run("merge 1 2 --course c --out merged").exits(0);
    let merged = by_id(&course.read("merged/results.json"));
    assert_eq!(
        (
            &merged["ada"]["standing"]["final_score"],
            &merged["Team/Blue"]["people"][1]["ids"][0]
        ),
        (&json!(6), &json!("di"))
    );

    let (staff, page) = (course.visitor("prof"), format!("{CLASS}/regrade"));
    staff.wait_for(&page, "The spec has changed");
    let send = |name| {
        staff.upload(
            &format!("{page}/results"),
            &[],
            &[("results.json", course.read(name).as_bytes())],
        )
    };
    send("old/results.json")
        .is(422)
        .says(&["by the spec as it is now"]);
    staff
        .follow(send("merged/results.json"))
        .says(&["Took in 2 results", "Grade by this spec"]);

    course.server = None;
    course
        .run("collect c lab --regrade --out out")
        .exits(0)
        .says(&["by the changed spec, ada: 2.5 → 6"]);
    assert_eq!(
        course.read("out/grades.csv"),
        course.read("merged/grades.csv")
    );
}
