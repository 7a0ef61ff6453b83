//! Works out the limits on work that rest on the reference, or on another check.

use super::task::{Growth, Task};
use crate::check::{Case, Resolver, Subject};
use crate::language::plan::BuildMode;
use crate::spec::{CheckSpec, Source, WorkLimit};
use crate::support::error::Result;

/// The most steps that a case may take.
pub fn limit_of(case: &Case, resolver: &Resolver) -> Result<Option<u64>> {
    match resolver.check.work {
        None => Ok(None),
        Some(WorkLimit::Steps(steps)) => Ok(Some(steps)),
        Some(WorkLimit::TimesReference(times)) => {
            Ok(Some(times.of(references_work(case, resolver)?.max(1))))
        }
    }
}

fn references_work(case: &Case, resolver: &Resolver) -> Result<u64> {
    let Some(reference) = resolver.oracle.reference else {
        let problem = "this check's `work` is a multiple of the reference's, and there is none";
        let help =
            "add `reference = \"FOLDER\"` at the top of the spec, or write a number of steps";
        return Err(resolver.error(problem, help));
    };
    let own = &reference.track().language;
    if let Some(other) = resolver.check.languages.iter().find(|it| *it != own) {
        let problem = format!(
            "this check's `work` is a multiple of the reference's, \
             and a step of {own} is not a step of {other}"
        );
        let help = format!(
            "write a number of steps, or give this check `languages = [\"{own}\"]` \
             and each other language a check of its own"
        );
        return Err(resolver.error(problem, help));
    }

    resolver.ask_reference(resolver.program(), &("work", case), |plain| {
        let mut counted = Subject::new(plain.runner, plain.program, plain.limits);
        counted.mode = BuildMode::Counted;
        counted.limits.work = Some(u64::MAX);

        let mut verdicts = case.judge(&counted)?.into_iter();
        match verdicts.find(|it| !it.is_pass() && it.partial.is_none()) {
            Some(failure) => failure.fail(),
            None => Ok(counted.work.get().map_or(0, |work| work.steps)),
        }
    })
}

/// Gives each task of a check of growth its small input. `earlier` are the tasks of each earlier
/// check of its test.
pub fn add_growth(
    tasks: &mut [Task],
    check: &CheckSpec,
    earlier: &[Vec<Task>],
    source: &Source,
) -> Result<()> {
    let Some(growth) = &check.growth else {
        return Ok(());
    };
    let [small] = &earlier[growth.from][..] else {
        let problem = "that check has several inputs, so growth has no one figure to start from";
        let help = "name a check with one input, and with no `each_args` or `pairs`";
        return Err(source.error(growth.span.clone(), problem, help));
    };

    for task in tasks {
        task.procedure.growth = Some(Box::new(Growth {
            small: small.procedure.only_counted(),
            times: growth.times,
        }));
    }
    Ok(())
}
