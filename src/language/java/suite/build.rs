//! Builds a JUnit suite: the driver once for a class, and the tests together with the code.

use super::classes::{Classes, needed_by};
use crate::language::framework::{DRIVER_FOLDER, Driver};
use crate::language::java::jvm::{javac, javac_of_ours, properties, runtime_options};
use crate::language::java::shared_classes;
use crate::language::java::toolchain::DESCRIPTORS;
use crate::language::plan::{
    Recipe, Sources, StartCommand, Step, StepKind, Suite, argument, words,
};
use crate::store::{Blob, Files};
use crate::support::error::Result;
use crate::support::files::base_name;
use std::collections::BTreeSet;

const CLASSES: &str = ".fairmark-classes";

/// `driver` is the name of its class, and its source.
pub fn plan(
    sources: &Sources,
    suite: &Suite,
    junit: &dyn Driver,
    driver: (&str, &str),
) -> Result<Recipe> {
    let mut data = sources.files.clone();
    data.retain(|name, _| !name.ends_with(".java") && !name.ends_with(".class"));
    let mut jars = data.clone();
    jars.retain(|name, _| name.ends_with(".jar") && !sources.is_students(name));

    // The libraries come first, so that no class of a student's can stand in for one of theirs.
    let installed = sources.tools.library_paths.iter();
    let libraries = words![
        Vec::from_iter(jars.keys()),
        Vec::from_iter(installed.map(|path| path.display()))
    ];

    let mut files = to_compile(sources, suite, junit)?;
    let names: Vec<String> = files.keys().map(|name| argument(name)).collect();
    files.extend(jars.clone());
    let places = [
        "-cp",
        &libraries.join(":"),
        "-sourcepath",
        "",
        "-d",
        CLASSES,
    ];
    let command = words![javac(sources, &places), names];
    let made = [CLASSES, DRIVER_FOLDER].map(|folder| format!("{folder}/**/*.class"));
    let needs = vec![compile_driver(sources, &libraries, jars, driver)];
    let mut step = sources.step(
        StepKind::Compile,
        command,
        files,
        needs,
        &[&made[0], &made[1]],
    );
    step.shortcut = Some(shared_classes::shortcut(sources));

    let class_path = words![libraries, [DRIVER_FOLDER, CLASSES], resource_folders(&data)];
    let start = StartCommand {
        words: words![
            sources.tools.main,
            // Maven and Gradle turn `assert` on for tests too.
            [
                "-ea",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                &class_path.join(":")
            ],
            properties(sources),
            [format!("fairmark.{}", driver.0)],
            classes_of_roots(sources, suite)?,
        ],
        runtime_options: Some(runtime_options),
        warm: None,
    };
    Ok(sources.recipe(Some(step), data, start))
}

/// A student's own tests are never among them, unless they are the suite.
fn to_compile(sources: &Sources, suite: &Suite, junit: &dyn Driver) -> Result<Files> {
    let mut files = Files::new();
    for (name, blob) in &sources.files {
        let is_source = name.ends_with(".java") && !DESCRIPTORS.contains(&base_name(name));
        if is_source && (suite.has(name) || !junit.is_called_for(name, &blob.text()?)) {
            files.insert(name.clone(), blob.clone());
        }
    }

    if suite.is_lean {
        return needed_by(&suite.roots, &files);
    }
    Ok(files)
}

fn compile_driver(
    sources: &Sources,
    libraries: &[String],
    mut files: Files,
    (class, text): (&str, &str),
) -> Step {
    let own = [
        ("Records.java".to_owned(), include_str!("Records.java")),
        ("Failures.java".to_owned(), include_str!("Failures.java")),
        (format!("{class}.java"), text),
    ];
    let names = own.clone().map(|(name, _)| name);
    files.extend(own.map(|(name, text)| (name, Blob::new(text))));

    let places = ["-cp", &libraries.join(":"), "-d", DRIVER_FOLDER];
    let made = format!("{DRIVER_FOLDER}/**/*.class");
    javac_of_ours(sources, &places, names.into(), files, &made)
}

/// Where `getResource` looks: Maven's folders for that, and the top.
fn resource_folders(data: &Files) -> Vec<&str> {
    let mut folders = BTreeSet::new();
    for name in data.keys() {
        if let Some(at) = name.find("resources/") {
            folders.insert(&name[..at + "resources".len()]);
        }
    }
    folders.into_iter().chain(["."]).collect()
}

/// `CLASS=FILE` for each.
fn classes_of_roots(sources: &Sources, suite: &Suite) -> Result<Vec<String>> {
    let mut pairs = Vec::new();
    for root in &suite.roots {
        let classes = Classes::of(root, sources.files[root].text()?);
        pairs.extend(classes.full_names().map(|class| format!("{class}={root}")));
    }
    Ok(pairs)
}
