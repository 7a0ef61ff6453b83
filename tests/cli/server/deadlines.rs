//! Opening, deadlines, late days, which attempt counts, and edits of the course's files.

use super::course::*;
use super::visitor::CLASS;
use crate::harness::*;
use serde_json::{Value, json};

fn late_policy(hours: i64) -> String {
    format!(
        "deadline = '{}'\n[late]\npercent = 10\nper = '1d'\n",
        hours_from_now(hours)
    )
}

fn counted(details: &Value) -> Vec<u64> {
    let attempts = details["attempts"].as_array().unwrap().iter();
    attempts
        .filter(|it| it["is_counted"] == true)
        .map(|it| it["number"].as_u64().unwrap())
        .collect()
}

#[test]
fn an_assignment_opens_at_its_time_and_only_if_its_reference_passes() {
    let lab = Lab::course(&format!("opens = '{}'", hours_from_now(5)));
    lab.write("c/lab/model/p.c", failing("S"));
    let course = lab.serve();
    let (ada, staff) = (course.visitor("ada"), course.visitor("prof"));
    staff
        .follow(staff.get(CLASS))
        .says(&["the assignment is not open", "the reference fails 1 check"]);

    course.edit(
        "c/policy.toml",
        &course.read("c/policy.toml"),
        "format = 1\nopens = '2001-01-01 00:00Z'",
    );
    ada.get("/assignments/lab").is(403).says(&["not open yet"]);
    course
        .edit("c/policy.toml", "2001", "2101")
        .write("c/lab/model/p.c", echo(""));
    staff.wait_for("/staff", "opens Sat 1 Jan 2101");
    for path in [
        "/assignments/lab",
        "/assignments/lab/handout/c",
        "/assignments/lab/text/handout.md",
    ] {
        ada.get(path).is(403);
    }
    ada.upload("/api/assignments/lab/attempts", &[], &[("p.c", b"")])
        .is(403);
    staff.settled(staff.hand_in(&echo("")));

    course.edit("c/policy.toml", "2101", "2001");
    ada.get("/assignments/lab").is(200).says(&["<em>line</em>"]);
    assert!(course.collect("lab")["prof"].is_null());
}

#[test]
fn late_days_and_extensions_give_one_mark_by_every_door() {
    let lab = Lab::course(&format!("# Ours.\n{}", late_policy(-100)));
    lab.edit("c/course.toml", "[[", "late_days = 2\n[[")
        .append(
            "c/course.toml",
            "[[assignment]]\nspec = 'second'\npolicy = 'second.toml'\ngroups = false\n",
        )
        .write(
            "c/second/spec.toml",
            lab.read("c/lab/spec.toml").replace("\"lab\"", "\"second\""),
        )
        .write("c/second/model/p.c", echo(""))
        .write(
            "c/second.toml",
            format!("format = 1\ntime_zone = 'UTC'\n{}", late_policy(-30)),
        );
    let course = lab.serve();
    let (ada, cy, staff) = (
        course.visitor("ada"),
        course.visitor("cy"),
        course.visitor("prof"),
    );

    staff.hand_in_for("lab", "ada", -90, &echo(""));
    staff.hand_in_for("lab", "di", -20, &echo(""));
    for id in ["ada", "cy"] {
        staff.hand_in_for("second", id, -1, &echo(""));
    }
    assert_eq!(ada.get("/api/course").json()["late_days_left"], 0);
    has(
        ada.details("second")["attempts"][0]["lateness"]
            .as_str()
            .unwrap(),
        &["1 late day spent", "10% off"],
    );

    let extensions = format!("{CLASS}/extensions");
    staff
        .post(&extensions, &[("id", "Di Sample"), ("until", "soon")])
        .is(422)
        .says(&["not a date and time"]);
    staff
        .post(&extensions, &[("id", "di"), ("until", "2001-01-01")])
        .is(422)
        .says(&["before the deadline"]);
    staff.follow(staff.post(
        &extensions,
        &[("id", "di"), ("until", &hours_from_now(-19))],
    ));
    has(
        &course.read("c/policy.toml"),
        &["# Ours.", "[extension]\ncy = ", "\ndi = "],
    );
    assert_eq!(cy.details("lab")["summary"]["is_extended"], true);
    staff
        .get("/staff/history")
        .says(&["prof", "<b>Team/Blue</b> extension until"]);

    course.wait_until_idle();
    staff.publish("second");
    let collected = course.collect("second");
    for (student, id, mark) in [(&ada, "ada", 9), (&cy, "cy", 10)] {
        assert_eq!(
            student.details("second")["summary"]["mark"],
            format!("{mark}/10")
        );
        assert_eq!(collected[id]["standing"]["final_score"], mark);
    }
    let term = staff.get("/staff/term.csv").says(&[
        "ada,Ada Sample,10,9,2,0",
        "cy,Cy Sample,10,10,2,0",
        "di,Di Sample,10,0,0,2",
    ]);
    assert_eq!(course.run("term c").exits(0).stdout, term.text);
}

