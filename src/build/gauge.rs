//! The terms on which a counted program runs.

use crate::language::plan::{Chart, Meter, Tally};
use crate::sandbox::Limits;
use crate::store::Blob;

/// A run goes on to so many times its limit, so that its report can say by how much it is over.
const MOST_TIMES_OVER: u64 = 10;
/// Counting makes no program slower than so many times.
const MOST_SLOWING: u32 = 20;

pub struct Gauge {
    pub meter: &'static Meter,
    pub chart: Chart,
}

impl Gauge {
    /// The steps after which the meter ends the program.
    fn stop_at(&self, limits: &Limits) -> u64 {
        let limit = limits.work.unwrap_or(u64::MAX);
        let far_over = limit.saturating_mul(MOST_TIMES_OVER);
        far_over.min(limit.saturating_add(self.meter.most_over))
    }

    pub fn blank_tally(&self, limits: &Limits) -> Blob {
        Tally::blank(&self.chart, self.stop_at(limits))
    }

    /// Adds the time that the counting takes, which is not the student's.
    pub(super) fn make_room(&self, limits: &mut Limits) {
        let steps = u32::try_from(self.stop_at(limits)).unwrap_or(u32::MAX);
        let more = (self.meter.step_time * steps).min(limits.cpu.0 * MOST_SLOWING);
        let more = std::time::Duration::from_secs(more.as_secs());
        limits.cpu.0 += more;
        limits.wall.0 += more * 2;
    }

    pub(super) fn environment(&self) -> impl Iterator<Item = (String, String)> {
        let pairs = self.meter.env.iter();
        pairs.map(|&(name, value)| (name.to_owned(), value.to_owned()))
    }
}
