//! Carries out a recipe's steps, or takes their products from the cache.

use super::context::{BuildContext, Product, Products};
use super::executable::Executable;
use super::failure::FailedStep;
use super::gauge::Gauge;
use crate::language::matches;
use crate::language::plan::{Escape, Metered, Recipe, Shortcut, Step, Tools};
use crate::sandbox::{End, Invocation, Run, Wiring};
use crate::store::{Digest, Files, overlay};
use crate::support::error::Result;
use crate::support::text::{clip, escape, list};
use std::sync::Arc;

/// Builds a program. `own` keeps the products that are one hand-in's alone.
///
/// The outer error is the grader's fault, and the inner one may be the student's.
pub fn make(
    context: &BuildContext,
    recipe: &Arc<Recipe>,
    own: &Products,
) -> Result<Result<Executable, FailedStep>> {
    let mut files = recipe.files.clone();
    if let Some(step) = &recipe.step {
        let tools = &recipe.tools;
        let maker = Maker {
            context,
            tools,
            own,
        };
        match maker.product(step)? {
            Ok(made) => files.extend(made),
            Err(failed) => return Ok(Err(failed)),
        }
    }

    let start = recipe.start.program();
    if recipe.start.starts_own_file() && !files.contains_key(start) {
        return Ok(Err(FailedStep::did_not_make(start)));
    }

    let mut gauge = None;
    if let Some(program @ Metered { meter, .. }) = &recipe.metered {
        match (meter.chart)(program, &files)? {
            Ok(chart) => gauge = Some(Gauge { meter, chart }),
            Err(Escape(symbol)) => return Ok(Err(FailedStep::tampered(symbol))),
        }
    }
    Ok(Ok(Executable::new(recipe, files, gauge)))
}

struct Maker<'a> {
    context: &'a BuildContext,
    tools: &'a Tools,
    own: &'a Products,
}

/// What a step is run with, once the steps that it needs are done.
struct Prepared {
    command: Vec<String>,
    files: Files,
    /// The first optional step that failed. If this step fails too, that is the likelier cause.
    left_out: Option<FailedStep>,
}

impl Maker<'_> {
    fn products_for(&self, step: &Step) -> &Products {
        if step.is_shared {
            &self.context.shared
        } else {
            self.own
        }
    }

    fn cache_key(&self, step: &Step) -> Digest {
        let context = self.context;
        Digest::of(&(step.key, context.limits, context.sandbox.identity()))
    }

    /// The outer error is the grader's fault, so the next caller tries again.
    fn product(&self, step: &Step) -> Result<Product> {
        self.products_for(step).get(step.key, || {
            let key = self.cache_key(step);
            if let Some(kept) = self.context.cache.get(key) {
                tracing::info!("reused {} from the cache", escape(list(&step.makes)));
                return Ok(Ok(kept));
            }

            let product = self.perform(step)?;
            // A failure is not cached here, since it may yet turn out to be the toolchain's.
            if let Ok(made) = &product {
                self.context.cache.put(key, made);
            }
            Ok(product)
        })
    }

    fn perform(&self, step: &Step) -> Result<Product> {
        self.start_needs(step)?;
        let prepared = match self.prepare(step)? {
            Ok(prepared) => prepared,
            Err(failed) => return Ok(Err(failed)),
        };

        let run = match self.try_shortcut(step, &prepared)? {
            Some(run) => run,
            None => self.run(step, prepared.command, &prepared.files)?,
        };
        if run.end == End::SUCCESS {
            return product_of(step, &run);
        }
        match prepared.left_out {
            Some(failed) => Ok(Err(failed)),
            None => Ok(Err(FailedStep::of(step, &run, &self.context.limits)?)),
        }
    }

    /// Does first the needed steps that no other thread has begun, so that two threads that build
    /// one program both have work.
    fn start_needs(&self, step: &Step) -> Result<()> {
        for need in &step.needs {
            if self.products_for(need).was_asked_for(&need.key) {
                continue;
            }
            if self.product(need)?.is_err() && !need.is_optional {
                break;
            }
        }
        Ok(())
    }

    fn prepare(&self, step: &Step) -> Result<Result<Prepared, FailedStep>> {
        let mut prepared = Prepared {
            command: step.command.clone(),
            files: step.files.clone(),
            left_out: None,
        };
        for need in &step.needs {
            match self.product(need)? {
                Ok(made) => prepared.files.extend(made),
                Err(failed) if need.is_optional => {
                    let makes = escape(list(&need.makes));
                    tracing::info!("going on without {makes}, which is optional and did not build");
                    prepared.command.retain(|word| !need.makes.contains(word));
                    prepared.left_out.get_or_insert(failed);
                }
                Err(failed) => return Ok(Err(failed)),
            }
        }
        Ok(Ok(prepared))
    }

    /// Only a success counts. A failure is explained by the plain command.
    fn try_shortcut(&self, step: &Step, prepared: &Prepared) -> Result<Option<Run>> {
        let Some(shortcut) = &step.shortcut else {
            return Ok(None);
        };
        if !self.context.sandbox.takes_shortcuts() || !self.is_worth_preparing(shortcut) {
            return Ok(None);
        }
        let Ok(Ok(more)) = self.product(&shortcut.preparation) else {
            return Ok(None);
        };

        let command = [&prepared.command[..], &shortcut.arguments].concat();
        let run = self.run(step, command, &overlay([&prepared.files, &more]))?;
        Ok((run.end == End::SUCCESS).then_some(run))
    }

    /// One thread prepares a shortcut once it is wanted often enough. No other waits for that one.
    fn is_worth_preparing(&self, shortcut: &Shortcut) -> bool {
        let preparation = &shortcut.preparation;
        let products = self.products_for(preparation);
        if products.was_asked_for(&preparation.key) {
            return products.is_ready(&preparation.key);
        }
        self.context.cache.has(self.cache_key(preparation))
            || self
                .context
                .demand
                .comes_to_pay(preparation.key, shortcut.pays_from)
    }

    fn run(&self, step: &Step, command: Vec<String>, files: &Files) -> Result<Run> {
        tracing::info!("building: {}", clip(command.join(" "), 400));
        self.context.sandbox.run(&Invocation {
            command,
            files,
            stdin: None,
            wiring: Wiring::Files,
            requests: None,
            laps: 0,
            tally: None,
            env: self.tools.environment(),
            tools: &self.tools.folders,
            is_ours: step.is_ours,
            warm: None,
            limits: self.context.limits,
        })
    }
}

fn product_of(step: &Step, run: &Run) -> Result<Product> {
    let mut made = Files::new();
    for name in run.file_names() {
        if step.makes.iter().any(|glob| matches(glob, &name))
            && let Some(blob) = run.file(&name)?
        {
            made.insert(name, blob);
        }
    }

    if let Some(find_tampering) = step.find_tampering {
        for blob in made.values() {
            if let Some(symbol) = find_tampering(&blob.bytes()?) {
                return Ok(Err(FailedStep::tampered(symbol)));
            }
        }
    }
    Ok(Ok(made))
}
