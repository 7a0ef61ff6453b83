//! From a personal link to a mark, in a terminal; what is refused; tokens; and groups.

use super::course::*;
use super::visitor::CLASS;
use crate::harness::*;
use serde_json::json;

#[test]
fn a_student_hands_in_from_a_terminal_and_collect_writes_what_grade_writes() {
    let course = Lab::course("").serve();
    has(
        &course.read("server"),
        &["Sign in as prof", &format!("{}/sign-in/", course.url)],
    );
    course.run("pack c/lab --for student --out packed").exits(0);
    course.write("packed/p.c", failing("S"));

    let to = format!("submit --to {}", course.url);
    course
        .at_home("ada", "packed", &to)
        .exits(2)
        .says(&["fairmark login LINK"]);
    course
        .at_home(
            "ada",
            "",
            &format!("login {}", course.link("Ada@example.edu")),
        )
        .exits(0)
        .says(&["as ada"]);
    course
        .at_home("ada", "packed", "submit")
        .exits(0)
        .says(&["hand-in.zip"]);
    course
        .at_home("ada", "packed", &format!("{to} --release"))
        .exits(0)
        .says(&[
            "Receipt 1: attempt 1",
            "2/10 so far",
            "A token was spent",
            "Release tests: 3/3",
            "1 of 2 release tokens left",
        ]);

    course
        .at_home("bob", "", &format!("login {}", course.link("bob")))
        .exits(0);
    course.at_home("bob", "", "download lab").exits(0);
    course.write("lab/p.c", "not C");
    course
        .at_home("bob", "lab", "submit")
        .exits(0)
        .says(&["0/10"]);
    course.write("lab/p.c", failing("R"));
    let receipt = course
        .at_home("bob", "lab", "submit --no-wait")
        .exits(0)
        .stdout;
    assert!(receipt.contains("attempt 2") && !receipt.contains("/10"));
    course
        .at_home("bob", "lab", "token")
        .exits(0)
        .says(&["number 1, for-a-token, fails"]);
    course
        .at_home("bob", "lab", "status")
        .exits(0)
        .says(&["2/10 so far by the public checks  ← this attempt counts"]);
    course
        .at_home("bob", "", "status lab --attempt 1")
        .exits(0)
        .says(&["p.c:1"]);
    course.write("lab/p.c", "not C again");
    course
        .at_home("bob", "lab", "submit")
        .says(&["though attempt 2 did better"]);
    course.write("lab/p.c", failing("R"));
    let back = course.at_home("bob", "lab", "submit").exits(0).stdout;
    assert!(!back.contains("did better"), "{back}");

    course
        .write("class/ada/p.c", failing("S"))
        .write("class/bob/p.c", failing("R"));
    course
        .run("grade c/lab --class class --course c --out graded")
        .exits(0);
    let (collected, graded) = (
        course.collect("lab"),
        by_id(&course.read("graded/results.json")),
    );
    assert_eq!(collected["ada"]["score"], 5);
    for id in ["ada", "bob", "cy"] {
        for key in ["score", "tests", "standing", "files", "spec", "absent"] {
            assert_eq!(collected[id][key], graded[id][key], "{key} of {id}");
        }
    }
    let names =
        |folder| Vec::from_iter(files_under(&course.path(folder)).into_iter().map(|it| it.0));
    assert_eq!(names("out-lab"), names("graded"));
    assert_eq!(
        course.read("out-lab/grades.csv"),
        course.read("graded/grades.csv")
    );

    course.at_home("bob", "", "logout").exits(0);
    course
        .at_home("bob", "lab", "status")
        .exits(2)
        .says(&["not signed in"]);
}