#[test]
fn a_late_attempt_counts_only_as_the_policy_or_staff_say() {
    let course = Lab::course(&format!("deadline = '{}'", hours_from_now(-5))).serve();
    let (ada, staff) = (course.visitor("ada"), course.visitor("prof"));
    staff.hand_in_for("lab", "ada", -6, &failing("S"));
    let late = ada.hand_in(&echo(""));
    assert_eq!(
        (
            counted(&ada.details("lab")),
            &course.collect("lab")["ada"]["score"]
        ),
        (vec![1], &json!(5))
    );

    staff.follow(staff.post(
        &format!("/staff/attempts/{late}/counts"),
        &[("counts", "yes")],
    ));
    assert_eq!(
        (
            counted(&ada.details("lab")),
            &course.collect("lab")["ada"]["score"]
        ),
        (vec![2], &json!(10))
    );
}

#[test]
fn which_attempt_is_best_shows_only_with_the_mark() {
    let mut course = Lab::course("counts = 'best'").serve();
    let (ada, staff) = (course.visitor("ada"), course.visitor("prof"));
    for letters in ["R", "x", "S"] {
        ada.hand_in(&failing(letters));
    }
    course.server = None;
    assert_eq!(course.collect("lab")["ada"]["received"]["receipt"], 2);

    course.start_again();
    course.wait_until_idle();
    assert_eq!(counted(&ada.details("lab")), [0; 0]);
    staff.publish("lab");
    assert_eq!(
        (
            counted(&ada.details("lab")),
            &ada.details("lab")["summary"]["mark"]
        ),
        (vec![2], &json!("10/10"))
    );
}

#[test]
fn publishing_closes_the_assignment_but_waits_for_a_running_extension() {
    let course = Lab::course(&format!(
        "{}[extension]\nbob = '{}'",
        late_policy(-5),
        hours_from_now(5)
    ))
    .serve();
    let (ada, bob, staff) = (
        course.visitor("ada"),
        course.visitor("bob"),
        course.visitor("prof"),
    );
    ada.settled(ada.hand_in(&echo("")));
    let ask = "/api/assignments/lab/requests";
    ada.post(ask, &[("text", "why?")])
        .is(422)
        .says(&["once the marks are published"]);
    course.wait_until_idle();
    staff.publish("lab");

    assert_eq!(ada.details("lab")["summary"]["mark"], "9/10");
    ada.upload("/api/assignments/lab/attempts", &[], &[("p.c", b"")])
        .is(403);
    bob.settled(bob.hand_in(&echo("")));
    assert!(bob.details("lab")["report"].is_null());
    ada.post(ask, &[("text", "why?")]).is(200);
    ada.post(ask, &[("text", "why?")])
        .is(422)
        .says(&["no answer yet"]);
}

#[test]
fn a_broken_edit_leaves_the_last_good_files_in_force_and_tells_staff() {
    let course = Lab::course("deadline = '2101-01-01 12:00'").serve();
    let (ada, staff) = (course.visitor("ada"), course.visitor("prof"));

    for (file, broken) in [
        ("policy.toml", "format = 1\ndeadlin = 3"),
        ("roster.csv", ""),
        ("course.toml", "format = "),
    ] {
        let (path, good) = (format!("c/{file}"), course.read(&format!("c/{file}")));
        course.write(&path, broken);
        staff
            .get("/staff")
            .says(&["last good ones are still in force", file]);
        let page = ada.get("/assignments/lab").is(200).says(&["1 Jan 2101"]);
        assert!(!page.text.contains(file));
        ada.hand_in(&echo(""));

        course.write(&path, good);
        assert!(!staff.get("/staff").text.contains("last good ones"));
    }

    course.edit("c/policy.toml", "2101", "2102");
    ada.get("/").says(&["1 Jan 2102"]);
    staff
        .get("/staff/history")
        .says(&["changed policy.toml", "+ deadline = &#39;2102"]);
}

#[test]
fn marks_from_before_the_server_keep_their_place_and_their_late_days() {
    let lab = Lab::course(&format!(
        "{}[received]\nbob = '{}'",
        late_policy(-50),
        hours_from_now(-40)
    ));
    lab.edit("c/course.toml", "[[", "late_days = 3\n[[")
        .write("class/bob/p.c", failing("S"));
    lab.run("grade c/lab --class class --course c --out c/marks/lab")
        .exits(0);
    let course = lab.serve();

    assert_eq!(
        course.visitor("bob").get("/api/course").json()["late_days_left"],
        2
    );
    course.visitor("ada").hand_in(&echo(""));
    let marks = course.collect("lab");
    assert_eq!(
        (
            &marks["bob"]["standing"]["final_score"],
            &marks["ada"]["score"]
        ),
        (&json!(5), &json!(10))
    );
}

