//! A kind for tests, in which one run settles many checks. The program is given their names, and
//! prints a line for each: `pass`, or what is wrong.

use crate::check::kind::{Kind, Part, Resolved};
use crate::check::resolver::Resolver;
use crate::check::run::{Input, Subject};
use crate::results::{Judged, Points, Verdict, Visibility, testing};
use crate::sandbox::Stream;
use crate::support::error::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Keys {
    parts: Vec<PartTable>,
    #[serde(default)]
    inseparable: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PartTable {
    name: String,
    weight: Option<Points>,
    visibility: Option<Visibility>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Scripted {
    names: Vec<String>,
    inseparable: bool,
}

impl Kind for Scripted {
    type Keys = Keys;

    fn resolve(keys: &Keys, _: &Resolver) -> Result<Vec<Resolved<Scripted>>> {
        let checks = keys.parts.iter().map(|part| Part {
            name: Some(part.name.clone()),
            weight: part.weight.unwrap_or(Points::ONE),
            visibility: part.visibility,
        });
        let case = Scripted {
            names: keys.parts.iter().map(|part| part.name.clone()).collect(),
            inseparable: keys.inseparable,
        };
        Ok(vec![Resolved {
            case,
            checks: checks.collect(),
        }])
    }

    fn judge(&self, subject: &Subject) -> Judged<Vec<Verdict>> {
        let input = Input {
            args: &self.names,
            ..Input::default()
        };
        let finished = subject.run(&input, subject.limits)?;
        finished.survived(subject)?;

        let printed = finished.run.tail(Stream::Stdout)?;
        let verdicts = printed.lines().map(|line| match line {
            "pass" => Verdict::passed(),
            _ => testing::wrong(line),
        });
        Ok(verdicts.collect())
    }

    fn narrowed(&self, kept: &[usize]) -> Option<Scripted> {
        if self.inseparable {
            return None;
        }
        Some(Scripted {
            names: kept
                .iter()
                .map(|&index| self.names[index].clone())
                .collect(),
            inseparable: false,
        })
    }
}
