//! What an `--out` folder remembers, through moves, runs at the same time, and kills.

use crate::class::{RIGHT, WRONG, by_id, lab, saved};
use crate::faults_course::{grade_class, graded};
use crate::harness::*;
use serde_json::{Value, json};
use std::fs::{self, File};
use std::io::Write;
use std::process::Stdio;

const POLICY: &str = "format = 1\ntime_zone = 'UTC'\ndeadline = 2031-03-04\nlate.percent = 10\n\
    received.bob = 2031-03-05\n";
const ROSTER: &str = "login\nbob\ncy\n";

fn finals(lab: &Lab, folder: &str) -> Value {
    by_id(&saved(lab, folder), "/standing/final_score")
}

fn bobs_score(lab: &Lab, folder: &str) -> Value {
    by_id(&saved(lab, folder), "/score")["bob"].take()
}

/// Another folder with all that this one holds, but for the cache.
fn copy_of(lab: &Lab) -> Lab {
    let copy = Lab::new();
    for (name, bytes) in files_under(&lab.path("")) {
        if !name.starts_with(".cache") {
            copy.write(&name, bytes);
        }
    }
    copy
}

fn marked_course() -> Lab {
    let lab = lab();
    lab.write("class/bob/p.c", RIGHT)
        .write("rules/policy.toml", POLICY)
        .write("roster.csv", ROSTER);
    grade_class(&lab, "--policy rules/policy.toml --roster roster.csv").exits(0);
    lab
}

#[test]
fn a_file_that_is_first_given_while_another_run_is_under_way_is_kept() {
    for (piped, text, other) in [("roster", ROSTER, "policy"), ("policy", POLICY, "roster")] {
        let lab = lab();
        lab.write("class/bob/p.c", RIGHT)
            .write("policy", POLICY)
            .write("roster", ROSTER);
        Outcome::of(lab.program("mkfifo").arg("pipe")).exits(0);

        // Once the pipe is open, the first run has looked into the folder, and waits.
        let first = format!("grade spec --class class --out out --{piped} pipe");
        let mut first = lab.command(&first).stdout(Stdio::null()).spawn().unwrap();
        let mut pipe = File::options().write(true).open(lab.path("pipe")).unwrap();
        grade_class(&lab, &format!("--{other} {other}")).exits(0);
        pipe.write_all(text.as_bytes()).unwrap();
        drop(pipe);

        assert!(first.wait().unwrap().success());
        assert_eq!(finals(&lab, "out"), json!({"bob": 9, "cy": 0}), "{other}");
    }
}

#[test]
fn a_course_that_is_copied_or_moved_uses_its_own_files() {
    let original = marked_course();
    let (copied, moved) = (copy_of(&original), copy_of(&original));

    copied.edit("rules/policy.toml", "percent = 10", "percent = 50");
    grade_class(&copied, "").exits(0).says(&["differs from"]);
    assert_eq!(finals(&copied, "out"), json!({"bob": 5, "cy": 0}));

    drop(original);
    grade_class(&moved, "").exits(0);
    assert_eq!(finals(&moved, "out"), json!({"bob": 9, "cy": 0}));

    fs::remove_file(moved.path("rules/policy.toml")).unwrap();
    grade_class(&moved, "").exits(2).says(&["Give --policy"]);
}

#[test]
fn results_that_hold_only_the_whole_paths_survive_a_move_too() {
    let moved = copy_of(&marked_course());
    let mut results = saved(&moved, "out");
    let fields = results.as_object_mut().unwrap();
    fields.retain(|name, _| !name.ends_with("_from_here"));
    moved.write("out/results.json", results.to_string());

    grade_class(&moved, "").exits(0).says(&["is taken for it"]);
    assert_eq!(finals(&moved, "out"), json!({"bob": 9, "cy": 0}));
}

fn with_bob_regraded() -> Lab {
    let lab = lab();
    lab.write("class/bob/p.c", WRONG)
        .write("late/bob/p.c", RIGHT);
    grade_class(&lab, "").exits(0);
    lab.run("grade spec late/bob --out out").exits(0);
    lab
}

#[test]
fn a_student_who_was_regraded_alone_keeps_those_files() {
    let lab = copy_of(&with_bob_regraded());
    lab.edit("spec/spec.toml", "points = 10", "points = 20");
    for _ in 0..2 {
        grade_class(&lab, "").exits(0).says(&["late/bob"]);
        assert_eq!(bobs_score(&lab, "out"), 20);
    }

    lab.run("grade spec --class class --shard 1/1 --out shard");
    lab.run("merge shard --out out").says(&["keeps the mark"]);
    assert_eq!(bobs_score(&lab, "out"), 20);

    fs::remove_dir_all(lab.path("late")).unwrap();
    grade_class(&lab, "").exits(0).says(&["keeps the mark"]);
    assert_eq!(bobs_score(&lab, "out"), 20);

    lab.run("grade spec class/bob --out out").exits(0);
    let outcome = grade_class(&lab, "").exits(0);
    assert!(bobs_score(&lab, "out") == 0 && !outcome.stderr.contains("bob"));
}

