//! What a language must be able to do for a build.

use super::recipe::Recipe;
use super::sources::Sources;
use super::tools::Tools;
use crate::support::error::Result;

pub trait Toolchain: Sync {
    /// Finds the compiler or interpreter on this machine.
    fn locate(&self) -> Result<Tools>;

    /// Plans one program, of which at least one source is listed. Nothing is built yet.
    fn plan(&self, sources: &Sources) -> Result<Recipe>;
}