#[test]
fn what_cannot_be_graded_is_told_at_once_and_gets_no_receipt() {
    let lab = Lab::course("");
    lab.append(
        "c/course.toml",
        "[server]\nattempts_per_hour = 2\nmax_upload = '64KiB'\n",
    )
    .edit(
        "c/lab/spec.toml",
        "files = [\"p.c\"]",
        "files = [\"p.c\", \"notes.txt\"]",
    )
    .write("c/lab/model/notes.txt", "none");
    let course = lab.serve();
    let (ada, path, code) = (course.visitor("ada"), "/assignments/lab/attempts", echo(""));
    let code = code.as_bytes();

    ada.upload(path, &[], &[])
        .is(422)
        .says(&["no file was sent", "p.c and notes.txt"]);
    ada.upload(path, &[], &[("<i>.pdf", b"%PDF\0")])
        .is(422)
        .says(&["nothing to grade in &#60;i&#62;.pdf"]);
    ada.upload(path, &[], &[("p.c", code)])
        .is(422)
        .says(&["notes.txt is missing"]);
    ada.upload(path, &[], &[("work.zip", b"PK\x03\x04 cut short")])
        .is(422)
        .says(&["work.zip cannot be read"]);
    ada.upload(path, &[], &[("../p.c", code)])
        .is(422)
        .says(&["cannot be a file"]);
    ada.upload(path, &[], &[("p.c", code), ("p.c", b"")])
        .is(422)
        .says(&["two files are called p.c"]);
    ada.upload(path, &[], &[("p.c", &vec![b' '; 4 << 20])])
        .is(413)
        .says(&["limit of 64 KiB"]);
    let cut = b"--B\r\nContent-Disposition: form-data; name=\"f\"; filename=\"p.c\"\r\n\r\nint";
    ada.try_send("POST", path, "multipart/form-data; boundary=B", cut.into())
        .unwrap()
        .is(400);
    assert_eq!(ada.details("lab")["attempts"], json!([]));

    ada.follow(ada.upload(path, &[("anyway", "yes")], &[("p.c", code)]))
        .says(&["Receipt 1"]);
    let zip = zip(&[("mine/p.c", &echo("")), ("mine/notes.txt", "x")]);
    ada.follow(ada.upload(path, &[], &[("Work.zip", &zip)]))
        .says(&["notes.txt, p.c"]);
    assert_eq!(ada.get("/attempts/2/files").bytes, zip);
    ada.upload(path, &[], &[("Work.zip", &zip)])
        .is(429)
        .says(&["limit of 2 attempts an hour"]);
    assert!(files_under(&course.path("c/server-data/incoming")).is_empty());
}

#[test]
fn a_group_shares_its_attempts_and_cannot_overdraw_its_tokens() {
    let course = Lab::course("").serve();
    let members = [course.visitor("cy"), course.visitor("di")];
    has(
        &members[0].spend_token(members[1].hand_in(&failing("p"))),
        &["public checks must pass first"],
    );

    let receipts =
        Vec::from_iter((0..6).map(|it| members[it % 2].hand_in(&echo(&format!("// {it}")))));
    let answers: Vec<String> = std::thread::scope(|scope| {
        let each = receipts.iter().zip(members.iter().cycle());
        let asking = Vec::from_iter(
            each.map(|(&receipt, member)| scope.spawn(move || member.spend_token(receipt))),
        );
        asking.into_iter().map(|it| it.join().unwrap()).collect()
    });
    let with = |words| answers.iter().filter(|it| it.contains(words)).count();
    assert_eq!(
        (
            with("A token was spent"),
            with("Release tests"),
            with("no token to spend")
        ),
        (2, 2, 4)
    );

    let paid = receipts[answers
        .iter()
        .position(|it| it.contains("was spent"))
        .unwrap()];
    has(
        &members[0].spend_token(paid),
        &["this is free", "Release tests: 3/3"],
    );
    let details = members[1].details("lab");
    assert_eq!(
        (
            details["attempts"].as_array().unwrap().len(),
            &details["tokens"]["left"]
        ),
        (7, &json!(0))
    );
    assert!(details["tokens"]["next"].is_string());
    assert_eq!(course.visitor("ada").details("lab")["tokens"]["left"], 2);

    let group = &course.collect("lab")["Team/Blue"];
    assert_eq!(
        (&group["score"], group["people"].as_array().unwrap().len()),
        (&json!(10), 2)
    );
}

