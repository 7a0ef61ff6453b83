//! A class of git repositories.

use crate::class::{RIGHT, WRONG, by_id, lab};
use crate::harness::*;
use serde_json::{Value, json};

const POLICY: &str = "format = 1\ndeadline = '2031-03-04 23:59Z'\n";
const EARLY: &str = "2031-03-04T23:59:30Z";
const LATE: &str = "2031-03-05T08:00:00Z";

impl Lab {
    fn git(&self, login: &str, time: &str, args: &str) -> String {
        let mut git = self.program("git");
        git.args(["-C", &format!("class/lab1-{login}")])
            .args(["-c", "user.name=n", "-c", "user.email=n@example.edu"])
            .args(args.split(' '))
            .envs([
                ("GIT_COMMITTER_DATE", time),
                ("GIT_CONFIG_GLOBAL", "/dev/null"),
            ]);
        Outcome::of(&mut git).exits(0).stdout.trim().to_owned()
    }

    /// Gives the commit's hash.
    fn commit(&self, login: &str, time: &str, code: &str) -> String {
        self.write(&format!("class/lab1-{login}/p.c"), code);
        for args in [
            "init -q -b main",
            "add -A",
            "commit -q --allow-empty -m work",
        ] {
            self.git(login, time, args);
        }
        self.git(login, time, "rev-parse HEAD")
    }

    fn grade_by(&self, policy: &str, more: &str) -> Outcome {
        self.write("policy.toml", format!("{POLICY}{policy}"));
        self.run(&format!(
            "grade spec --class class --policy policy.toml --format json{more}"
        ))
    }
}

fn scores(outcome: &Outcome) -> Value {
    by_id(&outcome.json(), "/standing/final_score")
}

#[test_with::executable(git)]
#[test]
fn the_last_commit_on_time_is_graded_or_else_the_newest_with_its_lateness() {
    let lab = lab();
    let mut on_time = Vec::new();
    for login in ["ada", "bob-ray"] {
        on_time.push(lab.commit(login, EARLY, WRONG));
        lab.commit(login, LATE, RIGHT);
    }
    lab.write(
        "roster.csv",
        "login,email\nada,a@example.edu\nbob-ray,b@example.edu\n",
    );

    let extension = "[extension]\n'b@example.edu' = '2031-03-06 12:00Z'";
    let strict = lab.grade_by(extension, " --roster roster.csv").exits(0);
    assert_eq!(scores(&strict), json!({"lab1-ada": 0, "lab1-bob-ray": 10}));
    assert_eq!(by_id(&strict.json(), "/commit")["lab1-ada"], on_time[0]);

    let lenient = lab.grade_by(
        "late.percent = 10\n[extension]\nada = '2031-03-06 12:00Z'",
        "",
    );
    assert_eq!(scores(&lenient), json!({"lab1-ada": 10, "lab1-bob-ray": 9}));

    lab.write("class/lab1-ada/p.c", WRONG);
    assert_eq!(scores(&lab.grade_by("commit = 'none'", ""))["lab1-ada"], 0);
    let newest = lab
        .grade_by("commit = 'newest'", "")
        .says(&["not committed"]);
    assert_eq!(scores(&newest)["lab1-ada"], 10);
}

#[test_with::executable(git)]
#[test]
fn work_merged_late_is_late_and_a_date_out_of_order_is_told() {
    let lab = lab();
    lab.commit("ada", "2031-03-01T00:00:00Z", WRONG);
    lab.git("ada", EARLY, "checkout -q -b side");
    lab.commit("ada", EARLY, RIGHT);
    lab.git("ada", LATE, "checkout -q main");
    lab.git("ada", LATE, "merge -q --no-ff -m merge side");
    lab.commit("bob", LATE, WRONG);
    lab.commit("bob", EARLY, RIGHT);
    lab.commit("cy", LATE, RIGHT);

    let outcome = lab.grade_by("", "").exits(3);
    assert_eq!(
        scores(&outcome),
        json!({"lab1-ada": 0, "lab1-bob": 10, "lab1-cy": null})
    );
    outcome.says(&[
        "the commit of lab1-bob is dated before",
        "no commit from before the deadline",
    ]);
}

