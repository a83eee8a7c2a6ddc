//! Follows a test's own code through a replay. The code under test shares its memory, and could
//! otherwise jump past an assertion or write over one.

use std::sync::Arc;

use machine::{Call, Machine, Stop};
use program::object::Language;
use program::{Image, Source};
use runtime::{Reached, Replay};

pub(super) struct Escort<'a> {
    test: &'a Arc<Source>,
    /// The call by which control has left the test's code, and its depth.
    away: Option<(Call, usize)>,
    /// A test that calls `setjmp` expects some calls not to return.
    allows_jumps: bool,
}

const ASTRAY: &str = "The code did not return to where the test called it from.";
const OVERWRITTEN: &str = "The code wrote over instructions or constants that are not its own.";

impl<'a> Escort<'a> {
    pub fn new(test: &'a Arc<Source>, replay: &mut Replay) -> Escort<'a> {
        let machine = replay.machine_mut();
        let image = machine.image().clone();
        let read_only = image.placed.iter().filter(|placed| {
            let object = &image.modules[placed.module].object;
            !object.sections[placed.section].permissions.write
                && !matches!(object.language, Language::Assembly(_))
        });
        machine.set_watches(read_only.map(|placed| placed.range.clone()));
        machine.set_depths(Some(machine.depth()..=machine.depth()));
        let allows_jumps = super::tokens::names(&test.text).any(|name| name.contains("setjmp"));
        Escort { test, away: None, allows_jumps }
    }

    pub fn is_away(&self) -> bool {
        self.away.is_some()
    }

    pub fn is_in_test(&self, image: &Image, address: u64) -> bool {
        image.location(address).is_some_and(|place| Arc::ptr_eq(&place.source, self.test))
    }

    /// To be called wherever the replay stops. The error says what the code did.
    pub fn follow(&mut self, machine: &mut Machine, reached: &Reached) -> Result<(), &'static str> {
        if matches!(reached, Reached::Stop(Stop::Watch { .. })) {
            return Err(OVERWRITTEN);
        }
        let (pc, depth) = (machine.pc(), machine.depth());
        if let Some((call, away_depth)) = self.away {
            if depth >= away_depth {
                return Ok(());
            }
            if pc != call.return_address && !self.allows_jumps {
                return Err(ASTRAY);
            }
        }
        let image = machine.image();
        let leaves =
            |call: &&Call| self.is_in_test(image, call.call_site) && !self.is_in_test(image, pc);
        let is_new = |call: &&Call| call.step + 1 == machine.steps();
        self.away = machine.calls().last().filter(is_new).filter(leaves).map(|&call| (call, depth));
        machine.set_depths(Some(depth..=if self.is_away() { usize::MAX } else { depth }));
        Ok(())
    }

    /// For a run that seems to have come to the test's end.
    pub fn finish(&self) -> Result<(), &'static str> {
        if self.is_away() { Err(ASTRAY) } else { Ok(()) }
    }
}
