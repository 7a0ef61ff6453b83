//! A receipt is a promise, and the queue is fair.

use super::course::*;
use super::visitor::{CLASS, Visitor};
use crate::harness::*;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

const FAULTS: [&str; 4] = ["x", "p", "R", "RS"];

pub fn big_class(lab: &Lab, size: usize) {
    lab.write(
        "c/roster.csv",
        String::from_iter((0..=size).map(|it| {
            if it == 0 {
                "id\n".into()
            } else {
                format!("s{it}\n")
            }
        })),
    );
}

pub fn all_students(course: &Course) -> Vec<Visitor> {
    let links = course.run("invite c --all").exits(0).stdout;
    links
        .lines()
        .skip(1)
        .map(|row| Visitor::with_link(row.rsplit(',').next().unwrap()))
        .collect()
}

#[test]
fn after_kills_at_random_moments_of_a_rush_every_receipt_has_the_mark_that_grade_gives() {
    let lab = Lab::course("");
    big_class(&lab, 12);
    let mut course = lab.serve();
    let (students, receipts, is_over) = (
        all_students(&course),
        Mutex::new(BTreeMap::new()),
        AtomicBool::new(false),
    );

    let rush = |first: usize| {
        for turn in (first..48).step_by(3) {
            let code = failing(FAULTS[turn % 4]) + &format!("// {}\n", turn / 8);
            let answer = (0..600).find_map(|_| {
                std::thread::sleep(Duration::from_millis(100));
                students[turn % 12]
                    .try_upload(
                        "/api/assignments/lab/attempts",
                        &[],
                        &[("p.c", code.as_bytes())],
                    )
                    .ok()
            });
            let receipt = answer.unwrap().is(200).json()["line"]["receipt"]
                .as_u64()
                .unwrap();
            assert!(
                receipts
                    .lock()
                    .unwrap()
                    .insert(receipt, (turn % 12, code))
                    .is_none()
            );
        }
    };
    let (mut random, mut kills) = (oorandom::Rand32::new(std::process::id().into()), 0);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::scope(|inner| {
                (0..3).for_each(|first| _ = inner.spawn(move || rush(first)))
            });
            is_over.store(true, Ordering::Relaxed);
        });
        while kills < 6 || (!is_over.load(Ordering::Relaxed) && kills < 40) {
            std::thread::sleep(Duration::from_millis(random.rand_range(0..700).into()));
            course.start_again();
            kills += 1;
        }
    });
    course.wait_until_idle();

    let (receipts, staff) = (receipts.into_inner().unwrap(), course.visitor("prof"));
    for (receipt, (_, code)) in &receipts {
        course.write(&format!("class/{receipt}/p.c"), code);
    }
    let graded = by_id(
        &course
            .run("grade c/lab --class class --format json")
            .exits(0)
            .stdout,
    );
    assert_eq!(receipts.len(), 48);
    for (receipt, (student, code)) in &receipts {
        assert_eq!(
            &students[*student]
                .get(&format!("/attempts/{receipt}/files"))
                .text,
            code
        );
        let score = &graded[receipt.to_string()]["score"];
        staff
            .get(&format!("/staff/attempts/{receipt}"))
            .says(&[&format!("\"figure\">{score}/10<")]);
    }
}

#[test]
fn an_endless_loop_holds_up_no_other_student() {
    let lab = Lab::course("");
    let checks = String::from_iter((0..40).map(|it| {
        format!("{{ kind = 'output', program = 'p', stdin = 'p{it}', stdout = 'p{it}' }},")
    }));
    lab.append(
        "c/lab/spec.toml",
        &format!(
            "[[test]]\nname = 'many'\npoints = 1\ncredit = 'proportional'\n\
        limits.cpu = '1s'\ncheck = [{checks}]"
        ),
    );
    let course = lab.serve_with("--jobs 1");
    let (ada, bob) = (course.visitor("ada"), course.visitor("bob"));

    let endless = ada.hand_in(&echo("for (;;);"));
    course.visitor("prof").wait_for("/staff/queue", "running");
    has(
        bob.settled(bob.hand_in(&echo("")))["report"]
            .as_str()
            .unwrap(),
        &["3/11"],
    );
    assert!(ada.get(&format!("/api/attempts/{endless}")).json()["report"].is_null());
}

#[test]
fn no_answer_waits_for_a_hidden_check() {
    let lab = Lab::course("");
    lab.edit("c/lab/spec.toml", "cpu = \"2s\"", "wall = \"10min\"");
    let course = lab.serve_with("--jobs 1");
    let (ada, bob, staff) = (
        course.visitor("ada"),
        course.visitor("bob"),
        course.visitor("prof"),
    );

    // It outlasts each wait of this test.
    let sleeper = echo("if (line[0] == 'S') { alarm(240); sleep(200); }");
    let first = ada.hand_in(&sleeper);
    ada.settled(first);
    staff.wait_for("/staff/queue", "running, 1 s");
    has(&ada.spend_token(first), &["Release tests: 3/3"]);
    ada.settled(ada.hand_in(&(sleeper + "//")));
    bob.settled(bob.hand_in(&echo("")));
    staff.get(CLASS).says(&["waiting to be graded"]);
}

#[test]
fn a_restart_grades_nothing_again() {
    let mut course = Lab::course("").serve();
    course.visitor("ada").hand_in(&echo(""));
    course.wait_until_idle();
    has(&course.log(), &["done with its public checks"]);

    course.start_again();
    course.wait_until_idle();
    assert_eq!(
        course.log().matches("done with").count(),
        2,
        "{}",
        course.log()
    );
}