#[test]
fn a_change_of_the_roster_takes_nobodys_work_away() {
    let course = Lab::course("").serve();
    let (ada, di, staff) = (
        course.visitor("ada"),
        course.visitor("di"),
        course.visitor("prof"),
    );
    let (alone, together) = (ada.hand_in(&failing("S")), di.hand_in(&echo("")));

    course.write(
        "c/roster.csv",
        "email;login;team\nada@example.edu;ada;Red\n;cy;Team/Blue\n;di;Red\n",
    );
    ada.get(&format!("/attempts/{together}")).is(404);
    di.get(&format!("/attempts/{alone}")).is(404);
    let marks = course.collect("lab");
    assert_eq!(
        (
            &marks["ada"]["score"],
            marks["Team/Blue"]["people"].as_array().unwrap().len()
        ),
        (&json!(5), 2)
    );
    staff
        .get(CLASS)
        .says(&["The roster has moved these students"]);

    for id in ["ada", "di"] {
        staff.follow(staff.post(&format!("{CLASS}/students/{id}/move"), &[]));
    }
    di.get(&format!("/attempts/{alone}")).is(200);
    di.get(&format!("/attempts/{together}")).is(404);
    let marks = course.collect("lab");
    assert_eq!(
        Vec::from_iter(marks.as_object().unwrap().keys()),
        ["Red", "Team/Blue"]
    );
    assert_eq!(
        (&marks["Red"]["score"], &marks["Team/Blue"]["score"]),
        (&json!(5), &json!(10))
    );
}

#[test]
fn a_group_takes_in_a_newcomer_only_until_its_deadline() {
    let course = Lab::course(&format!("deadline = '{}'", hours_from_now(5))).serve();
    let (ada, bob, staff) = (
        course.visitor("ada"),
        course.visitor("bob"),
        course.visitor("prof"),
    );
    let attempt = format!("/attempts/{}", course.visitor("di").hand_in(&echo("")));

    course.edit(
        "c/roster.csv",
        "ada@example.edu,",
        "ada@example.edu,Team/Blue",
    );
    ada.get(&attempt).is(200);
    course.write(
        "c/policy.toml",
        "format = 1\ntime_zone = 'UTC'\ndeadline = '2020-01-01'",
    );
    course.edit(
        "c/roster.csv",
        "bob@example.edu,",
        "bob@example.edu,Team/Blue",
    );
    ada.get(&attempt).is(200);
    bob.get(&attempt).is(404);
    assert_eq!(course.collect("lab")["bob"]["absent"], true);

    staff
        .get(CLASS)
        .says(&["The roster has moved these students", ">bob</a>."]);
    staff.follow(staff.post(&format!("{CLASS}/students/bob/move"), &[]));
    bob.get(&attempt).is(200);
}

#[test]
fn one_token_buys_one_answer() {
    let course = Lab::course("").serve();
    let ada = course.visitor("ada");
    // Its verdict is not cached, since it looks like a fault of the machine.
    let code = echo("if (line[0] == 'R') kill(getpid(), 9);");
    let (first, second) = (ada.hand_in(&code), ada.hand_in(&code));
    has(
        &ada.spend_token(first),
        &["A token was spent", "for-a-token, fails"],
    );

    course.wait_until_idle();
    let mut course = course;
    course.flags = "-v".into();
    course.start_again();
    course.wait_until_idle();
    let runs = course.log().matches("for-a-token").count();
    for receipt in [first, second] {
        has(
            &ada.spend_token(receipt),
            &["so this is free", "for-a-token, fails"],
        );
    }
    assert_eq!(course.log().matches("for-a-token").count(), runs);
    ada.spend_token(ada.hand_in(&echo("")));
    assert!(course.log().matches("for-a-token").count() > runs);
}