#[test]
fn newer_files_in_the_class_count_again() {
    let lab = with_bob_regraded();
    lab.write("class/bob/p.c", RIGHT.replace("ok", "newer"));
    grade_class(&lab, "").says(&["the class has new files"]);
    assert_eq!(bobs_score(&lab, "out"), 0);
}

fn grade_shards_and_merge(lab: &Lab) -> Outcome {
    for index in 1..=2 {
        let args = format!("grade spec --class class --shard {index}/2 --out s{index}");
        lab.run(&args).exits(0);
    }
    lab.run("merge s1 s2/results.json --out out").exits(0)
}

#[test]
fn the_fixes_of_a_merged_folder_serve_its_shards() {
    let lab = lab();
    lab.write("class/bob/p.c", WRONG);
    grade_shards_and_merge(&lab);

    lab.write("out/fixed/bob/p.c", RIGHT);
    lab.run("merge s1 s2 --out out")
        .says(&["out/fixed/bob was not used"]);

    let merged = grade_shards_and_merge(&lab);
    assert!(bobs_score(&lab, "out") == 10 && !merged.stderr.contains("warning"));
}

#[test]
fn the_fixes_of_shards_serve_the_merged_folder() {
    let lab = lab();
    lab.write("class/bob/p.c", WRONG)
        .write("s1/fixed/bob/p.c", RIGHT)
        .write("s2/fixed/bob/p.c", RIGHT);
    grade_shards_and_merge(&lab);
    grade_class(&lab, "").exits(0);
    assert_eq!(bobs_score(&lab, "out"), 10);

    lab.write("out/fixed/bob/p.c", WRONG);
    grade_shards_and_merge(&lab).says(&["out/fixed/bob differ"]);
}

#[test]
fn a_merge_keeps_the_folders_roster_beside_the_shards_policy() {
    let lab = marked_course();
    lab.run("grade spec --class class --shard 1/1 --out shard --policy rules/policy.toml");
    lab.run("merge shard --out out").exits(0);
    assert_eq!(finals(&lab, "out"), json!({"bob": 9, "cy": 0}));
}

#[test]
fn the_pages_of_a_student_who_has_left_are_removed() {
    let lab = marked_course();
    let for_students = "grade spec --class class --roster roster.csv --audience student --out view";
    lab.run(for_students).exits(0);
    let pages = ["out/students", "out/staff/hand-ins", "view/students"];
    let pages = pages.map(|folder| lab.path(folder).join("cy.html"));
    assert!(pages.iter().all(|page| page.exists()));

    lab.edit("roster.csv", "cy\n", "")
        .write("out/students/letter.html", "Dear all");
    grade_class(&lab, "").exits(0);
    lab.run(for_students).exits(0);
    assert!(!pages.iter().any(|page| page.exists()));
    assert_eq!(files_under(&lab.path("out/students")).len(), 2);
}

#[test]
fn what_a_killed_run_half_wrote_is_removed_but_not_what_a_live_one_writes() {
    let lab = graded(&["bob"], "");
    let cache = ".cache/fairmark-cache/entries";
    for folder in ["out", "out/staff", "out/students", "up", cache] {
        lab.write(&format!("{folder}/.part-d3Ad00"), "half");
    }
    let live = File::create(lab.path("out/.part-l1vE00")).unwrap();
    live.lock().unwrap();

    lab.write("class/bob/p.c", format!("{RIGHT}\n"));
    grade_class(&lab, "").exits(0);
    lab.run("export out --to coursys --column auto --out up/marks.json");

    let mut left = files_under(&lab.path(""));
    left.retain(|(name, _)| name.contains(".part-"));
    assert_eq!(left, [("out/.part-l1vE00".into(), Vec::new())]);
}

/// Takes out of the results what the first release did not write.
fn as_first_release(lab: &Lab) {
    let mut results = saved(lab, "out");
    results.as_object_mut().unwrap().retain(|name, _| {
        !name.ends_with("_from_here") && !["stand_ins", "unknown_origins"].contains(&name.as_str())
    });
    lab.write("out/results.json", results.to_string());
}

