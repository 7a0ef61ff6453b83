//! `course.toml`, late days, and the term's sheet.

use crate::class::{RIGHT, by_id, lab, saved};
use crate::harness::*;

const COURSE: &str = "format = 1\nname = 'CS 101'\nroster = 'roster.csv'\nstaff = ['prof']\n\
    late_days = 3\nextra_late_days.cy = 1\n\
    [[assignment]]\nspec = 'one'\npolicy = 'one.toml'\n\
    [[assignment]]\nspec = 'two'\npolicy = 'two.toml'\n\
    [[assignment]]\nspec = 'three'\n";

fn policy(received: &str) -> String {
    format!(
        "format = 1\ntime_zone = 'UTC'\ndeadline = '2031-03-01'\n\
         late = {{ percent = 10, per = '1d' }}\n[received]\n{received}\n"
    )
}

fn course() -> Lab {
    let lab = lab();
    for name in ["one", "two", "three"] {
        let spec = lab
            .read("spec/spec.toml")
            .replace("\"t\"", &format!("'{name}'"));
        lab.write(&format!("{name}/spec.toml"), spec);
    }
    lab.write("course.toml", COURSE)
        .write(
            "roster.csv",
            "login,name,group\nada,Ada,\nbob,=Bob,red\ncy,Cy,red\n",
        )
        .write(
            "one.toml",
            policy("ada = '2031-03-03 12:00'\nbob = '2031-03-03 12:00'"),
        )
        .write(
            "two.toml",
            policy("ada = '2031-03-04 12:00'\nred = '2031-03-03 12:00'"),
        );
    for hand_in in ["first/ada", "first/bob", "second/ada", "second/red"] {
        lab.write(&format!("{hand_in}/p.c"), RIGHT);
    }
    lab
}

#[test]
fn late_days_run_through_the_term_and_a_group_has_those_of_its_poorest_member() {
    let lab = course();
    lab.run("grade two --class second --out marks/two").exits(0);
    lab.run("grade one --class first --course . --out marks/one")
        .exits(0)
        .says(&["2 late days spent"]);

    assert_eq!(
        lab.run("term .")
            .exits(0)
            .says(&["three has no marks"])
            .stdout,
        "id,name,one,two,three,late_days_spent,late_days_left,remarks\n\
         ada,Ada,10,8,,3,0,\n\
         bob,'=Bob,10,9,,3,0,\n\
         cy,Cy,0,9,,1,3,one: no hand-in\n"
    );

    // An extension gives the days back, and the later folder's own marks follow.
    lab.write(
        "one.toml",
        lab.read("one.toml") + "[extension]\nada = '2031-03-03'",
    );
    lab.run("term . --out term.csv")
        .exits(0)
        .says(&["two: ada: 8 → 10"]);
    lab.run("grade two --class second --out marks/two")
        .exits(0)
        .says(&["no mark has changed"]);
    assert_eq!(
        by_id(&saved(&lab, "marks/two"), "/standing/late_days")["ada"],
        3
    );
}

#[test]
fn an_assignment_takes_no_more_than_its_own_limit() {
    let lab = course();
    lab.edit(
        "course.toml",
        "spec = 'one'",
        "spec = 'one'\nmax_late_days = 1",
    );
    lab.run("grade one --class first --course . --out marks/one")
        .exits(0);
    lab.run("term .").exits(0).says(&["ada,Ada,9,,,1,2,"]);
    lab.run("grade one --class first --course . --out other")
        .says(&["does not count this folder"]);
}

#[test]
fn a_course_that_cannot_be_meant_is_refused() {
    for (from, to, problem) in [
        ("late_days = 3", "late_days = -1", "late_days"),
        ("late_days = 3", "late_day = 3", "late_days"),
        ("spec = 'three'", "spec = 'one'", "the same name"),
        ("'two.toml'", "'gone.toml'", "gone.toml"),
        ("format = 1", "format = 2", "newer"),
    ] {
        course()
            .edit("course.toml", from, to)
            .run("term .")
            .exits(2)
            .says(&["course.toml", problem]);
    }
    course()
        .run("grade spec --class first --course .")
        .exits(2)
        .says(&["no [[assignment]]"]);
}