#[test]
fn a_mark_from_before_the_server_is_its_authors_alone_until_they_have_an_attempt() {
    let lab = Lab::course("");
    lab.write("class/cy/p.c", failing("S"))
        .write("class/di/p.c", failing("R"));
    lab.run("grade c/lab --class class --out c/marks/lab")
        .exits(0);
    let course = lab.serve();
    let staff = course.visitor("prof");
    staff.publish("lab");
    for (id, mark) in [("cy", "5/10"), ("di", "7/10")] {
        assert_eq!(course.visitor(id).details("lab")["summary"]["mark"], mark);
    }

    staff.hand_in_for("lab", "cy", 0, &echo(""));
    course.run("collect c lab").exits(0);
    let marks = by_id(&course.read("c/marks/lab/results.json"));
    assert_eq!(
        Vec::from_iter(marks.as_object().unwrap().keys()),
        ["Team/Blue", "ada", "bob"]
    );
}

#[test]
fn an_entry_of_the_policy_means_the_same_on_a_students_page_and_in_the_marks() {
    let lab = Lab::course(&format!(
        "{}[extension]\n'team/blue' = '{}'\n[received]\nada = '{}'",
        late_policy(-5),
        hours_from_now(-1),
        hours_from_now(-6)
    ));
    lab.append("c/course.toml", "groups = false\n");
    let course = lab.serve();
    course.visitor("ada").hand_in(&echo(""));
    assert_eq!(
        course.visitor("cy").details("lab")["summary"]["is_extended"],
        false
    );
    course.run("collect c lab").exits(0).says(&[
        "names team/blue, which matches 0 hand-ins",
        "[received] gives a time to every attempt of ada",
    ]);

    course.edit("c/course.toml", "groups = false\n", "");
    assert_eq!(
        course.visitor("cy").details("lab")["summary"]["is_extended"],
        true
    );
}

#[test]
fn an_override_lets_a_better_attempt_count_beside_a_withheld_one() {
    let lab = Lab::course("counts = 'best'");
    let test = "[[test]]\nname = 'judged'\npoints = 1\n\
                check = [{ kind = 'checker', program = 'p', stdin = 'x', checker = 'judge.c' }]";
    let judge = "#include <stdio.h>\nint main(int count, char **names) {\n\
                 return fgetc(fopen(names[2], \"r\")) == '!' ? 1 : !puts(\"pass\"); }";
    lab.append("c/lab/spec.toml", test)
        .write("c/lab/judge.c", judge);
    let course = lab.serve();
    let ada = course.visitor("ada");
    ada.hand_in(&failing("xS"));
    ada.hand_in(&echo(""));
    course.run("collect c lab").exits(3);

    course.write(
        "m.csv",
        "id,override,override points,override reason\nada,judged,1,Our fault",
    );
    course.run("collect c lab --marking m.csv");
    assert_eq!(course.collect("lab")["ada"]["score"], 11);
}

#[test]
fn late_work_that_replaces_timely_work_says_so_and_can_be_undone() {
    let course = Lab::course(&late_policy(-5)).serve();
    let (ada, staff) = (course.visitor("ada"), course.visitor("prof"));
    staff.hand_in_for("lab", "ada", -9, &echo(""));
    ada.get("/assignments/lab")
        .says(&["That would replace attempt 1"]);

    let late = ada.hand_in(&failing("S"));
    ada.get(&format!("/attempts/{late}"))
        .says(&["It replaces attempt 1, which was on time"]);
    assert_eq!(counted(&ada.details("lab")), [2]);
    ada.hand_in(&echo(""));
    assert_eq!(counted(&ada.details("lab")), [1]);

    // An attempt that is dated back takes the next number.
    staff.hand_in_for("lab", "ada", -20, &failing("S"));
    assert_eq!(ada.details("lab")["attempts"][0]["number"], 4);

    course.wait_until_idle();
    staff.publish("lab");
    ada.get(&format!("/attempts/{late}"))
        .says(&["yours is 10/10"]);
}

#[test]
fn an_extension_names_the_marks_that_it_changes_and_an_older_export_warns() {
    let course = Lab::course(&late_policy(-5)).serve();
    course.visitor("ada").hand_in(&echo(""));
    course.wait_until_idle();
    assert_eq!(course.collect("lab")["ada"]["standing"]["final_score"], 9);
    let export = "export out-lab --to coursys --column auto --out marks.json";
    assert!(!course.run(export).exits(0).stderr.contains("server's"));

    let staff = course.visitor("prof");
    let fields = [("id", "ada"), ("until", "2101-01-01T00:00")];
    staff
        .follow(staff.post(&format!("{CLASS}/extensions"), &fields))
        .says(&["the mark of ada in lab goes from 9 to 10"]);
    course
        .run(export)
        .exits(0)
        .says(&["no longer these: ada: 9 → 10"]);
}