#[test]
fn an_entry_and_its_fix_follow_a_hand_in_whose_id_has_changed() {
    for (file, former, id) in [
        ("pat_4101_88001_301234567_p.c", "pat_4101_88001", "pat_4101"),
        ("cy.c.gz", "cy.c", "cy"),
        ("bob.tar.zst", "bob.tar", "bob"),
    ] {
        let lab = graded(&[former], "");
        as_first_release(&lab);
        fs::remove_dir_all(lab.path("class")).unwrap();
        lab.write(&format!("class/{file}"), WRONG)
            .write(&format!("out/fixed/{former}/p.c"), RIGHT);

        grade_class(&lab, "").exits(0);
        assert_eq!(by_id(&saved(&lab, "out"), "/score"), json!({id: 10}));
    }
}

#[test]
fn a_copy_of_a_first_releases_folder_uses_its_own_policy() {
    let original = marked_course();
    as_first_release(&original);
    let copied = copy_of(&original);
    copied.edit("rules/policy.toml", "percent = 10", "percent = 50");

    grade_class(&copied, "").exits(0).says(&["differs from"]);
    assert_eq!(finals(&copied, "out"), json!({"bob": 5, "cy": 0}));
    assert!(!grade_class(&original, "").stderr.contains("warning"));
}

#[test]
fn undoing_a_regrade_that_the_first_release_did_not_record_gets_a_warning() {
    let lab = with_bob_regraded();
    as_first_release(&lab);
    lab.write("late/cy/p.c", RIGHT)
        .run("grade spec late/cy --out out")
        .exits(0);
    grade_class(&lab, "").says(&["warning: bob now has the mark for the class's files"]);
}

#[test]
fn an_earlier_zero_does_not_stand_for_a_hand_in_that_cannot_be_read() {
    let lab = lab();
    lab.write("class/bob/code.sh", "");
    grade_class(&lab, "").exits(0);
    lab.write("class/bob/code.sh", "git clone a\n# tag:v1\n");
    grade_class(&lab, "").exits(3);
    assert_eq!(bobs_score(&lab, "out"), Value::Null);
}

const MOODLE_BOB: &str = "class/Bob Ray_2_assignsubmission_file/p.c";

#[test]
fn files_that_were_graded_before_the_class_still_count() {
    for (file, id) in [("class/bob/p.c", "bob"), (MOODLE_BOB, "Bob Ray_2")] {
        let lab = lab();
        lab.write(file, WRONG)
            .write("late/bob/p.c", RIGHT)
            .write("roster.csv", "login,name\nbob,Bob Ray\n");
        lab.run("grade spec late/bob --out out --roster roster.csv")
            .exits(0);
        grade_class(&lab, "").says(&["before the class was"]);
        assert!(!grade_class(&lab, "").stderr.contains("warning"));
        assert_eq!(by_id(&saved(&lab, "out"), "/score"), json!({id: 10}));

        lab.write(file, RIGHT.replace("ok", "newer"));
        grade_class(&lab, "").says(&["the class has new files"]);
    }
}

#[test]
fn late_files_under_another_id_of_the_student_replace_the_classs() {
    for (file, id, late) in [
        (MOODLE_BOB, "Bob Ray_2", "bob.c"),
        ("class/raybob_4102_88002_p.c", "raybob_4102", "bob/p.c"),
        ("class/bob/p.c", "bob", "Bob/p.c"),
    ] {
        let lab = lab();
        lab.write(file, WRONG)
            .write(&format!("late/{late}"), RIGHT)
            .write("policy.toml", POLICY)
            .write("roster.csv", "login,name\nbob,Bob Ray\n");
        grade_class(&lab, "--roster roster.csv --policy policy.toml").exits(0);

        let late = late.trim_end_matches("/p.c");
        lab.run(&format!("grade spec late/{late} --out out"))
            .exits(0);
        grade_class(&lab, "").exits(0);
        assert_eq!(finals(&lab, "out"), json!({id: 9}));
    }
}

#[test]
fn the_classs_own_folder_is_no_stand_in() {
    let lab = graded(&["bob"], "");
    lab.write("class/bob/p.c", WRONG)
        .run("grade spec class/bob --out out")
        .exits(0);
    lab.write("class/bob/p.c", format!("{RIGHT}\n"));
    assert!(!grade_class(&lab, "").stderr.contains("warning"));
}

#[test]
fn without_a_roster_an_id_in_another_letter_case_gets_a_warning() {
    let lab = graded(&["bob"], "");
    lab.write("late/Bob/p.c", RIGHT)
        .run("grade spec late/Bob --out out")
        .says(&["Bob and bob are marked as two students"]);
}
