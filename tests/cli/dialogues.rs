//! The `dialogue` kind, on programs that ask, loop, sleep and crash.

use crate::harness::*;

const PYRAMID: &str = "steps = [{ send = \"-1\" }, { send = \"2\" }, { expect = \" #\\n##\\n\" }]";
const REJECTS: &str = "steps = [{ send = \"-1\" }, { asks_again = true }]";

const ASK: &str = "int n; printf(\"Height: \"); if (scanf(\"%d\", &n) != 1) return 1;";
const DRAW: &str = "puts(\" #\"); puts(\"##\");";

fn dialogue_test(name: &str, keys: &str) -> String {
    output_test(
        name,
        &format!("limits = {{ cpu = \"500ms\", wall = \"2s\" }}\n{keys}"),
    )
    .replace("\"output\"", "\"dialogue\"")
}

/// The statuses of the pyramid and of the rejection, and the feedback on the first.
fn pyramid(main: &str) -> (String, String) {
    let ada = Lab::c(
        &(dialogue_test("a", PYRAMID) + &dialogue_test("b", REJECTS)),
        main,
    )
    .grade();
    (statuses(&ada).join(" "), feedback(&ada, 0).to_owned())
}

fn python(keys: &str, code: &str) -> Lab {
    let program = "files = [\"p.py\"]\nprograms.p.sources = [\"p.py\"]";
    let lab = Lab::with_language(
        "python",
        program,
        &dialogue_test("a", keys)
            .replace("500ms", "2s")
            .replace("wall = \"2s\"", "wall = \"9s\""),
    );
    lab.write("ada/p.py", code);
    lab
}

#[test]
fn a_program_rejects_by_asking_again_however_long_it_thinks() {
    let slow = format!(
        "for (;;) {{ usleep(400000); {ASK} if (n > 0) break; }} puts(\" #\"); usleep(400000); puts(\"##\");"
    );
    assert_eq!(pyramid(&slow).0, "passed passed");
}

#[test]
fn an_endless_loop_or_sleep_is_never_a_rejection() {
    assert_eq!(
        pyramid(&format!("{ASK} while (n < 0) {{}} {DRAW}")).0,
        "cpu-limit cpu-limit"
    );
    assert_eq!(
        pyramid(&format!("{ASK} while (n < 0) sleep(1); {DRAW}")).0,
        "wall-limit wall-limit"
    );

    let (statuses, said) = pyramid(&format!(
        "{ASK} while (n < 0) printf(\"Height: \\n\"); {DRAW}"
    ));
    assert!(
        !statuses.contains("passed") && said.lines().count() < 40,
        "{statuses} {said}"
    );
}

#[test]
fn a_failure_shows_the_screen() {
    let (statuses, said) = pyramid(&format!("{ASK} puts(\"Bye\");"));
    assert_eq!(statuses, "wrong wrong");
    let expected = "after `-1` the program ended, and should have asked again\non the screen:\n  \
                    $ ./p\n  Height: -1⏎\n  Bye";
    assert_eq!(said, expected);

    let (statuses, said) = pyramid(&format!(
        "for (;;) {{ {ASK} if (n > 0) break; }} puts(\"#\"); puts(\"##\");"
    ));
    assert_eq!(statuses, "wrong passed");
    has(
        &said,
        &["line 1, column 1", "  Height: -1⏎\n  Height: 2⏎\n  #\n  ##"],
    );
}

#[test]
fn after_the_last_step_the_program_must_end_well() {
    let asking = format!("for (;;) {{ {ASK} if (n > 0) break; }} {DRAW}");
    has(
        &pyramid(&format!("{asking} return 3;")).1,
        &["the exit code is 3"],
    );
    has(&pyramid(&format!("{asking} abort();")).1, &["SIGABRT"]);
    has(
        &pyramid(&format!("{asking} for (;;) clearerr(stdin), getchar();")).1,
        &["still asks for input"],
    );
    assert_eq!(
        pyramid(&format!("{asking} while (getchar() != EOF) {{}}")).0,
        "passed passed"
    );
}

#[test]
fn arguments_and_an_exit_code_need_no_steps() {
    let keys = "steps = []\nargs = [\"2x\"]\nexit_code = 1";
    Lab::c(
        &dialogue_test("a", keys),
        "return strcmp(argv[1], \"2x\") == 0;",
    )
    .passes();

    let ada = Lab::c(&dialogue_test("a", keys), "getchar();").grade();
    has(
        feedback(&ada, 0),
        &["the exit code is 0, and should be 1", "$ ./p 2x"],
    );
}

