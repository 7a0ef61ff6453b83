//! Finds out which layers of isolation, toolchains and sanitizers work on this machine.

pub use super::finding::Finding;
use super::needs::Needs;
use crate::build::{BuildContext, LeakChecker};
use crate::engine::{CacheSettings, Engine, Settings};
use crate::language::{BUILT_IN, Language};
use crate::sandbox::{Isolation, Layer, Limits};
use crate::support::error::Result;
use crate::support::parallel;
use crate::support::stop::Stop;
use std::path::{Path, PathBuf};

const THREADS: usize = 2;

pub struct Diagnosis {
    pub isolation: Vec<Finding>,
    pub toolchains: Vec<Finding>,
    pub sanitizers: Vec<Finding>,
    pub meters: Vec<Finding>,
}

/// What one assignment needs.
pub struct Inventory {
    pub assignment: String,
    pub findings: Vec<Finding>,
}

/// The doctor runs no student's code, so it goes on where files cannot be isolated.
fn context_with(isolation: Isolation, libraries: Option<PathBuf>) -> Result<BuildContext> {
    let engine = Engine::new(Settings {
        diagnoses: false,
        threads: THREADS,
        cache: CacheSettings::default(),
        libraries,
        isolation: Isolation {
            may_be_unconfined: true,
            ..isolation
        },
    })?;
    engine.build_context(Limits::BUILD, Stop::without_deadline())
}

/// `path` is that of a spec, a handout or a bundle.
pub fn examine_for(
    path: &Path,
    isolation: Isolation,
    libraries: Option<PathBuf>,
    may_fetch: bool,
) -> Result<Inventory> {
    let needs = Needs::at(path)?;
    Ok(Inventory {
        findings: needs.findings(&context_with(isolation, libraries)?, may_fetch),
        assignment: needs.name,
    })
}

pub fn examine(isolation: Isolation) -> Result<Diagnosis> {
    let context = context_with(isolation, None)?;
    let mut diagnosis = Diagnosis {
        isolation: isolation_findings(&context),
        toolchains: Vec::new(),
        sanitizers: Vec::new(),
        meters: Vec::new(),
    };

    let languages: Vec<Language> = BUILT_IN.iter().copied().map(Language::BuiltIn).collect();
    let versions = parallel::map(&languages, THREADS, |language| {
        context.try_toolchain(language)
    });
    for (language, version) in languages.iter().zip(versions) {
        match version {
            Ok(version) => {
                diagnosis.toolchains.push(Finding::good(language, version));
                diagnosis
                    .sanitizers
                    .extend(sanitizer_finding(&context, language));
                diagnosis.meters.extend(meter_finding(&context, language));
            }
            Err(error) => diagnosis
                .toolchains
                .push(Finding::bad(language, error.to_string())),
        }
    }
    Ok(diagnosis)
}

fn meter_finding(context: &BuildContext, language: &Language) -> Option<Finding> {
    language.meter()?;
    let counted = context.try_meter(language);
    Some(Finding::of(
        language,
        counted.map(|()| "can be counted".into()),
    ))
}

fn isolation_findings(context: &BuildContext) -> Vec<Finding> {
    let gaps = context.sandbox.gaps();
    let mut findings = Vec::new();
    for layer in Layer::EACH {
        findings.push(match gaps.get(&layer) {
            Some(why) => Finding::bad(layer, format!("{why}. {}", advice(layer))),
            None => Finding::good(layer, "holds"),
        });
    }

    let name = "file isolation";
    findings.push(if !context.sandbox.isolates_files() {
        let remark = "none, so `grade` refuses without --unconfined. A student's `check` works";
        Finding::bad(name, remark)
    } else if gaps.contains_key(&Layer::Namespaces) && gaps.contains_key(&Layer::Landlock) {
        let remark =
            "by the uid alone: `grade` tests your folders, and names any that need a chmod";
        Finding::good(name, remark)
    } else {
        Finding::good(name, "student code cannot reach your files")
    });
    findings
}

fn advice(layer: Layer) -> &'static str {
    match layer {
        Layer::Namespaces => {
            "Run outside a container, as root or with unprivileged user namespaces allowed"
        }
        Layer::Landlock | Layer::LandlockRenames => {
            "Use Linux 5.19 or later, with landlock in the kernel's lsm= list"
        }
        Layer::Seccomp => {
            "Use a Linux kernel with seccomp filters; \
             without them or namespaces, the network is open"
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

/// `None` for a language that has no sanitizers.
fn sanitizer_finding(context: &BuildContext, language: &Language) -> Option<Finding> {
    let finding = match context.leak_checker(language).transpose()? {
        Ok(LeakChecker::Works) => Finding::good(
            language,
            "memory errors and leaks are found, with their lines",
        ),
        Ok(LeakChecker::Fails) => {
            let remark = "memory errors are found, but LeakSanitizer cannot run. Probes still \
                          count leaks; a sanitized `output` check withholds its mark. It needs \
                          Linux, with ptrace allowed and /proc readable";
            Finding::bad(language, remark)
        }
        Err(error) => {
            let help = "Install the compiler's sanitizer libraries (libasan and libubsan)";
            Finding::bad(language, format!("{error}. {help}"))
        }
    };
    Some(finding)
}
