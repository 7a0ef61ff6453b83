//! The files that turn a handout into a repository with CI, for GitHub and GitLab.

use crate::language::Language;
use crate::store::{Blob, Files};

const GITHUB: &str = include_str!("../../../templates/pack/github.yml");
const GITLAB: &str = include_str!("../../../templates/pack/gitlab.yml");
const IGNORED: &str = "*.o\n*.a\n*.class\n*.zip\nfairmark.xml\n__pycache__/\n";
const ATTRIBUTES: &str = "/.fairmark/** -text\n/fairmark binary\n";

/// The jobs build fairmark from the repository at `git`, or else use the handout's own.
pub fn repository_files(language: &Language, git: Option<&str>) -> Files {
    let get_fairmark = yaml_string(&match git {
        Some(url) => format!(
            "cargo install --locked --root /tmp/fairmark --git {} fairmark \
             && cp /tmp/fairmark/bin/fairmark .",
            shlex::try_quote(url).unwrap_or_default()
        ),
        None => "chmod +x fairmark".into(),
    });
    let install_step = match language
        .built_in()
        .and_then(|built_in| built_in.install_on_gitlab)
    {
        Some(command) => format!("  - {}\n", yaml_string(command)),
        None => String::new(),
    };

    let github = GITHUB.replace("@GET@", &get_fairmark);
    let gitlab = GITLAB
        .replace("  - @INSTALL@\n", &install_step)
        .replace("@GET@", &get_fairmark);
    Files::from([
        (".github/workflows/fairmark.yml".into(), Blob::new(github)),
        (".gitlab-ci.yml".into(), Blob::new(gitlab)),
        (".gitignore".into(), Blob::new(IGNORED)),
        (".gitattributes".into(), Blob::new(ATTRIBUTES)),
    ])
}

/// A JSON string is a YAML string.
fn yaml_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
