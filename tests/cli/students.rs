//! What students get: the handout, `check`, `submit` and CI. Nothing hidden may be in any of it.

use crate::harness::*;
use serde_json::{Value, json};
use std::io::Read;

const MARK: &str = "hush7";

/// Prints all that it is given, on both streams, unless it is built with RIGHT.
const ECHO: &str = "char b[999] = {0}; fread(b, 1, 900, stdin); FILE *f = fopen(\"data\", \"r\"); \
    if (f) fread(b + strlen(b), 1, 90, f);\n\
    printf(\"%s%s\", b, argc > 1 ? argv[1] : \"\"); fprintf(stderr, \"%s\", b); if (strstr(b, \
    \"crash\")) abort();";

/// A public test, one with a secret check, three release tests of which the last two fail, and a
/// secret one.
pub fn lab() -> Lab {
    let test = |name: &str, visibility: &str, keys: &str| {
        output_test(name, keys).replace(
            "points = 1",
            &format!("points = 1\nvisibility = \"{visibility}\""),
        )
    };
    let hidden = format!(
        "name = \"{MARK}\"\nargs = [\"{MARK}a\"]\nstdin = \"{MARK}b\"\nfiles.data = \"data\"\n\
         stdout = \"{MARK}c\"\nhint = \"{MARK}d\""
    );
    let tests = [
        "[release]\ntokens = 2\nperiod = \"10h\"\nnamed = 1\n".into(),
        test("open", "public", "stdin = \"hi\"\nstdout = \"hi\""),
        test(
            "mixed",
            "public",
            &format!(
                "stdout = \"\"\n[[test.check]]\nkind = \"output\"\nprogram = \"p\"\n\
                 visibility = \"secret\"\n{hidden}"
            ),
        ),
        test(
            "passing",
            "release",
            &format!("stdin = \"{MARK}\"\nstdout = \"{MARK}\""),
        ),
        test("first", "release", &hidden),
        test("second", "release", &hidden.replace("b\"", " crash\"")),
        test("last", "secret", &hidden),
    ];
    let lab = Lab::c(&tests.concat(), ECHO);
    lab.edit(
        "spec/spec.toml",
        "programs.p",
        "starter = \"starter\"\nprograms.p",
    )
    .write("spec/starter/p.c", c_main("puts(\"TODO\");"))
    .write("spec/data", MARK);
    lab
}

/// The text of every file in a folder, decompressed where it is.
pub fn all_text(lab: &Lab, folder: &str) -> String {
    let text = |(name, bytes): (String, Vec<u8>)| {
        let mut plain = Vec::new();
        let is_packed = flate2::read::GzDecoder::new(&bytes[..])
            .read_to_end(&mut plain)
            .is_ok();
        format!(
            "{name}\n{}\n",
            String::from_utf8_lossy(if is_packed { &plain } else { &bytes })
        )
    };
    files_under(&lab.path(folder))
        .into_iter()
        .map(text)
        .collect()
}

pub fn unzip(lab: &Lab, archive: &str, into: &str) {
    zip::ZipArchive::new(std::fs::File::open(lab.path(archive)).unwrap())
        .unwrap()
        .extract(lab.path(into))
        .unwrap();
}

/// A stand-in for /autograder, set up from the lab's spec, with `ada`'s hand-in asking for a token.
pub fn bundle(lab: &Lab) -> Lab {
    lab.run("pack spec --for gradescope --timeout 5s --out bundle.zip")
        .exits(0);
    installed(lab)
}

/// The same, once the lab has a `bundle.zip`.
pub fn installed(lab: &Lab) -> Lab {
    let root = Lab::new();
    std::fs::rename(lab.path("bundle.zip"), root.path("bundle.zip")).unwrap();
    unzip(&root, "bundle.zip", "source");
    Outcome::of(
        root.program("bash")
            .args([
                "-c",
                "chmod 755 . && cp source/run_autograder . && bash source/setup.sh",
            ])
            .env("PATH", "/usr/bin:/bin"),
    )
    .exits(0);
    root.write("submission/p.c", lab.read("ada/p.c"))
        .write("submission/RELEASE", "");
    root
}

/// As root, it runs with the uid alone, which is all that Gradescope is thought to allow.
pub fn gradescope(root: &Lab, created_at: &str, previous: Value) -> Value {
    root.write(
        "submission_metadata.json",
        json!({"created_at": created_at, "previous_submissions": previous}).to_string(),
    );
    Outcome::of(
        root.program("./run_autograder")
            .env("PATH", "/usr/bin:/bin")
            .envs(
                root.is_root()
                    .then_some(("FAIRMARK_WITHOUT", "namespaces,landlock")),
            ),
    )
    .exits(0);
    serde_json::from_str(&root.read("results/results.json")).unwrap()
}

