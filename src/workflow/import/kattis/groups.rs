//! Turns a package's groups of test data into tests, each with its points.

use super::package::{Package, number, words};
use crate::support::error::Result;
use std::collections::BTreeMap;
use yaml_rust2::Yaml;

pub const SAMPLE: &str = "sample";
const SECRET: &str = "secret";

/// What a problem is worth unless it says otherwise.
const FULL_SCORE: f64 = 100.0;

pub struct Group {
    pub name: String,
    pub points: f64,
    /// Each case earns a share. Otherwise the group earns what its worst case does.
    pub is_summed: bool,
    pub needs: Vec<String>,
    pub folders: Vec<Folder>,
}

/// One that holds cases itself.
pub struct Folder {
    pub path: String,
    pub cases: usize,
    pub validator_args: Vec<String>,
}

/// The samples come first, if there are any.
pub fn groups(package: &Package) -> Result<Vec<Group>> {
    let mut cases: BTreeMap<&str, usize> = BTreeMap::new();
    for (path, name) in package.under("data") {
        let is_judged = [SAMPLE, SECRET].contains(&path.split('/').next().unwrap_or_default());
        if let (Some((folder, _)), true) =
            (name.rsplit_once('/'), is_judged && name.ends_with(".in"))
        {
            *cases.entry(folder).or_default() += 1;
        }
    }

    let mut groups: Vec<(String, Vec<Folder>)> = Vec::new();
    for (path, cases) in cases {
        let is_own_group = package.is("scoring") && path.starts_with("data/secret/");
        let top = Vec::from_iter(path.split('/').take(if is_own_group { 3 } else { 2 })).join("/");
        let own_args = inherited(
            package,
            path,
            &["output_validator_args", "output_validator_flags"],
        )?;
        let folder = Folder {
            path: path.to_owned(),
            cases,
            validator_args: [package.validator_args(), words(&own_args)].concat(),
        };
        match groups.iter_mut().find(|(known, _)| *known == top) {
            Some((_, folders)) => folders.push(folder),
            None => groups.push((top, vec![folder])),
        }
    }

    let has_samples = groups.first().is_some_and(|(top, _)| top.ends_with(SAMPLE));
    let share = FULL_SCORE / (groups.len() - usize::from(has_samples)).max(1) as f64;
    let mut scored: Vec<Group> = Vec::new();
    for (top, folders) in groups {
        let mut group = score(package, &top, folders, share)?;
        if has_samples && !package.is("scoring") {
            group.needs.push(SAMPLE.into());
        }
        group
            .needs
            .retain(|needed| scored.iter().any(|it| it.name == *needed));
        scored.push(group);
    }
    Ok(scored)
}

fn score(package: &Package, top: &str, folders: Vec<Folder>, share: f64) -> Result<Group> {
    let name_of = |path: &str| path.rsplit('/').next().unwrap_or(path).to_owned();
    let mut group = Group {
        name: name_of(top),
        points: share,
        is_summed: false,
        needs: Vec::new(),
        folders,
    };
    if top == "data/sample" {
        return Ok(Group {
            points: 0.0,
            ..group
        });
    }
    if !package.is("scoring") {
        return Ok(group);
    }

    let own = settings(package, top)?;
    group.needs = words(&own["require_pass"])
        .iter()
        .map(|it| name_of(it))
        .collect();
    let flags = words(&inherited(package, top, &["grader_flags"])?);
    let accept_score = number(&inherited(package, top, &["accept_score"])?);

    if package.is_legacy() || accept_score.is_some() {
        let has = |flag: &str| flags.iter().any(|it| it == flag);
        let added = if has("min") || has("max") || has("avg") {
            1
        } else {
            group.cases()
        };
        group.is_summed = !has("min") && !has("max");
        group.points = accept_score.unwrap_or(1.0) * added as f64;
        if let (true, Some(most)) = (package.is("score"), number(&own["range"])) {
            group.points = most;
        }
    } else {
        let aggregation = [&own["score_aggregation"], &own["scoring"]["aggregation"]]
            .map(words)
            .concat();
        group.is_summed = aggregation
            .first()
            .map_or(group.name == SECRET, |it| it == "sum");
        group.points = number(&own["max_score"])
            .or(number(&own["scoring"]["score"]))
            .unwrap_or(share);
    }
    Ok(group)
}

impl Group {
    fn cases(&self) -> usize {
        self.folders.iter().map(|it| it.cases).sum()
    }

    /// What a validator writes for the best answer to one case.
    pub fn best_score(&self) -> f64 {
        if self.is_summed {
            self.points / self.cases() as f64
        } else {
            self.points
        }
    }
}

fn settings(package: &Package, folder: &str) -> Result<Yaml> {
    match package.yaml(&format!("{folder}/test_group.yaml"))? {
        Yaml::Null => package.yaml(&format!("{folder}/testdata.yaml")),
        found => Ok(found),
    }
}

/// The value of one of these keys, in the nearest folder from this one upwards that has any.
fn inherited(package: &Package, folder: &str, keys: &[&str]) -> Result<Yaml> {
    let own = settings(package, folder)?;
    match (
        keys.iter().find(|key| !own[**key].is_badvalue()),
        folder.rsplit_once('/'),
    ) {
        (Some(key), _) => Ok(own[*key].clone()),
        (None, Some((parent, _))) => inherited(package, parent, keys),
        (None, None) => Ok(Yaml::Null),
    }
}
