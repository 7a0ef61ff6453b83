//! Shows a session as it looked on the screen.

use crate::sandbox::END_OF_INPUT;
use crate::support::text::{self, clip};

/// So many lines are shown from the start of a long session, and so many from its end.
const FIRST_LINES: usize = 8;
const LAST_LINES: usize = 16;
const WIDTH: usize = 100;

/// `waits` say how much had been printed when each line was typed.
pub fn lines(printed: &[u8], typed: &[String], waits: &[u64]) -> Vec<String> {
    let mut screen = Vec::new();
    let mut shown = 0;
    for (line, &wait) in typed.iter().zip(waits) {
        let wait = (wait as usize).clamp(shown, printed.len());
        screen.extend(&printed[shown..wait]);
        shown = wait;

        let line = line
            .replace('\n', "⏎\n")
            .replace(END_OF_INPUT, "⟦Ctrl-D⟧\n");
        screen.extend(line.as_bytes());
    }
    screen.extend(&printed[shown..]);

    let all = screen.split_inclusive(|&byte| byte == b'\n');
    let count = all.clone().count();
    let cut = FIRST_LINES..count.saturating_sub(LAST_LINES);
    let mut lines = Vec::new();
    for (number, line) in all.enumerate() {
        if !cut.contains(&number) {
            lines.push(clip(line.strip_suffix(b"\n").unwrap_or(line), WIDTH));
        } else if number == cut.start {
            lines.push(format!("⟦{} cut⟧", text::count(cut.len(), "line")));
        }
    }
    lines
}
