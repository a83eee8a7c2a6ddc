//! SSE 4.2's string comparisons.

use iced_x86::{Mnemonic, Register};

use super::super::access::{CF, General, OF, Outcome, SF, STATUS, ZF, flag_if, sign_extend};
use super::lanes::{all_ones_if, lane, signed_lane};

/// A bit for each of the text's `count` places.
fn matches(mode: u32, pattern: &[i64], text: &[i64], count: usize) -> u32 {
    let holds = |at: usize| match mode {
        0 => text.get(at).is_some_and(|unit| pattern.contains(unit)),
        1 => text.get(at).is_some_and(|unit| {
            pattern.chunks_exact(2).any(|range| (range[0]..=range[1]).contains(unit))
        }),
        2 => pattern.get(at) == text.get(at),
        _ => pattern.iter().zip(at..count).all(|(unit, at)| text.get(at) == Some(unit)),
    };
    (0..count).map(|at| u32::from(holds(at)) << at).sum()
}

impl General<'_, '_> {
    pub(super) fn compare_text(&mut self) -> Outcome {
        use Mnemonic::*;
        let (pair, mnemonic) = (self.pair()?, self.mnemonic());
        let option = |bit: u32| pair.immediate >> bit & 1 != 0;
        let (bits, count) = if option(0) { (16, 8) } else { (8, 16) };
        let units = |vector: u128, length: Register| -> Vec<i64> {
            let unit = |at| match option(1) {
                true => signed_lane(vector, bits, at),
                false => lane(vector, bits, at) as i64,
            };
            let given = |bits| sign_extend(self.register(length), bits).unsigned_abs().min(16);
            let all = (0..count).map(unit);
            match mnemonic {
                Pcmpistri | Pcmpistrm => all.take_while(|&unit| unit != 0).collect(),
                Pcmpestri | Pcmpestrm => all.take(given(32) as usize).collect(),
                _ => all.take(given(64) as usize).collect(),
            }
        };
        let (pattern, text) = (units(pair.a, Register::RAX), units(pair.b, Register::RDX));

        let inverted = match (option(4), option(5)) {
            (false, _) => 0,
            (true, false) => count,
            (true, true) => text.len() as u32,
        };
        let found = matches(pair.immediate >> 2 & 3, &pattern, &text, count as usize);
        let found = found ^ ((1 << inverted) - 1);
        if matches!(mnemonic, Pcmpistri | Pcmpestri | Pcmpestri64) {
            let index = match found {
                0 => count,
                _ if option(6) => found.ilog2(),
                _ => found.trailing_zeros(),
            };
            self.set_register(Register::ECX, index.into());
        } else {
            let spread = pair.build(bits, |at| all_ones_if(found >> at & 1 != 0));
            self.sse().xmm[0] = if option(6) { spread } else { found.into() };
        }
        let ends = |units: &[i64]| units.len() < count as usize;
        let lengths = flag_if(ends(&text), ZF) | flag_if(ends(&pattern), SF);
        self.set_flags(STATUS, lengths | flag_if(found != 0, CF) | flag_if(found & 1 != 0, OF));
        Ok(())
    }
}