#[test_with::executable(python3)]
#[test]
fn the_terminal_is_a_real_one_for_every_way_of_reading() {
    let code = "import getpass, os, select, subprocess, sys, threading\n\
        assert all(map(os.isatty, (0, 1, 2))) and os.tcgetpgrp(0) == os.getpgrp()\n\
        got = [input('a? '), getpass.getpass('b? ')]\n\
        print('c?', end='', flush=True); select.select([0], [], []); got.append(input())\n\
        reader = threading.Thread(target=lambda: got.append(input('d? '))); reader.start(); reader.join()\n\
        got.append(subprocess.check_output('read x; echo $x', shell=True, text=True).strip())\n\
        print(*got, *sys.stdin.read().split())\n";
    let steps = "steps = [{ expect = \"a? \" }, { send = \"1\" }, { send = \"é\" }, { send = \"3\" }, \
                 { send = \"4\" }, { send = \"5\" }, { send = \"6\" }, { end_input = true }, \
                 { expect = \"1 é 3 4 5 6\\n\" }]";

    let lab = python(steps, code);
    lab.passes();
    lab.run("grade spec ada --without namespaces")
        .exits(0)
        .says(&["ada  1/1"]);
}

#[test_with::executable(python3)]
#[test]
fn a_number_in_a_prompt_is_no_answer_and_a_pattern_has_words_of_its_own() {
    let contains = "compare = \"contains\"\nsteps = [{ send = \"41\" }, { expect = \"4\" }]";
    python(contains, "input('Cents: '); print('Coins: 4.')").passes();
    let ada = python(contains, "input('From 4 up: '); print(14)").grade();
    has(
        feedback(&ada, 0),
        &["the output should contain `4`", "From 4 up: 41⏎"],
    );

    let pattern =
        "steps = [{ expect = '[Cc]ode:\\s*b\\n', compare = \"pattern\", shown_as = \"code: b\" }]";
    python(pattern, "print('Code:  b')").passes();
    let ada = python(pattern, "print('code: c')").grade();
    assert!(feedback(&ada, 0).starts_with("the output should be like `code: b`\non the screen"));
}

#[test_with::executable(python3)]
#[test]
fn a_crash_is_placed_at_the_students_line() {
    let ada = python(REJECTS, "text = input()\nprint(1 / (int(text) + 1))").grade();
    assert_eq!(ada["tests"][0]["checks"][0]["location"]["line"], 2);
    has(
        feedback(&ada, 0),
        &["stopped with an error: ZeroDivisionError"],
    );
}

#[test]
fn a_step_that_cannot_be_played_is_refused() {
    for (steps, words) in [
        ("[]", "expects nothing"),
        ("[{ send = \"1\\n\" }]", "cannot be typed as one line"),
        ("[{ send = \"1\", expect = \"2\" }]", "this is not one step"),
        (
            "[{ asks_again = true }, { send = \"1\" }]",
            "ends the dialogue",
        ),
        (
            "[{ expect = \"(\", compare = \"pattern\" }]",
            "not a valid pattern",
        ),
        (
            "[{ expect = \" \", compare = \"contains\" }]",
            "every output contains this",
        ),
        ("[{ sned = \"1\" }]", "did you mean `send`"),
    ] {
        let lab = Lab::c(&dialogue_test("a", &format!("steps = {steps}")), "");
        lab.run("grade spec ada").exits(2).says(&[words]);
    }
}

#[test_with::executable(python3)]
#[test]
fn a_wait_for_anything_but_the_terminal_is_no_wait_for_input() {
    let code = "import asyncio, subprocess\nn = int(input())\n\
        subprocess.run(['sleep', '0.2'], capture_output=True)\nasyncio.run(asyncio.sleep(0.2))\n\
        print(2 * n)\ninput()\n";
    python(
        "steps = [{ send = \"1\" }, { expect = \"2\\n\" }, { send = \"\" }]",
        code,
    )
    .passes();
}

#[test]
fn a_program_that_should_exit_may_not_wait_for_the_end_of_input() {
    let test = dialogue_test("a", "steps = [{ exits = true }]\nexit_code = 1");
    Lab::c(&test, "return 1;").passes();

    for (main, words) in [
        (ASK, "still asks for input, and should have ended"),
        ("", "the exit code is 0, and should be 1"),
    ] {
        has(feedback(&Lab::c(&test, main).grade(), 0), &[words]);
    }
}

#[test]
fn what_the_screen_cannot_show_is_said_in_words() {
    let keys =
        "steps = [{ expect = '(?s).*: b\\n', compare = \"pattern\", shown_as = \"text: b\" }]";
    for (main, words) in [
        ("printf(\"text: b\");", "the last line needs a line end"),
        (
            "puts(\"text: b \");",
            "a space is extra at the end of a line",
        ),
        ("puts(\"text\"); abort();", "crashed"),
    ] {
        let ada = Lab::c(&dialogue_test("a", keys), main).grade();
        has(feedback(&ada, 0), &[words]);
        assert!(!feedback(&ada, 0).contains("stderr"), "{ada:#}");
    }

    let two_lines = keys.replace("\"text: b", "\"first\\n  second");
    let ada = Lab::c(&dialogue_test("a", &two_lines), "").grade();
    has(feedback(&ada, 0), &["should be like:\n  first\n    second"]);
}
