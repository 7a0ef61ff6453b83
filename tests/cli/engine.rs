//! What the engine promises through the command: the same marks at any number of jobs, whatever a
//! message says, and a log that tells why.

use crate::harness::*;

/// Three secret checks in one all-or-nothing test. The program is wrong in the first and the last.
fn lab_with_hidden_checks() -> Lab {
    let keys = "visibility = 'secret'\neach_args = [['slow'], ['ok'], ['hush']]\nstdout = 'ok'";
    Lab::c(
        &output_test("a", keys),
        "if (argv[1][0] == 's') sleep(1); printf(\"%s\", argv[1]);",
    )
}

#[test]
fn results_are_the_same_at_any_number_of_jobs() {
    let lab = lab_with_hidden_checks();
    let grade = |jobs| {
        lab.run(&format!(
            "grade spec ada --format json --no-cache --jobs {jobs}"
        ))
    };

    // With five jobs the later checks end before the first, and with one they never start.
    let (on_one, on_five) = (grade(1).exits(0), grade(5).exits(0));

    assert_eq!(on_one.stdout, on_five.stdout);
    let checks = on_five.json()["submissions"][0]["tests"][0]["checks"].take();
    let found = [0, 1, 2].map(|index| checks[index]["status"].as_str().unwrap());
    assert_eq!(found, ["wrong", "skipped", "skipped"]);
}

#[test_with::executable(python3)]
#[test]
fn a_driver_that_fails_withholds_the_mark_whatever_its_words() {
    let head = "format = 1\nname = 't'\nreference = 'model'\n\
                [language.python]\nfiles = ['p.py']\nprovided = 'given'\n\
                programs.p.sources = ['driver.py', 'p.py']\n";

    for words in [
        "data.txt is absent",
        "data.txt is missing",
        "no file matches *.txt",
    ] {
        let lab = Lab::new();
        lab.write(
            "spec/spec.toml",
            format!("{head}{}", output_test("a", "stdout = 'ok'")),
        )
        .write(
            "spec/given/driver.py",
            format!("import p\nraise SystemError({words:?})\n"),
        )
        .write("spec/model/p.py", "x = 1\n")
        .write("ada/p.py", "x = 2\n");

        lab.run("grade spec ada")
            .exits(3)
            .says(&["withheld", words]);
    }
}

#[test]
fn the_log_says_what_was_guessed_built_and_reused_and_leaves_the_results_alone() {
    let lab = Lab::c(&output_test("a", "stdout = 'ok'"), "printf(\"no\");");
    std::fs::rename(lab.path("ada/p.c"), lab.path("ada/P.C")).unwrap();

    let first = lab.run("grade spec ada -v").exits(0);
    let second = lab.run("-v grade spec ada").exits(0);
    let quiet = lab.run("grade spec ada").exits(0);

    has(
        &first.stderr,
        &[
            "id=ada",
            "P.C",
            "building: ",
            "check a/1: wrong",
            "test a earns 0/1",
        ],
    );
    has(&second.stderr, &["reused the verdict"]);
    assert!(!second.stderr.contains("building: "));
    assert_eq!((&first.stdout, quiet.stderr.as_str()), (&quiet.stdout, ""));
}

#[test]
fn the_log_tells_a_student_nothing_hidden() {
    let lab = lab_with_hidden_checks();
    lab.run("pack spec --for student --out home").exits(0);
    lab.write("home/p.c", lab.read("ada/p.c"));
    has(&lab.run("grade spec ada -v").stderr, &["wrong"]);

    for command in [
        "grade spec ada --audience student",
        "release spec ada --student a",
        "check home",
    ] {
        let log = lab.run(&format!("{command} -v")).stderr;
        assert!(
            !log.is_empty() && !log.contains("wrong") && !log.contains("hush"),
            "{log}"
        );
    }
}

#[test]
fn a_students_text_stays_text_in_the_log() {
    let lab = Lab::c(&output_test("a", "stdout = 'ok'"), "");
    lab.edit("spec/spec.toml", "p.c", "*.c")
        .write(
            "class/\x1b[2Jbob\nx/\x1b]0;a\x07.c",
            c_main("puts(\"\\033[31m\");"),
        )
        .write("class/cy/\r.c", "\x1b[1m");

    let log = lab.run("grade spec --class class -v").stderr;

    has(&log, &["bob", "building: "]);
    assert!(log.chars().all(|c| c == '\n' || !c.is_control()), "{log:?}");
    assert!(!log.contains("bob\n"));
}

#[test]
fn a_save_during_a_watched_check_ends_it() {
    let keys = "stdout = 'ok'\nlimits.wall = '55s'";
    let lab = Lab::c(&output_test("a", keys), "printf(\"ok\");");
    lab.run("pack spec --for student --out home").exits(0);
    lab.write("home/p.c", c_main("sleep(50);"));
    let mut watcher = lab
        .program("timeout")
        .args(["90", FAIRMARK, "check", "home", "--watch", "-v"])
        .stdout(std::fs::File::create(lab.path("out")).unwrap())
        .stderr(std::fs::File::create(lab.path("log")).unwrap())
        .spawn()
        .unwrap();

    eventually("the slow program is built", || {
        lab.read("log").contains("building: ")
    });
    lab.write("home/p.c", lab.read("ada/p.c"));
    eventually("the change is checked", || lab.read("out").contains("1/1"));

    Outcome::of(lab.program("kill").arg(watcher.id().to_string())).exits(0);
    watcher.wait().unwrap();
    assert!(!lab.read("out").contains("0/1") && !lab.read("out").contains("withheld"));
}

#[test]
fn large_answers_hold_no_files_open_whether_fresh_or_from_the_cache() {
    let args: Vec<String> = (0..80).map(|number| format!("['{number}']")).collect();
    let keys = format!(
        "from_reference = ['stdout']\neach_args = [{}]",
        args.join(", ")
    );
    let lab = Lab::c(&output_test("a", &keys), "printf(\"%1100000s\", argv[1]);");
    lab.edit(
        "spec/spec.toml",
        "[language.c]",
        "reference = 'model'\n[language.c]",
    )
    .write("spec/model/p.c", lab.read("ada/p.c"));

    for _ in ["fresh", "from the cache"] {
        let script = "ulimit -n 64 && exec \"$0\" grade spec ada --jobs 1";
        Outcome::of(lab.program("sh").args(["-c", script, FAIRMARK]))
            .exits(0)
            .says(&["ada  1/1"]);
    }
}
