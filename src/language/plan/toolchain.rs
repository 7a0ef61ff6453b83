//! What a language must be able to do for a build.

use super::examiner::Examiner;
use super::meter::Meter;
use super::recipe::{Recipe, StartCommand};
use super::sanitizer::Sanitizer;
use super::sources::Sources;
use super::tampering::Tampering;
use super::tools::Tools;
use crate::support::error::Result;

pub trait Toolchain: Sync {
    /// Finds the compiler or interpreter on this machine.
    fn locate(&self) -> Result<Tools>;

    /// Takes out those of the student's files that would be found in place of the course's or the
    /// library's, though their names differ.
    fn leave_out_impostors(&self, _: &mut Sources) -> Result<()> {
        Ok(())
    }

    /// Plans one program, of which at least one source is listed. Nothing is built yet.
    fn plan(&self, sources: &Sources) -> Result<Recipe>;

    /// How a student would compile one file with the course's flags. `None` if nothing is compiled.
    fn typed_command(&self, _: &Tools, _flags: &[String], _file: &str) -> Option<Vec<String>> {
        None
    }

    /// Whether a listed source is built even if the program does not use it.
    fn builds_every_source(&self) -> bool {
        true
    }

    /// For a program that does not build: a plan that keeps the student's names out of the course's
    /// files. `None` if they share none.
    fn plan_apart(&self, _: &Sources) -> Result<Option<Recipe>> {
        Ok(None)
    }

    /// Adds what the runtime needs to a command that the spec gives.
    fn complete(&self, _: &mut StartCommand, _: &Sources) {}

    fn sanitizer(&self) -> Option<&'static Sanitizer> {
        None
    }

    /// `None` if no variable can be used before it is set.
    fn examiner(&self) -> Option<&'static Examiner> {
        None
    }

    /// `None` if it cannot count work.
    fn meter(&self) -> Option<&'static Meter> {
        None
    }

    /// The first place at which the student's code would escape the meter.
    fn find_escape(&self, _: &Sources) -> Result<Option<Tampering>> {
        Ok(None)
    }
}