#[test_with::executable(make)]
#[test]
fn the_virtuoso_handout_works_elsewhere() {
    let (lab, cache) = (Lab::new(), env!("CARGO_TARGET_TMPDIR"));
    lab.run(&format!(
        "pack ROOT/specs/virtuoso --for student --binary --out handout.zip --cache-dir {cache}"
    ))
    .exits(0);
    unzip(&lab, "handout.zip", "home");
    let run = |line: &str| {
        Outcome::of(
            lab.program("sh")
                .args(["-c", &format!("cd home && {line}")])
                .env("PATH", "/usr/bin:/bin")
                .env("XDG_CACHE_HOME", cache),
        )
    };
    let stored = all_text(&lab, "home/.fairmark");
    assert!(
        ["release1", "pruned_probe", "place_values"]
            .iter()
            .all(|hidden| !stored.contains(hidden))
    );
    run("./fairmark check")
        .exits(1)
        .says(&["0/100", "Fix this first: pub1"]);
    lab.copy("submissions/virtuoso/map-memo", "home");
    run("mkdir notes && cd notes && ../fairmark check")
        .exits(0)
        .says(&[
            "50/100 so far, with 65 undecided",
            "65 points are still undecided",
        ]);
    run("make pub1 pub2 pub3 driver1 driver2 && ./driver1 2")
        .exits(0)
        .says(&["pub3  10/10", "X wins."]);
    run(
        "for r in 0 1 2; do for c in 0 1 2; do echo $r $c; done; done | ./driver2 | tail -n 1 | \
        grep -E 'O wins|A draw'",
    )
    .exits(0);
    run("./fairmark submit")
        .exits(0)
        .says(&["PrunedStateGraph.cpp"]);
    lab.run(&format!(
        "grade ROOT/specs/virtuoso home/hand-in.zip --test pub3 --cache-dir {cache}"
    ))
    .exits(0)
    .says(&["10/10"]);
    run("rm hand-in.zip; echo oops >> PrunedStateGraph.cpp; ./fairmark submit; ! ls hand-in.zip")
        .exits(0)
        .says(&["PrunedStateGraph.cpp does not compile"]);
    run("PATH=/nowhere ./fairmark check")
        .exits(3)
        .says(&["apt install g++"]);
}

#[test]
fn no_marker_reaches_a_student() {
    let lab = lab();
    lab.run("grade spec ada --out staff").exits(0).says(&[MARK]);
    let mut seen = all_text(&lab, "staff/students");
    for flags in [
        "--format text",
        "--format json",
        "--format junit",
        "--format github",
        "--format json --reveal",
        "--out mine",
    ] {
        let outcome = Outcome::of(
            lab.command(&format!("grade spec ada --audience student {flags}"))
                .env("GITHUB_STEP_SUMMARY", "summary"),
        )
        .exits(0);
        assert!(
            flags.contains("reveal") || !outcome.stdout.contains("second"),
            "a hidden test is named:\n{}",
            outcome.stdout
        );
        seen += &(outcome.stdout + &outcome.stderr);
    }
    lab.run("pack spec --for student --out handout").exits(0);
    lab.run("pack spec --for ci --git https://example.invalid/fairmark --out repository")
        .exits(0);
    seen += &["mine", "summary", "handout", "repository"]
        .map(|folder| all_text(&lab, folder))
        .concat();
    seen += &lab
        .run("release spec ada --student ada --format json")
        .exits(0)
        .stdout;
    seen += &gradescope(&bundle(&lab), "2031-03-04T09:00:00Z", json!([])).to_string();
    assert!(
        !seen.contains(MARK),
        "{}",
        seen.lines()
            .filter(|line| line.contains(MARK))
            .collect::<String>()
    );
}

#[test]
fn a_students_verdicts_equal_the_instructors_and_never_claim_too_much() {
    let lab = lab();
    lab.run("pack spec --for student --out home").exits(0);
    for (source, code) in [(lab.read("home/p.c"), 1), (lab.read("ada/p.c"), 0)] {
        lab.write("home/p.c", source);
        let staff = lab
            .run("grade spec home --audience student --format json")
            .exits(0)
            .json();
        assert_eq!(
            lab.run("check home --format json --no-cache")
                .exits(code)
                .json()["submissions"],
            staff["submissions"]
        );
    }
    lab.run("check home").says(&[
        "1/6 so far",
        "mixed  ?/1",
        "The public checks pass. Hidden checks remain: 5 points are still undecided",
    ]);
    lab.run("check home --without all").exits(0);
    lab.run("check home --fail-under 2").exits(1);
    lab.run("grade spec ada --fail-under 2").exits(0);
    lab.run("check ada")
        .exits(2)
        .says(&["not inside an assignment's handout"]);
}

