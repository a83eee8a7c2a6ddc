//! Pseudo-random numbers, in glibc's sequences.

use crate::call::{Call, Outcome, Pointer};
use crate::libc::table::{Function, functions};
use crate::number::Real;

pub static FUNCTIONS: &[Function] = functions! {
    "rand" | "random" => |call: &mut Call| {
        Ok(call.libc.random.additive.get_or_insert_with(|| Additive::new(1)).next() >> 1)
    },
    "srand" | "srandom" => |call: &mut Call, seed| {
        call.libc.random.additive = Some(Additive::new(seed));
        Ok(())
    },
    "rand_r" => rand_r,
    "srand48" => |call: &mut Call, seed: u32| {
        call.libc.random.congruential = u64::from(seed) << 16 | 0x330e;
        Ok(())
    },
    "drand48" => |call: &mut Call| {
        Ok(Real::Double(next_48_bits(call) as f64 / (1u64 << 48) as f64))
    },
    "lrand48" => |call: &mut Call| Ok(next_48_bits(call) >> 17),
    "mrand48" => |call: &mut Call| Ok(i64::from((next_48_bits(call) >> 16) as i32)),
};

#[derive(Clone, Default)]
pub struct Generators {
    additive: Option<Additive>,
    congruential: u64,
}

/// Each number is the sum of those 3 and 31 before it.
#[derive(Clone)]
struct Additive {
    last: [u32; 31],
    oldest: usize,
}

impl Additive {
    fn new(seed: u32) -> Additive {
        const DISCARDED: usize = 310;
        let mut last = [seed.max(1); 31];
        for index in 1..last.len() {
            last[index] =
                (i64::from(last[index - 1] as i32) * 16807).rem_euclid(0x7fff_ffff) as u32;
        }
        let mut generator = Additive { last, oldest: 3 };
        for _ in 0..DISCARDED {
            generator.next();
        }
        generator
    }

    fn next(&mut self) -> u32 {
        let number = self.last[self.oldest].wrapping_add(self.last[(self.oldest + 28) % 31]);
        self.last[self.oldest] = number;
        self.oldest = (self.oldest + 1) % 31;
        number
    }
}

fn next_48_bits(call: &mut Call) -> u64 {
    let state = &mut call.libc.random.congruential;
    *state = state.wrapping_mul(0x5_deec_e66d).wrapping_add(11) % (1 << 48);
    *state
}

fn rand_r(call: &mut Call, seed_at: Pointer) -> Outcome<u32> {
    let (mut seed, mut number) = (call.load(seed_at, 4)? as u32, 0);
    for bits in [11, 10, 10] {
        seed = seed.wrapping_mul(1_103_515_245).wrapping_add(12_345);
        number = (number << bits) + (seed >> 16) % (1 << bits);
    }
    call.store(seed_at, 4, seed.into()).map(|()| number)
}
