//! Libraries that a spec declares. They come from folders of this machine here, and no registry.

use crate::harness::*;
use crate::students::{gradescope, unzip};
use serde_json::json;
use std::process::Command;

/// Lets pip find only the wheels that `.ci/run` has put aside, and cargo only the crates that
/// fairmark itself is built from.
pub fn offline(command: &mut Command) -> &mut Command {
    command
        .env("PIP_NO_INDEX", "1")
        .env("PIP_FIND_LINKS", format!("{ROOT}/target/ci-tools/wheels"))
        .env("CARGO_NET_OFFLINE", "true")
}

fn run(lab: &Lab, args: &str) -> Outcome {
    Outcome::of(offline(&mut lab.command(args)))
}

const MEANS: &str = "import numpy\ndef means(rows): return numpy.array(rows).mean(axis=0)\n";

fn numpy_lab() -> Lab {
    let keys = "files = [\"stats.py\"]\ndependencies = [\"requirements.txt\"]";
    let lab = Lab::with_language(
        "python",
        keys,
        &suite_test("t", "unittest", "sources = [\"test_stats.py\"]"),
    );
    lab.with_reference("stats.py", MEANS)
        .write("spec/requirements.txt", "\u{feff}# arrays\r\nnumpy\r\n")
        .write(
            "spec/test_stats.py",
            "import numpy.testing, unittest, stats\nclass T(unittest.TestCase):\n  \
             def test_one(self): numpy.testing.assert_allclose(stats.means([[2]]), [2])\n  \
             def test_two(self): numpy.testing.assert_allclose(stats.means([[1, 2], [3, 6]]), [2, 4])\n",
        )
        .write("ada/stats.py", MEANS.replace("axis=0", "axis=1"));
    lab
}

/// A stand-in for /autograder, once the `setup.sh` of the lab's bundle has run in it.
fn set_up_gradescope(lab: &Lab) -> Lab {
    let root = Lab::new();
    std::fs::rename(lab.path("bundle.zip"), root.path("bundle.zip")).unwrap();
    unzip(&root, "bundle.zip", "source");

    let script = "chmod 755 . && cp source/run_autograder . && bash source/setup.sh";
    Outcome::of(offline(
        root.program("bash")
            .args(["-c", script])
            .env("PATH", "/usr/bin:/bin"),
    ))
    .exits(0);
    root
}

#[test_with::path(target/ci-tools/wheels)]
#[test]
fn numpy_reaches_the_class_the_handout_ci_and_gradescope() {
    let lab = numpy_lab();
    run(&lab, "doctor spec")
        .exits(1)
        .says(&["not fetched yet: numpy", "--fetch"]);
    run(&lab, "grade spec ada")
        .exits(0)
        .says(&["6/12", "Not equal to tolerance", "setting up"]);
    run(&lab, "doctor spec").exits(0);
    assert!(
        !run(&lab, "grade spec ada --no-cache")
            .stderr
            .contains("setting up")
    );

    // Another machine has a cache of its own.
    run(&lab, "pack spec --for ci --binary --out repository.zip").exits(0);
    unzip(&lab, "repository.zip", "home");
    has(&lab.read("home/README.txt"), &["    numpy\n"]);
    has(&lab.read("home/.gitlab-ci.yml"), &["python3-pip"]);
    lab.write("home/stats.py", MEANS);
    let mut check = lab.command("check --cache-dir ../laptop");
    Outcome::of(offline(&mut check).current_dir(lab.path("home")))
        .exits(0)
        .says(&["12/12"]);

    run(&lab, "pack spec --for gradescope --out bundle.zip").exits(0);
    let root = set_up_gradescope(&lab);
    root.write("submission/stats.py", lab.read("ada/stats.py"));
    let results = gradescope(&root, "2026-01-01T00:00:00Z", json!([]));
    assert_eq!(results["score"], 6, "{results:#}");
}

/// A wheel of the module `shapes`, in which `SIDES` has this value.
fn write_wheel(lab: &Lab, sides: u32) {
    lab.write("wheel/shapes.py", format!("SIDES = {sides}\n"))
        .write(
            "wheel/shapes-1.dist-info/METADATA",
            "Metadata-Version: 2.1\nName: shapes\nVersion: 1\n",
        )
        .write(
            "wheel/shapes-1.dist-info/WHEEL",
            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
        )
        .write("wheel/shapes-1.dist-info/RECORD", "");
    let script = "cd wheel && python3 -m zipfile -c ../spec/shapes-1-py3-none-any.whl *";
    Outcome::of(lab.program("sh").args(["-c", script])).exits(0);
}

