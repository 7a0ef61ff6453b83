//! `fairmark doctor`

use super::options::Isolation;
use super::{Exit, console};
use crate::build::{self, LeakChecker, Workshop};
use crate::sandbox::{Layer, Limits, Pool, Sandbox};
use crate::store::Cache;
use crate::support::error::Result;
use anstyle::AnsiColor;

/// Show which toolchains, layers of isolation and sanitizers work on this machine
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    isolation: Isolation,
}

/// A thing that was tried, and what was found or what is wrong.
type Finding = (String, Result<String, String>);

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let pool = Pool::new(
            crate::sandbox::Isolation {
                may_be_unconfined: true,
                ..self.isolation.isolation()
            },
            8,
        )?;
        let sandbox = Sandbox::open(pool.into(), crate::support::stop::Stop::without_deadline())?;
        let workshop = Workshop::new(sandbox, Cache::default(), Limits::BUILD);
        let gaps = workshop.sandbox.gaps();
        let layer = |layer: &Layer| {
            (
                layer.to_string(),
                gaps.get(layer).map_or(Ok("holds".into()), |why| {
                    Err(format!("{why}. {}", fix(*layer)))
                }),
            )
        };
        let verdict = match workshop.sandbox.isolates_files() {
            true if [Layer::Namespaces, Layer::Landlock]
                .iter()
                .all(|layer| gaps.contains_key(layer)) =>
            {
                Ok(
                    "by the uid alone: `grade` tests your folders, and names any that need a chmod"
                        .into(),
                )
            }
            true => Ok("student code cannot reach your files".into()),
            false => Err(
                "none, so `grade` refuses without --unconfined. A student's `check` works".into(),
            ),
        };
        section(
            "Isolation",
            Layer::EACH
                .iter()
                .map(layer)
                .chain([("file isolation".into(), verdict)])
                .collect(),
        )?;
        let names: Vec<&str> = crate::language::BUILT_IN
            .iter()
            .map(|built_in| built_in.name)
            .collect();
        let tried = crate::support::parallel::map(&names, 2, |name| {
            (
                name.to_string(),
                workshop
                    .try_toolchain(name)
                    .map_err(|error| error.to_string()),
            )
        });
        let sanitizer = |(name, _): &Finding| match workshop.sanitizers(name) {
            Ok(None) => None,
            Ok(Some(LeakChecker::Works)) => Some((
                name.clone(),
                Ok("memory errors and leaks are found, with their lines".into()),
            )),
            Ok(Some(LeakChecker::Fails)) => Some((name.clone(), Err(NO_LEAK_CHECKER.into()))),
            Err(error) => Some((
                name.clone(),
                Err(format!(
                    "{error}. Install the compiler's sanitizer libraries (libasan and libubsan)"
                )),
            )),
        };
        let sanitizers = tried
            .iter()
            .filter(|(_, found)| found.is_ok())
            .filter_map(sanitizer)
            .collect();
        section("Toolchains", tried)?;
        section("Sanitizers", sanitizers)?;
        Ok(Exit::Done)
    }
}

const NO_LEAK_CHECKER: &str = "memory errors are found, but LeakSanitizer cannot run. Probes still count leaks; a sanitized \
                               `output` check withholds its mark. It needs Linux, with ptrace allowed and /proc readable";

fn fix(layer: Layer) -> &'static str {
    match layer {
        Layer::Namespaces => {
            "Run outside a container, as root or with unprivileged user namespaces allowed"
        }
        Layer::Landlock => "Use Linux 5.13 or later, with landlock in the kernel's lsm= list",
        Layer::Seccomp => {
            "Use a Linux kernel with seccomp filters; without them or namespaces, the network is open"
        }
        Layer::Uid => "Run as root for it; it is not needed beside namespaces or Landlock",
        Layer::Subreaper | Layer::All => {
            "Use Linux; without it, a child that detaches can outlive its check"
        }
        Layer::FixedAddresses => {
            "Allow the personality call; without it, a read of uninitialised memory may vary"
        }
    }
}

fn section(title: &str, findings: Vec<Finding>) -> Result<()> {
    console::print(|out| {
        writeln!(out, "{title}")?;
        findings.iter().try_for_each(|(name, found)| {
            let (colour, sign) = if found.is_ok() {
                (AnsiColor::Green, '✓')
            } else {
                (AnsiColor::Red, '✗')
            };
            let (style, Ok(text) | Err(text)) = (colour.on_default(), found);
            writeln!(out, "  {style}{sign}{style:#} {name:15} {text}")
        })
    })
}