#[test]
fn a_download_is_taken_in_once_and_exported_again() {
    let course = Lab::course(&format!(
        "deadline = '{}'\n[late]\npercent = 50",
        hours_from_now(-5)
    ))
    .serve();
    let (staff, path) = (course.visitor("prof"), format!("{CLASS}/import"));
    let download = zip(&[
        ("sampleada_4101_88001_p.c", &echo("")),
        ("samplecy_LATE_4102_88002_p-1.c", &echo("")),
        ("nobody_4103_88003_p.c", &echo("")),
    ]);

    staff
        .upload(&path, &[], &[("x.zip", b"text")])
        .is(422)
        .says(&["x.zip: this is not a zip"]);
    let take = || staff.follow(staff.upload(&path, &[], &[("submissions.zip", &download)]));
    take().says(&["Took in 2 hand-ins", "nobody_4103 is not taken"]);
    take().says(&["Took in 0 hand-ins. 2 had been taken in before"]);
    course.wait_until_idle();

    let gradebook = b"Student,ID,SIS Login ID,Section,Lab\nA,1,ada,s,\nB,2,bob,s,\nD,4,di,s,\n";
    let fields = [("lms", "canvas"), ("column", "Lab")];
    staff
        .upload(
            &format!("{CLASS}/exports"),
            &fields,
            &[("grades.csv", gradebook)],
        )
        .is(200)
        .says(&["2 marks", "bob is left as it is"]);
    staff
        .get(&format!("{CLASS}/exports/for-lms"))
        .says(&["ada,s,10\n", "di,s,5\n"]);
    course.collect("lab");
    assert_eq!(
        staff.get(&format!("{CLASS}/exports/grades.csv")).text,
        course.read("out-lab/grades.csv")
    );
}

#[test]
fn a_download_with_no_times_replaces_work_on_the_server_only_when_asked_to() {
    let course = Lab::course("").serve();
    let (ada, staff) = (course.visitor("ada"), course.visitor("prof"));
    ada.hand_in(&echo(""));
    let download = zip(&[("sampleada_4101_88001_p.c", &failing("S"))]);
    let (path, files) = (
        format!("{CLASS}/import"),
        [("submissions.zip", &download[..])],
    );

    staff
        .follow(staff.upload(&path, &[], &files))
        .says(&["Took in 0", "on the server: ada."]);
    staff
        .follow(staff.upload(&path, &[("replaces", "yes")], &files))
        .says(&["Took in 1"]);
    staff
        .get("/staff/history")
        .says(&["imported their hand-in"]);
}

#[test]
fn an_empty_file_is_told_at_once_and_a_zip_of_the_one_file_needs_no_guess() {
    let course = Lab::course("").serve();
    let (ada, path) = (course.visitor("ada"), "/api/assignments/lab/attempts");
    ada.upload(path, &[], &[("p.c", b"")])
        .is(422)
        .says(&["no work of yours in p.c", "--anyway"]);

    let packed = zip(&[("p.c", &echo(""))]);
    let sent = ada
        .upload(path, &[], &[("hand-in.zip", &packed)])
        .is(200)
        .json();
    let report = ada.settled(sent["line"]["receipt"].as_u64().unwrap())["report"].to_string();
    assert!(
        report.contains("/10") && !report.contains("hand-in.zip"),
        "{report}"
    );
}

#[test]
fn work_that_would_be_left_behind_is_told_before_it_replaces_an_attempt() {
    let course = Lab::course("").serve();
    course
        .at_home("ada", "", &format!("login {}", course.link("ada")))
        .exits(0);
    course
        .at_home("ada", "", "download lab --out home")
        .exits(0);
    course
        .write("home/p.c", failing("P"))
        .write("home/work/p.c", echo(""));

    for (folder, args) in [("home/work", "submit"), ("home", "submit work/p.c")] {
        course
            .at_home("ada", folder, args)
            .exits(2)
            .says(&["work/p.c: this would not be handed in"]);
    }
    course
        .at_home("ada", "home", "submit p.c --no-wait")
        .exits(0)
        .says(&["attempt 1"]);
}