#[test_with::executable(pip3)]
#[test]
fn any_kind_of_check_gets_them_read_only_and_they_are_part_of_the_key() {
    let keys = "files = [\"p.py\"]\noptional = [\"*.txt\"]\ndependencies = [\"*.whl\"]\nprograms.p.sources = [\"p.py\"]";
    let lab = Lab::with_language("python", keys, &output_test("a", "stdout = \"3\\n\""));
    lab.write("ada/requirements.txt", "no-such-package\n")
        .write(
            "ada/p.py",
            "import shapes\ntry: open(shapes.__file__, 'a')\nexcept OSError: print(shapes.SIDES)\n",
        );

    write_wheel(&lab, 3);
    run(&lab, "grade spec ada").exits(0).says(&["1/1"]);
    write_wheel(&lab, 4);
    run(&lab, "grade spec ada").exits(0).says(&["0/1"]);
}

#[test_with::executable(pip3, dpkg)]
#[test]
fn what_cannot_be_had_withholds_the_mark_and_the_doctor_says_how_to_get_it() {
    for (key, told) in [
        (
            "dependencies = [\"no-such-package\"]",
            "cannot fetch the python dependencies (no-such-package)",
        ),
        (
            "system_packages = [\"libnothing-dev\"]",
            "sudo apt install libnothing-dev",
        ),
    ] {
        let keys = format!("files = [\"p.py\"]\n{key}\nprograms.p.sources = [\"p.py\"]");
        let lab = Lab::with_language("python", &keys, &output_test("a", "stdout = \"\""));
        lab.write("ada/p.py", "");

        run(&lab, "grade spec ada")
            .exits(3)
            .says(&["withheld", told]);
        run(&lab, "doctor spec --fetch").exits(1).says(&[told]);
    }
}

#[test]
fn an_entry_that_could_be_an_option_or_a_command_is_refused() {
    for (language, key, told) in [
        (
            "python",
            "dependencies = [\"--index-url=x\"]",
            "not a dependency",
        ),
        (
            "java",
            "dependencies = [\"a:b</x>:1\"]",
            "group:artifact:version",
        ),
        (
            "rust",
            "dependencies = [\"a = { path = '..' }\"]",
            "not in a registry",
        ),
        ("c", "dependencies = [\"gmp\"]", "system_packages"),
        (
            "c",
            "system_packages = [\"a; b\"]",
            "not the name of a package",
        ),
    ] {
        let keys = format!("files = [\"p\"]\n{key}\nprograms.p.sources = [\"p\"]");
        let lab = Lab::with_language(language, &keys, &output_test("a", "stdout = \"\""));
        lab.run("doctor spec").exits(2).says(&[told, "spec.toml:"]);
    }
}

#[test]
fn a_crate_of_the_courses_manifest_is_compiled_once_and_a_students_is_never_fetched() {
    let keys = "files = [\"src/lib.rs\"]\nprovided = \"provided\"";
    let lab = Lab::with_language(
        "rust",
        keys,
        &suite_test("t", "cargo", "sources = [\"tests\"]"),
    );
    let code = "pub fn show(n: u8) -> String { itoa::Buffer::new().format(n).into() }";
    let manifest =
        "[package]\nname = \"digits\"\nedition = \"2021\"\n[dependencies]\nitoa = \"1\"\n";
    lab.with_reference("src/lib.rs", code)
        .write("spec/provided/Cargo.toml", manifest)
        .write(
            "spec/tests/a.rs",
            "#[test] fn a() { assert_eq!(digits::show(7), \"7\") }",
        )
        .write("class/a/src/lib.rs", code.replace("n:", "mut n:"))
        .write("class/b/src/lib.rs", format!("use memchr;\n{code}"))
        .write("class/b/Cargo.toml", format!("{manifest}memchr = \"2\"\n"));

    let outcome = run(&lab, "grade spec --class class -v").exits(0);
    assert_eq!(
        outcome.stderr.matches("\"build\"").count(),
        1,
        "{}",
        outcome.stderr
    );
    outcome.says(&["a  12/12", "b  0/12", "memchr"]);
}

#[test_with::path(/usr/share/maven-repo/org/apache/maven/plugins/maven-dependency-plugin)]
#[test]
fn maven_fetches_a_jar() {
    let keys = "files = [\"P.java\"]\ndependencies = [\"org.opentest4j:opentest4j:debian\"]\nprograms.p.sources = [\"P.java\"]";
    let lab = Lab::with_language("java", keys, &output_test("a", "stdout = \"3\\n\""));
    lab.write(
        "ada/P.java",
        "class P { public static void main(String[] a) { \
         System.out.println(org.opentest4j.ValueWrapper.create(3).getValue()); } }",
    );
    lab.write(
        ".m2/settings.xml",
        "<settings><mirrors><mirror><id>debian</id><mirrorOf>*</mirrorOf>\
         <url>file:///usr/share/maven-repo</url></mirror></mirrors></settings>",
    );

    let mut grade = lab.command("grade spec ada");
    grade.env(
        "MAVEN_OPTS",
        format!("-Duser.home={}", lab.path("").display()),
    );
    Outcome::of(&mut grade).exits(0).says(&["1/1"]);
}
