//! Java: one `javac` run, then the class that has a `main` method.

use super::Toolchain;
use super::start::start;
use crate::build::recipe::{HEAP, Recipe, Sources, StepKind, argument, words};
use crate::build::tools::{self, Tools};
use crate::language::syntax::{Parsed, children};
use crate::store::Files;
use crate::support::error::{Context, Result};
use std::path::Path;

pub struct Java;

/// The same threads on every machine, no files outside the work folder, and no warning of the JVM's own on stdout.
const JVM: [&str; 7] = [
    "-XX:+UseSerialGC",
    "-XX:ActiveProcessorCount=1",
    "-XX:-UsePerfData",
    "-Djava.io.tmpdir=.",
    "-XX:+DisplayVMOutputToStderr",
    "-Xlog:disable",
    "-Xlog:all=warning:stderr",
];

impl Toolchain for Java {
    fn name(&self) -> &'static str {
        "java"
    }

    fn locate(&self) -> Result<Tools> {
        let found = tools::find(
            "javac",
            "Install a JDK: `sudo apt install default-jdk` on Debian, Ubuntu or WSL",
        )?;
        let javac = found.canonicalize().or_grader("find the JDK")?;
        let mut tools = Tools::new(&javac.with_file_name("java"), &[], "--version")?;
        // Debian keeps the JDK's settings in /etc, behind links.
        let settings = javac
            .with_file_name("../conf/net.properties")
            .canonicalize();
        tools.folders.extend(
            settings
                .ok()
                .as_deref()
                .and_then(Path::parent)
                .map(Path::to_owned),
        );
        Ok(tools)
    }

    fn plan(&self, sources: &Sources) -> Result<Recipe> {
        let javac = Path::new(&sources.tools.main[0]).with_file_name("javac");
        let jvm: Vec<String> = JVM
            .iter()
            .chain(&["-XX:TieredStopAtLevel=1"])
            .map(|flag| format!("-J{flag}"))
            .collect();
        let names: Vec<String> = sources.listed.iter().map(|name| argument(name)).collect();
        let own = [
            "-encoding",
            "UTF-8",
            "-proc:none",
            "-nowarn",
            "-sourcepath",
            ".",
            "-d",
            ".",
        ];
        let command = words![[javac.display()], jvm, own, sources.program.flags, names];
        let step = sources.step(
            StepKind::Compile,
            command,
            sources.pool.clone(),
            Vec::new(),
            &["**/*.class"],
        );
        // A small young generation lets one array fill most of the heap.
        let heap = ["-Xms8m", &format!("-Xmx{HEAP}"), "-XX:NewRatio=8"];
        let unshown = words![JVM, heap, ["-Xss8m", "-Dfile.encoding=UTF-8", "-cp", "."]];
        let command = words![sources.tools.main, unshown, [main_class(sources)?]];
        Ok(Recipe {
            unshown,
            ..sources.recipe(Some(step), Files::new(), command, false)
        })
    }

    fn canary(&self) -> (&'static str, &'static str) {
        (
            "Canary.java",
            "public class Canary { public static void main(String[] arguments) {} }\n",
        )
    }
}

/// The class of the source at which the program starts, or else of the first that has a `main` method.
fn main_class(sources: &Sources) -> Result<String> {
    let start = start(sources, "java", |name, text| {
        class_with_main(name, text).is_some()
    })?;
    let of = |name: &String| class_with_main(name, &sources.pool[name].text().ok()?);
    let class = [start]
        .into_iter()
        .chain(&sources.listed)
        .find_map(of)
        .unwrap_or_else(|| stem(start).into());
    Ok(class.trim_start_matches(['-', '@']).into())
}

fn stem(name: &str) -> &str {
    name.rsplit('/')
        .next()
        .unwrap_or(name)
        .trim_end_matches(".java")
}

/// The full name of a class in this source that has a `main` method: by choice, the one that the file is named for.
fn class_with_main(name: &str, text: &str) -> Option<String> {
    let parsed = Parsed::new("java", text.into())?;
    let mains = parsed.nodes().filter(|node| {
        node.kind() == "method_declaration" && parsed.field(*node, "name") == Some("main")
    });
    let classes = mains.map(|main| {
        let around = std::iter::successors(main.parent(), |node| node.parent());
        let mut names: Vec<&str> = around
            .filter_map(|node| parsed.field(node, "name"))
            .collect();
        names.reverse();
        if names.is_empty() {
            stem(name).into()
        } else {
            names.join("$")
        }
    });
    let class = classes.min_by_key(|class| class != stem(name))?;
    let package = parsed
        .nodes()
        .find(|node| node.kind() == "package_declaration");
    let package = package.and_then(|node| {
        children(node)
            .into_iter()
            .find(|part| part.kind().ends_with("identifier"))
    });
    Some(
        package.map_or(String::new(), |node| {
            parsed.tokens(node, |_| false).concat() + "."
        }) + &class,
    )
}
