//! `fairmark similar`, on classes of generated programs.

use crate::harness::*;
use serde_json::Value;

/// How a language spells the few things that the programs are made of.
struct Syntax {
    language: &'static str,
    file: &'static str,
    around: [&'static str; 2],
    /// `F` is the function's name, `X` a variable's, `E` an expression and `B` a body.
    function: &'static str,
    declare: &'static str,
    assign: &'static str,
    branch: &'static str,
    never: &'static str,
    comment: &'static str,
}

const C: Syntax = Syntax {
    language: "c",
    file: "p.c",
    around: ["#include <stdio.h>\n", ""],
    function: "int F(int X) {\nB  return X;\n}\n",
    declare: "  int X = E;\n",
    assign: "  X = E;\n",
    branch: "  if (E) { B }\n",
    never: "0",
    comment: "  // E\n",
};

const ALL: [Syntax; 5] = [
    C,
    Syntax {
        language: "cpp",
        file: "p.cpp",
        ..C
    },
    Syntax {
        language: "java",
        file: "P.java",
        around: ["class P {\n", "}\n"],
        never: "false",
        ..C
    },
    Syntax {
        language: "rust",
        file: "p.rs",
        around: ["", ""],
        function: "fn F(mut X: i32) -> i32 {\nB  return X;\n}\n",
        declare: "  let mut X = E;\n",
        branch: "  if E { B }\n",
        never: "false",
        ..C
    },
    Syntax {
        language: "python",
        file: "p.py",
        around: ["", ""],
        function: "def F(X):\nB  return X\n",
        declare: "  X = E\n",
        assign: "  X = E\n",
        branch: "  if E:\n  B",
        never: "False",
        comment: "  # E\n",
    },
];

fn fill(form: &str, name: &str, expression: &str) -> String {
    form.replace('X', name).replace('E', expression)
}

impl Syntax {
    /// One for each seed. A disguise has other names, comments, blank lines and dead code.
    fn function(&self, seed: u64, is_disguised: bool) -> String {
        let mut random = oorandom::Rand32::new(seed);
        let [a, b, name] = if is_disguised {
            ["left", "right", "g"]
        } else {
            ["a", "b", "f"]
        };
        let mut expression = || {
            let mut pick =
                |all: &[&str]| all[random.rand_range(0..all.len() as u32) as usize].to_owned();
            let terms = [0; 3].map(|_| {
                pick(&["+", "-", "*", "%", "&", "|"]) + " " + &pick(&[a, b, "2", "3", "7"])
            });
            format!("{a} {}", terms.join(" "))
        };

        let mut body = fill(self.declare, b, "1");
        for step in 0..6 {
            let assignment = fill(self.assign, [b, a][step % 2], &expression());
            body += &match step % 3 {
                0 => fill(self.branch, "", &format!("{} > {b}", expression()))
                    .replace('B', &assignment),
                _ => assignment,
            };
            if is_disguised {
                body += &(fill(self.comment, "", "my own idea") + "\n");
                body += &fill(
                    self.declare,
                    &format!("idle{step}"),
                    &format!("{a} * {step}"),
                );
                body +=
                    &fill(self.branch, "", self.never).replace('B', &fill(self.assign, a, "99"));
            }
        }
        fill(self.function, a, "")
            .replacen('F', &format!("{name}{seed}"), 1)
            .replace('B', &body)
    }

    fn program(&self, seeds: impl IntoIterator<Item = u64>, is_disguised: bool) -> String {
        let functions = seeds
            .into_iter()
            .map(|seed| self.function(seed, is_disguised));
        [
            self.around[0],
            &String::from_iter(functions),
            self.around[1],
        ]
        .concat()
    }

