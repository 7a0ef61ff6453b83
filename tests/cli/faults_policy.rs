//! A policy means what its writer meant: its days, its times, and whom it names.

use crate::class::{by_id, saved};
use crate::faults_course::{grade_class, graded};
use crate::harness::*;
use serde_json::{Value, json};

const NEW_YORK: &str = "format = 1\ntime_zone = 'America/New_York'\n";

/// What `bob` loses. The deadline and the time of hand-in are TOML values.
#[track_caller]
fn late_percent(lab: &Lab, deadline: &str, late: &str, received: &str) -> Value {
    let terms = format!("deadline = {deadline}\nlate = {{ {late} }}\nreceived.bob = {received}\n");
    lab.write("policy.toml", format!("{NEW_YORK}{terms}"));
    grade_class(lab, "--policy policy.toml").exits(0);
    by_id(&saved(lab, "out"), "/standing/late_percent")["bob"].take()
}

#[test]
fn a_day_is_a_calendar_day_and_24h_is_24_hours() {
    let lab = graded(&["bob"], "");
    for (late, expected) in [
        ("percent = 10, per = '1d'", 10),
        ("percent = 10, per = '24h'", 20),
        ("percent = 10, grace = '1d'", 0),
        ("percent = 10, grace = '24h'", 10),
    ] {
        let percent = late_percent(&lab, "'2031-11-01 23:59'", late, "'2031-11-02 23:30'");
        assert_eq!(percent, expected, "{late}");
    }
}

#[test]
fn a_deadline_with_a_zone_lasts_until_its_minute_is_over() {
    let lab = graded(&["bob"], "");
    for (deadline, received, expected) in [
        ("'2031-03-04 23:59Z'", "2031-03-04T23:59:30Z", 0),
        ("2031-03-04T23:59Z", "2031-03-04T23:59:30Z", 0),
        ("'2031-03-04T18:59-05:00'", "2031-03-04T23:59:59.9Z", 0),
        ("'2031-03-04 23:59Z'", "2031-03-05T00:00:00Z", 10),
        ("2031-03-04T23:59:00Z", "2031-03-04T23:59:30Z", 10),
        ("2031-03-04T23:59:00Z", "'2031-03-04 23:59Z'", 0),
    ] {
        let percent = late_percent(&lab, deadline, "percent = 10", received);
        assert_eq!(percent, expected, "{deadline} {received}");
    }
}

#[test]
fn times_periods_and_percentages_are_read_as_people_write_them() {
    let lab = graded(&["bob"], "");
    let late = "percent = '10%', per = '1 day', grace = '0 minutes', max_percent = '25 %'";
    for (deadline, received, expected) in [
        ("'2031-03-04 11:59 PM'", "'2031-03-04 11:58 PM'", 0),
        ("'2031-03-04 11:59 PM'", "'2031-03-05 12:00 AM'", 10),
        ("'2031-03-04 9:00'", "'2031-03-05 9:01'", 20),
        ("'2031-03-04 23:59 UTC'", "'2031-03-04 19:00'", 10),
        ("'March 4, 2031'", "'2031/4/1'", 25),
    ] {
        let percent = late_percent(&lab, deadline, late, received);
        assert_eq!(percent, expected, "{deadline} {received}");
    }

    lab.edit("policy.toml", "March 4, 2031", "03/04/2031");
    grade_class(&lab, "")
        .exits(2)
        .says(&["policy.toml:3", "2031-03-04 23:59"]);
}

#[test]
fn a_zone_is_known_on_a_machine_that_lacks_it() {
    let lab = graded(&["bob"], "");
    let terms = "deadline = 2031-03-04\nextension.bob = 2031-07-04\n";
    lab.write("policy.toml", format!("{NEW_YORK}{terms}"))
        .write("zones/Only", "TZif");

    let mut command = lab.command("grade spec --class class --policy policy.toml");
    Outcome::of(command.env("TZDIR", lab.path("zones")))
        .exits(0)
        .says(&["2031-07-04 23:59 EDT"]);
}

#[test]
fn two_times_for_one_student_are_refused_before_anyone_is_graded() {
    let lab = graded(&["bob"], "");
    lab.write("roster.csv", "login,email,name\nbob,b.ray@x.edu,Bob Ray\n");
    let before = files_under(&lab.path("out"));

    for table in ["extension", "received"] {
        for other in ["Bob", "b.ray@x.edu", "Ray, Bob"] {
            let entries = format!("[{table}]\nbob = 2031-03-05\n'{other}' = 2031-03-06\n");
            lab.write("policy.toml", format!("{NEW_YORK}{entries}"));
            grade_class(&lab, "--policy policy.toml --roster roster.csv")
                .exits(2)
                .says(&["policy.toml", "`bob`", other, "two times"]);
        }
    }
    assert_eq!(files_under(&lab.path("out")), before);
}

#[test]
fn an_entry_for_nobody_stays_on_the_class_page_until_it_is_mended() {
    let lab = graded(&["bob"], "");
    let entries = "[extension]\n'<b>zed' = 2031-03-05\n";
    lab.write("policy.toml", format!("{NEW_YORK}{entries}"));

    grade_class(&lab, "--policy policy.toml").says(&["<b>zed"]);
    let page = lab.read("out/staff/index.html");
    assert!(page.contains("zed, which matches 0") && !page.contains("<b>zed"));
    assert!(!lab.read("out/students/bob.html").contains("zed"));

    lab.edit("policy.toml", "<b>zed", "bob");
    grade_class(&lab, "").exits(0);
    assert_eq!(saved(&lab, "out")["warnings"], json!(null));
    assert!(!lab.read("out/staff/index.html").contains("zed,"));
}