#[test_with::executable(git)]
#[test]
fn nothing_that_a_repository_names_is_run_and_no_link_is_followed() {
    let lab = lab();
    lab.write(
        "class/lab1-ada/.gitattributes",
        "* filter=own diff=own export-ignore\n",
    );
    let first = lab.commit("ada", EARLY, RIGHT);
    lab.git(
        "ada",
        EARLY,
        &format!("update-index --add --cacheinfo 160000,{first},module"),
    );
    lab.git("ada", EARLY, "commit -q -m module");

    lab.write("class/lab1-bob/x", "");
    std::os::unix::fs::symlink("../lab1-ada/p.c", lab.path("class/lab1-bob/p.c")).unwrap();
    for args in ["init -q", "add -A", "commit -q -m link"] {
        lab.git("bob", EARLY, args);
    }

    let touch = format!("touch {}", lab.path("ran").display());
    for hook in [
        "post-checkout",
        "reference-transaction",
        "post-index-change",
    ] {
        lab.write_script(&format!("class/lab1-ada/.git/hooks/{hook}"), &touch);
    }
    let config = format!(
        "[core]\nfsmonitor = {touch}\npager = {touch}\n[filter \"own\"]\nsmudge = {touch}\n\
         clean = {touch}\n[diff \"own\"]\ntextconv = {touch}\n"
    );
    lab.write(
        "class/lab1-ada/.git/config",
        lab.read("class/lab1-ada/.git/config") + &config,
    );

    let outcome = lab.grade_by("", "");
    assert_eq!(scores(&outcome), json!({"lab1-ada": 10, "lab1-bob": null}));
    assert!(!lab.path("ran").exists());
}

#[test_with::executable(git)]
#[test]
fn a_bare_clone_is_read_and_one_repository_among_folders_is_only_a_folder() {
    let lab = lab();
    let commit = lab.commit("ada", LATE, RIGHT);
    lab.git("ada", LATE, "clone -q --bare . ../lab1-bob.git");
    let results = lab
        .run("grade spec --class class --format json")
        .exits(0)
        .json();
    assert_eq!(
        by_id(&results, "/commit"),
        json!({"lab1-ada": commit, "lab1-bob.git": commit})
    );
    assert_eq!(by_id(&results, "/score")["lab1-bob.git"], 10);
    assert_eq!(by_id(&results, "/people/0/ids/0")["lab1-bob.git"], "bob");

    std::fs::remove_dir_all(lab.path("class/lab1-bob.git")).unwrap();
    lab.write("class/cy/p.c", WRONG);
    assert_eq!(scores(&lab.grade_by("", "").exits(0))["lab1-ada"], 10);
}

#[test_with::executable(git)]
#[test]
fn a_new_extension_leaves_no_final_score_until_the_other_commit_is_graded() {
    let lab = lab();
    lab.commit("ada", EARLY, WRONG);
    lab.commit("ada", LATE, RIGHT);
    lab.commit("bob", "2031-03-01T00:00:00Z", WRONG);
    lab.git("bob", EARLY, "checkout -q -b side");
    lab.commit("bob", EARLY, RIGHT);
    lab.git("bob", EARLY, "checkout -q main");
    lab.grade_by("", " --out out")
        .says(&["passed over another branch"]);

    let extension = "extension.ada = '2031-03-06 12:00Z'";
    lab.write("policy.toml", format!("{POLICY}{extension}"));
    let stale = lab
        .run("grade spec --out out --format json")
        .says(&["another commit for lab1-ada"]);
    assert_eq!(scores(&stale), json!({"lab1-ada": null, "lab1-bob": 0}));
    assert_eq!(
        scores(&lab.grade_by(extension, " --out out"))["lab1-ada"],
        10
    );
}
