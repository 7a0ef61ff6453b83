//! Java's dependencies: jars that the course has, and those that Maven fetches.

use super::build_files::{Library, declared_in};
use crate::language::plan::{Dependencies, PackageManager, Tools, run_fetcher, tools};
use crate::store::Files;
use crate::support::error::{Context, Result};
use regex::Regex;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

const COPY_JARS: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.5.0:copy-dependencies";

/// It has no character that XML would give a meaning.
static COORDINATES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^([\w.-]+):([\w.-]+):([\w.+-]+)$").expect("a valid pattern"));

pub struct Maven;

impl PackageManager for Maven {
    fn is_file(&self, entry: &str) -> bool {
        entry.ends_with(".jar")
    }

    fn name(&self, entry: &str) -> Result<String, String> {
        if !COORDINATES.is_match(entry) {
            let help = "write Maven's group:artifact:version, \
                        such as \"org.assertj:assertj-core:3.25.1\", or name a .jar file";
            return Err(help.into());
        }
        Ok(entry.to_owned())
    }

    /// JUnit itself is left to the machine, unless the project has its jars.
    fn found_in(&self, project: &Files, _: &Files) -> Vec<String> {
        let mut entries = Vec::from_iter(project.keys().cloned());
        entries.retain(|name| name.ends_with(".jar") && !name.contains("wrapper"));

        let declared = declared_in(project).into_iter();
        entries.extend(
            declared
                .filter(|it| !it.is_junits())
                .map(|it| it.to_string()),
        );
        entries
    }

    fn framework_in(&self, project: &Files) -> Vec<String> {
        let declared = declared_in(project);
        declared
            .iter()
            .find_map(Library::whole_junit)
            .unwrap_or_default()
    }

    fn system_packages(&self, wanted: &Dependencies) -> &'static [&'static str] {
        if wanted.names.is_empty() {
            return &[];
        }
        &["maven"]
    }

    fn fetch(&self, wanted: &Dependencies, _: &Tools, folder: &Path) -> Result<()> {
        if wanted.names.is_empty() {
            return Ok(());
        }
        let advice =
            "It fetches the spec's jars: `sudo apt install maven` on Debian, Ubuntu or WSL";
        let mut maven = Command::new(tools::find("mvn", advice)?);

        std::fs::write(folder.join("pom.xml"), project(&wanted.names)).or_grader("write a pom")?;
        maven.args(["--batch-mode", "--quiet", COPY_JARS]);
        maven.args(["-DoutputDirectory=.", "-Dmdep.prependGroupId=true"]);
        run_fetcher(&mut maven, folder).map(drop)
    }

    fn attach(&self, tools: &mut Tools, folder: &Path) -> Result<()> {
        let entries = std::fs::read_dir(folder).or_grader("list the spec's jars")?;
        let mut jars: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        jars.retain(|path| path.extension().is_some_and(|it| it == "jar"));
        jars.sort();

        let class_path = format!(".:{}/*", folder.display());
        tools.set_env("CLASSPATH", &class_path);
        tools.library_paths.extend(jars);
        Ok(())
    }
}

fn project(names: &[String]) -> String {
    let dependency = "<dependency><groupId>$1</groupId><artifactId>$2</artifactId>\
                      <version>$3</version></dependency>";
    let each = names.iter().map(|it| COORDINATES.replace(it, dependency));
    format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>fairmark</groupId>\
         <artifactId>dependencies</artifactId><version>1</version>\
         <dependencies>{}</dependencies></project>",
        each.collect::<String>()
    )
}