#[test]
fn watch_checks_again_on_save() {
    let lab = lab();
    lab.run("pack spec --for student --out home").exits(0);
    let mut watcher = lab
        .program("timeout")
        .args(["90", FAIRMARK, "check", "home", "--watch"])
        .stdout(std::fs::File::create(lab.path("log")).unwrap())
        .spawn()
        .unwrap();
    eventually("the starter is checked", || {
        lab.read("log").contains("Fix this first")
    });
    lab.write("home/p.c", lab.read("ada/p.c"));
    eventually("the change is checked", || {
        lab.read("log").contains("The public checks pass")
    });
    Outcome::of(lab.program("kill").arg(watcher.id().to_string())).exits(0);
    watcher.wait().unwrap();
}

/// Its hand-in prints what would be commands or markup in each format.
fn lab_with_markup() -> Lab {
    let lab = Lab::c(
        &[
            output_test("a,b", "stdout = \"ok\""),
            output_test("c", "args = [\"x\"]\nstdout = \"\"\nsanitize = true"),
        ]
        .concat(),
        "",
    );
    lab.write(
        "ada/p.c",
        c_main(
            "if (argc > 1) free(argv); printf(\"\\n::error::x ##[error]y\\n</pre>|]]>\\033%%0A\");",
        ),
    );
    lab
}

#[test]
fn githubs_format_keeps_student_output_as_text() {
    let lab = lab_with_markup();
    let log = Outcome::of(
        lab.command("grade spec ada --format github")
            .env("GITHUB_STEP_SUMMARY", "summary")
            .env("GITHUB_OUTPUT", "outputs"),
    )
    .exits(0)
    .stdout;
    let token = log
        .lines()
        .next()
        .unwrap()
        .strip_prefix("::stop-commands::")
        .unwrap();
    let commands: Vec<&str> = log
        .split_once(&format!("\n::{token}::\n"))
        .unwrap()
        .1
        .lines()
        .collect();
    assert!(
        commands.len() == 2
            && commands[0].starts_with("::error title=a%2Cb 0/1::")
            && commands[1].starts_with("::error file=p.c,line=6,"),
        "{log}"
    );
    assert!(commands[0].contains("%250A") && !commands[0].contains("##["));
    assert_eq!(
        (
            lab.read("summary").matches("</pre>").count(),
            lab.read("outputs").as_str()
        ),
        (2, "score=0\nmax_score=2\nundecided=0\n")
    );
}

#[test_with::executable(python3)]
#[test]
fn junit_keeps_student_output_as_text() {
    let lab = lab_with_markup();
    lab.write(
        "report.xml",
        lab.run("grade spec ada --format junit").exits(0).stdout,
    );
    let read = "import xml.etree.ElementTree as E; \
        print(E.parse('report.xml').find('.//testcase[@name=\"a,b\"]/failure').text)";
    Outcome::of(lab.program("python3").args(["-c", read]))
        .exits(0)
        .says(&["</pre>|]]>\\x1b"]);
}

/// `own` carries a binary, and `built` builds one.
fn lab_with_repositories() -> Lab {
    let lab = lab();
    lab.run("pack spec --for ci --out own").exits(0);
    lab.run("pack spec --for ci --git https://example.invalid/a:b#c --out built")
        .exits(0);
    lab
}

#[test]
fn a_repository_checks_itself_and_gitlabs_steps_are_strings() {
    let lab = lab_with_repositories();
    Outcome::of(
        lab.program("./own/fairmark")
            .args(["check", "own", "--format", "github"]),
    )
    .exits(1);
    for folder in ["own", "built"] {
        let jobs =
            yaml_rust2::YamlLoader::load_from_str(&lab.read(&format!("{folder}/.gitlab-ci.yml")))
                .unwrap();
        assert!(
            jobs[0]["fairmark"]["script"]
                .as_vec()
                .unwrap()
                .iter()
                .all(|line| line.as_str().is_some())
        );
    }
}

#[test_with::executable(actionlint)]
#[test]
fn the_github_workflows_pass_actionlint() {
    let lab = lab_with_repositories();
    let documented =
        ["hidden-tests.yml", "shards.yml"].map(|name| format!("{ROOT}/docs/examples/{name}"));
    Outcome::of(
        lab.program("actionlint")
            .args([
                "own/.github/workflows/fairmark.yml",
                "built/.github/workflows/fairmark.yml",
            ])
            .args(documented),
    )
    .exits(0);
}