    /// Each has the starter's six functions and four of their own. `copy` is a disguise of `s0`.
    fn class(&self) -> Lab {
        let keys = format!("files = ['{}']\nstarter = 'starter'", self.file);
        let lab = Lab::with_language(self.language, &keys, "");
        lab.write(
            &format!("spec/starter/{}", self.file),
            self.program(900..906, false),
        );

        let write =
            |id: &str, code: String| _ = lab.write(&format!("class/{id}/{}", self.file), code);
        for student in 0..8 {
            let own = 4 * student..4 * student + 4;
            write(
                &format!("s{student}"),
                self.program((900..906).chain(own), false),
            );
        }
        write(
            "copy",
            self.program((0..4).chain(900..906).rev(), true)
                .replace('\n', "\r\n"),
        );
        for idle in ["idle1", "idle2"] {
            write(idle, self.program(900..906, false));
        }
        lab
    }
}

fn pairs(lab: &Lab, more: &str) -> Vec<(String, f64)> {
    let outcome = lab.run(&format!(
        "similar spec --class class --format json --all{more}"
    ));
    let listing = outcome.exits(0).json();
    let pair = |it: &Value| format!("{} {}", it["a"], it["b"]).replace('"', "");
    let pairs = listing["pairs"].as_array().unwrap().iter();
    pairs
        .map(|it| (pair(it), it["score"].as_f64().unwrap()))
        .collect()
}

#[test]
fn in_each_language_a_disguised_copy_comes_first_and_the_starter_is_no_evidence() {
    for syntax in ALL {
        let found = pairs(&syntax.class(), "");
        let context = format!("{}: {found:?}", syntax.language);
        assert_eq!(found[0].0, "copy s0", "{context}");
        assert!(found[0].1 > 0.8 && found[1].1 < 0.3, "{context}");
        assert!(
            found.iter().all(|(pair, _)| !pair.contains("idle")),
            "{context}"
        );
    }
}

#[test]
fn what_many_have_counts_for_less_than_what_two_have() {
    let lab = C.class();
    for student in 1..8 {
        let shared = if student < 3 { 700..704 } else { 800..804 };
        let own = 4 * student..4 * student + 4;
        lab.write(
            &format!("class/s{student}/p.c"),
            C.program(shared.chain(own), false),
        );
    }
    let found = pairs(&lab, "");
    assert_eq!(found[1].0, "s1 s2");
    assert!(found[1].1 > 1.3 * found[2].1, "{found:?}");
}

#[test]
fn an_earlier_term_is_compared_with_this_one_and_not_with_itself() {
    let lab = C.class();
    lab.write("2030/s5/p.c", C.program(20..24, true));
    for id in ["x", "y"] {
        lab.write(&format!("2030/{id}/p.c"), C.program(500..504, false));
    }
    let found = pairs(&lab, " --earlier 2030 --out out");
    assert!(
        found[..2].iter().any(|(pair, _)| pair == "s5 2030/s5"),
        "{found:?}"
    );
    assert!(found.iter().all(|(pair, _)| !pair.starts_with("2030")));

    assert_eq!(lab.read("out/submissions/s1/p.c"), lab.read("class/s1/p.c"));
    assert_eq!(lab.read("out/base/p.c"), lab.read("spec/starter/p.c"));
    assert_eq!(files_under(&lab.path("out/earlier")).len(), 3);
    lab.run("similar spec --class class --out out").exits(0);
    assert!(!lab.path("out/earlier").exists());
    lab.run("similar spec --class class --out class")
        .exits(2)
        .says(&["did not write it"]);
}

#[test]
fn short_work_and_work_that_cannot_be_read_are_told() {
    let lab = Lab::with_language("c", "files = ['p.c']", "");
    lab.write("class/ada/p.c", c_main("puts(\"hi\");"))
        .write("class/bob/p.c", "int main( {{{ \u{0} \"")
        .write("class/cy.zip", b"PK\x03\x04 cut short")
        .write("class/di/notes.txt", "")
        .write("class/di/more.txt", "");
    lab.run("similar spec --class class --out out")
        .exits(0)
        .says(&["too short to judge", "cy is not compared", "no verdict"]);
}

#[test_with::executable(chromium)]
#[test]
fn the_pages_show_clusters_and_line_up_a_passage_in_a_browser() {
    let lab = C.class();
    lab.write(
        "class/<b>x/p.c",
        C.program((900..906).chain(0..4), false) + "// </code><script>\n",
    );
    lab.run("similar spec --class class --out out").exits(0);
    has(
        &lab.dom("out/index.html"),
        &[
            "<b>3:</b> &lt;b&gt;x, copy, s0",
            "pairs/1.html",
            "no verdict",
        ],
    );

    let click = "<script>document.querySelector('.side button').click(); document.title = \
        [...document.querySelectorAll('.side')].map(side => side.scrollTop > 0);</script></body>";
    let page = lab
        .edit("out/pairs/1.html", "</body>", click)
        .dom("out/pairs/1.html");
    has(
        &page,
        &[
            "<title>true,true</title>",
            "class=\"p1\"",
            "&lt;/code&gt;&lt;script&gt;",
        ],
    );
}

#[test]
fn the_layout_has_the_courses_code_in_each_language() {
    let lab = Lab::new();
    lab.run("similar ROOT/specs/virtuoso --class ROOT/submissions/virtuoso --out out")
        .exits(0);
    let given = files_under(&lab.path("out/base"));
    for ending in [".h", ".rs"] {
        assert!(given.iter().any(|(name, _)| name.ends_with(ending)));
    }
}

#[test]
fn statements_that_do_nothing_do_not_hide_a_copy() {
    let lab = C.class();
    for idle in [
        "if (DEBUG) puts(\"x\");",
        "rest(1);",
        "\n#ifdef TRACE\nputs(\"x\");\n#endif\n",
    ] {
        let copy = C
            .program(0..4, false)
            .replace(";\n", &format!("; {idle}\n"));
        lab.write(
            "class/copy/p.c",
            format!("#define DEBUG 0\nvoid rest(int n) {{}}\n{copy}"),
        );
        let found = pairs(&lab, "");
        assert!(
            found[0].0 == "copy s0" && found[0].1 > 0.9,
            "{idle}: {found:?}"
        );
    }
}
