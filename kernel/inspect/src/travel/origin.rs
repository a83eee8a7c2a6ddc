//! Which step last wrote some bytes.

use std::ops::Range;

use machine::{Stop, Write};

use super::backward::Stretches;
use super::{Interrupted, Traveller};

/// The last write to any of `bytes` among the run's first `step` steps, even of the same value.
pub fn last_write(
    traveller: &mut Traveller,
    bytes: Range<u64>,
    step: u64,
) -> Result<Option<Write>, Interrupted> {
    for stretch in Stretches::new(traveller.run, traveller.run.first_step()..step) {
        let mut cursor = traveller.cursor(stretch);
        cursor.machine().set_watches([bytes.clone()]);
        let mut last = None;
        while let Some(stop) = cursor.advance(u64::MAX)? {
            if let Stop::Watch(write) = stop {
                last = Some(*write);
            }
        }
        if last.is_some() {
            return Ok(last);
        }
    }
    Ok(None)
}
