//! A lab in which fairmark runs as root or as `nobody`, with some layers of the sandbox off.

use crate::harness::*;
use std::os::unix::process::CommandExt;
use std::process::Command;

pub const SECRET: &str = "dummy-secret-5b1e";
const NOBODY: u32 = 65534;
const MISBEHAVE: &str = include_str!("../programs/misbehave.c");

/// A lab, with the user that grades in it and the layers that are off.
pub struct Host {
    pub lab: Lab,
    as_nobody: bool,
    pub without: &'static str,
}

/// In place of layers to switch off: root with only the capabilities that Docker grants by default.
pub const CONTAINER: &str =
    "-all,+chown,+dac_override,+fowner,+fsetid,+kill,+setgid,+setuid,+setpcap,+sys_chroot,+setfcap";

impl Host {
    pub fn new(as_nobody: bool, without: &'static str) -> Host {
        let lab = Lab::new();

        // A copy made by another process, so that no thread here holds it open for writing.
        Outcome::of(lab.program("cp").args([FAIRMARK, "fairmark"])).exits(0);
        Host {
            lab,
            as_nobody,
            without,
        }
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = self.lab.program(self.lab.path("fairmark"));
        if self.without == CONTAINER {
            command = self.lab.program("setpriv");
            command.args(["--bounding-set", CONTAINER, "./fairmark"]);
        }
        command.args(args.split(' ')).env("DUMMY_SECRET", SECRET);
        if !["", CONTAINER].contains(&self.without) {
            command.args(["--without", self.without]);
        }
        if self.as_nobody {
            Outcome::of(self.lab.program("chown").args(["-R", "65534:65534", "."])).exits(0);
            command.uid(NOBODY).gid(NOBODY).env("PATH", "/usr/bin:/bin");
        }
        command
    }

    /// A name for a process that no other test uses.
    pub fn marker(&self) -> String {
        self.lab
            .path("")
            .file_name()
            .unwrap()
            .to_str()
            .unwrap()
            .to_owned()
    }

    pub fn has_survivor(&self) -> bool {
        let is_ours = |stat: String| {
            stat.contains(&format!("({}) ", self.marker())) && !stat.contains(") Z ")
        };
        std::fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .any(|entry| std::fs::read_to_string(entry.path().join("stat")).is_ok_and(is_ours))
    }

    /// A spec with a test for each misdeed, whose arguments follow its name.
    pub fn write_spec(&self, misdeeds: &[String]) {
        let test = |args: &String| {
            let words: Vec<&str> = args.split(' ').collect();
            let wants = if words[0] == "link" {
                format!("writes.\"out.txt\" = {{ file = {:?} }}", words[1])
            } else {
                "stdout = \"held\\n\"".into()
            };
            let wall = if words[0] == "sleep" { "500ms" } else { "40s" };
            output_test(
                args.get(..60).unwrap_or(args),
                &format!("args = {words:?}\n{wants}\nlimits = {{ wall = \"{wall}\" }}"),
            )
        };
        let limits = "[limits]\ncpu = \"700ms\"\nmemory = \"64MiB\"\nprocesses = 20\n\
            disk = \"4MiB\"\nfiles = 100\n";
        self.lab
            .write(
                "spec/spec.toml",
                format!(
                    "{C_SPEC}{limits}{}",
                    misdeeds.iter().map(test).collect::<String>()
                ),
            )
            .write("class/ada/p.c", MISBEHAVE);
    }
}
