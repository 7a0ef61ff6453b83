//! The libraries that a project of Maven's or Gradle's declares.

use crate::store::Files;
use regex::{Captures, Regex};
use std::fmt::{self, Display};
use std::sync::LazyLock;

static COMMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)<!--.*?-->|(?m:^)\s*//[^\n]*").expect("a valid pattern"));

static PROPERTY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{([\w.-]+)\}").expect("a valid pattern"));

/// A dependency with a version, in a pom or in Gradle's build file.
static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    let part = r"([\w.+-]+)";
    let in_pom = format!(
        r"<dependency>\s*<groupId>{part}</groupId>\s*<artifactId>{part}</artifactId>\s*<version>{part}<"
    );
    Regex::new(&format!(r#"{in_pom}|["']{part}:{part}:{part}["']"#)).expect("a valid pattern")
});

pub struct Library {
    group: String,
    artifact: String,
    version: String,
}

impl Library {
    pub fn is_junits(&self) -> bool {
        self.group.contains("junit")
    }

    /// All that runs tests in this version, if it is JUnit itself.
    pub fn whole_junit(&self) -> Option<Vec<String>> {
        let version = &self.version;
        match self.group.as_str() {
            "junit" => Some(vec![self.to_string()]),
            "org.junit" | "org.junit.jupiter" => {
                // The platform of JUnit 5.x is 1.x. From JUnit 6 on they have one version.
                let platform = match version.strip_prefix("5.") {
                    Some(rest) => format!("1.{rest}"),
                    None => version.clone(),
                };
                Some(vec![
                    format!("org.junit.jupiter:junit-jupiter:{version}"),
                    format!("org.junit.platform:junit-platform-launcher:{platform}"),
                ])
            }
            _ => None,
        }
    }
}

impl Display for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.group, self.artifact, self.version)
    }
}

pub fn declared_in(project: &Files) -> Vec<Library> {
    let mut libraries = Vec::new();
    for name in ["pom.xml", "build.gradle", "build.gradle.kts"] {
        let text = project.get(name).and_then(|blob| blob.text().ok());
        let text = with_properties(&COMMENT.replace_all(&text.unwrap_or_default(), ""));

        for found in DECLARATION.captures_iter(&text) {
            let [group, artifact, version] = found.extract().1.map(String::from);
            libraries.push(Library {
                group,
                artifact,
                version,
            });
        }
    }
    libraries
}

/// Puts its value for each `${name}` that a pom defines.
fn with_properties(pom: &str) -> String {
    let filled = PROPERTY.replace_all(pom, |used: &Captures| {
        let definition = pom.split_once(&format!("<{}>", &used[1]));
        let value = definition.and_then(|(_, rest)| rest.split('<').next());
        value.unwrap_or(&used[0]).trim().to_owned()
    });
    filled.into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Blob;

    #[test]
    fn a_version_may_be_a_property_and_a_comment_declares_nothing() {
        let dependency = |group: &str, version: &str| {
            format!(
                "<dependency>\r\n<groupId>{group}</groupId><artifactId>a</artifactId>\
                 <version>{version}</version></dependency>"
            )
        };
        let pom = format!(
            "<j.version>5.10.2</j.version>{}<!-- {} -->",
            dependency("org.junit.jupiter", "${j.version}"),
            dependency("old", "1")
        );

        let libraries = declared_in(&Files::from([("pom.xml".into(), Blob::new(pom))]));
        assert_eq!(libraries.len(), 1);
        let whole = libraries[0].whole_junit().unwrap();
        assert_eq!(
            whole[1],
            "org.junit.platform:junit-platform-launcher:1.10.2"
        );
    }
}
