//! Building Java: one `javac` run, and then the class that has a `main` method.

use super::grammar::{JavaGrammar, main_methods};
use super::jvm::{LOCALE, is_property, javac, javac_of_ours, properties, runtime_options};
use super::{helpers, shared_classes};
use crate::language::plan::{
    Recipe, Sources, StartCommand, Step, StepKind, Toolchain, Tools, argument, starting_source,
    tools, words,
};
use crate::language::syntax::{Grammar, Parsed, children};
use crate::store::Files;
use crate::support::error::{Context, Result};
use crate::support::files::base_name;
use std::path::Path;
use tree_sitter::Node;

/// They describe a module or a package. A program is built without them, on the class path.
pub const DESCRIPTORS: [&str; 2] = ["module-info.java", "package-info.java"];

/// Where the folders of packages usually begin.
const SOURCE_ROOTS: [&str; 2] = ["src/main/java/", "src/"];

pub struct Jdk;

impl Toolchain for Jdk {
    fn locate(&self) -> Result<Tools> {
        let advice = "Install a JDK: `sudo apt install default-jdk` on Debian, Ubuntu or WSL";
        let javac = tools::find("javac", advice)?
            .canonicalize()
            .or_grader("find the JDK")?;
        let mut tools = Tools::new(&javac.with_file_name("java"), &[], "--version")?;

        // Debian keeps the JDK's settings in /etc, behind links.
        if let Ok(setting) = javac
            .with_file_name("../conf/net.properties")
            .canonicalize()
        {
            tools.folders.extend(setting.parent().map(Path::to_owned));
        }
        Ok(tools)
    }

    /// A copy of one of the course's classes, in another folder, would be built in its place.
    fn leave_out_impostors(&self, sources: &mut Sources) -> Result<()> {
        for own in sources.extras.clone() {
            if DESCRIPTORS.contains(&base_name(&own)) && sources.program.build.is_none() {
                sources.leave_out(&own, None);
            } else if let Some(courses) = courses_of_same_class(&own, sources)? {
                sources.prefer(&courses, &own);
            }
        }
        Ok(())
    }

    fn complete(&self, start: &mut StartCommand, sources: &Sources) {
        if base_name(start.program()) == "java" {
            let options = words![LOCALE, properties(sources)];
            start.words.splice(1..1, options);
        }
    }

    fn typed_command(&self, _: &Tools, flags: &[String], file: &str) -> Option<Vec<String>> {
        let mut flags = flags.to_vec();
        flags.retain(|flag| !is_property(flag));
        if let Some(root) = SOURCE_ROOTS.iter().find(|root| file.starts_with(*root)) {
            flags.extend(words![["-sourcepath", root]]);
        }
        Some(words![["javac"], flags, [argument(file)]])
    }

    fn plan(&self, sources: &Sources) -> Result<Recipe> {
        let names: Vec<String> = sources.listed.iter().map(|name| argument(name)).collect();
        let command = words![javac(sources, &["-sourcepath", ".", "-d", "."]), names];
        let (helper, start_class) = if sources.program.makes_calls {
            (&helpers::CALLS[..], helpers::CALLS_CLASS.to_owned())
        } else if sources.is_probe {
            (&helpers::PROBE[..], main_class(sources)?)
        } else {
            (&[][..], main_class(sources)?)
        };
        let needs = Vec::from_iter((!helper.is_empty()).then(|| compile_helper(sources, helper)));
        let files = sources.files.clone();
        let mut step = sources.step(StepKind::Compile, command, files, needs, &["**/*.class"]);
        step.shortcut = Some(shared_classes::shortcut(sources));

        let start = StartCommand {
            words: words![sources.tools.main, properties(sources), [start_class]],
            runtime_options: Some(runtime_options),
            warm: None,
        };
        Ok(sources.recipe(Some(step), Files::new(), start))
    }
}

fn compile_helper(sources: &Sources, helper: &[(&str, &str)]) -> Step {
    let files = helpers::files(helper);
    let names = files.keys().cloned().collect();
    javac_of_ours(sources, &["-d", "."], names, files, "fairmark/*.class")
}

/// The course's file that has the same name and the same package as one of the student's.
fn courses_of_same_class(own: &str, sources: &Sources) -> Result<Option<String>> {
    for courses in sources.course_files() {
        if own.ends_with(".java")
            && base_name(courses) == base_name(own)
            && package_of(courses, sources)? == package_of(own, sources)?
        {
            return Ok(Some(courses.clone()));
        }
    }
    Ok(None)
}

fn package_of(name: &str, sources: &Sources) -> Result<Option<String>> {
    let parsed = JavaGrammar.parse(sources.files[name].text()?);
    Ok(parsed.as_ref().and_then(package))
}

/// The class of the source at which the program starts.
fn main_class(sources: &Sources) -> Result<String> {
    let start = starting_source(sources, &JavaGrammar)?;
    let class = class_with_main(start, &sources.files[start].text()?);
    let class = class.unwrap_or_else(|| stem(start).to_owned());

    // `java` must not take it for an option.
    Ok(class.trim_start_matches(['-', '@']).into())
}

fn stem(name: &str) -> &str {
    base_name(name).trim_end_matches(".java")
}

/// The full name of a class in this source that has a `main` method. Of several, it is the one that
/// the file is named for.
fn class_with_main(name: &str, text: &str) -> Option<String> {
    let parsed = JavaGrammar.parse(text.into())?;
    let classes = main_methods(&parsed)
        .map(|main| class_around(&parsed, main).unwrap_or_else(|| stem(name).into()));
    let class = classes.min_by_key(|class| class != stem(name))?;

    match package(&parsed) {
        Some(package) => Some(format!("{package}.{class}")),
        None => Some(class),
    }
}

/// Such as `Outer$Inner`.
fn class_around(parsed: &Parsed, method: Node) -> Option<String> {
    let outwards = std::iter::successors(method.parent(), Node::parent);
    let mut names: Vec<&str> = outwards
        .filter_map(|node| parsed.field(node, "name"))
        .collect();
    names.reverse();

    if names.is_empty() {
        None
    } else {
        Some(names.join("$"))
    }
}

pub fn package(parsed: &Parsed) -> Option<String> {
    let declaration = parsed
        .nodes()
        .find(|node| node.kind() == "package_declaration")?;
    let name = children(declaration)
        .into_iter()
        .find(|part| part.kind().ends_with("identifier"))?;
    Some(parsed.compact(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_class_is_found_with_its_package_and_its_outer_class() {
        let main = "public static void main(String[] a) {}";
        let two = format!("package a.b; class Demo {{ {main} }} class Sum {{ {main} }}");
        let nested = format!("class Sum {{ static class Run {{ {main} }} }}");

        assert_eq!(class_with_main("src/Sum.java", &two).unwrap(), "a.b.Sum");
        assert_eq!(class_with_main("Sum.java", &nested).unwrap(), "Sum$Run");
        assert_eq!(
            class_with_main("Sum.java", &format!("class Sum {{ /* {main} */ }}")),
            None
        );
    }
}
