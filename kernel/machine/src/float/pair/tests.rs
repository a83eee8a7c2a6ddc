//! Pairs against the software arithmetic, which the hardware tests hold against the CPU.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::*;

const OPERATIONS: [Operation; 4] =
    [Operation::Add, Operation::Subtract, Operation::Multiply, Operation::Divide];

/// Few digits, long rows of ones and close exponents make the ties and cancellations that matter.
fn operand(random: &mut TestRng) -> F80 {
    let mut below = |limit: u32| random.next_u32() % limit;
    let (shape, kept, lone, other) = (below(8), below(64), below(64), below(64));
    let spread = [2, 2, 12, 70, 420][below(5) as usize];
    let exponent = below(2 * spread) as i32 - spread as i32;
    let negative = below(2) == 0;
    let digits = match shape {
        0 if kept < 8 => return F80::pack(Number::zero(negative)),
        0 => random.next_u64(),
        1 => random.next_u64() << EXTRA_BITS,
        2 => 1 << lone | 1 << other,
        3 => !(1 << lone) << other,
        4 => (random.next_u64() << kept).wrapping_sub(1 << (lone % 12)),
        _ => random.next_u64() << kept,
    };
    F80::pack(Number { class: Class::Normal, negative, exponent, significand: digits | 1 << 63 })
}

fn check_narrowing<F: HostFloat>(pair: Pair, value: F80) {
    let (mut quick, mut exact) = (Environment::default(), Environment::default());
    if let Some(narrow) = quick.narrow_pair::<F>(pair) {
        let wanted = F::pack(exact.fit(value.unpack(), F::FORMAT));
        assert_eq!((narrow.to_lane(), quick), (wanted.to_lane(), exact), "{value:x?}");
        let back = Pair::from_float(narrow).and_then(Pair::to_extended);
        assert!(back.is_none_or(|back| back == F80::pack(narrow.unpack())), "{value:x?}");
    }
}

/// `CASES` sets how many.
#[test]
fn pairs_round_as_the_x87_does() {
    let cases = std::env::var("CASES").map_or(1_000_000, |count| count.parse().unwrap());
    let mut random = TestRng::deterministic_rng(RngAlgorithm::XorShift);
    let (mut answered, mut last) = (0, Pair::NONE);
    for _ in 0..cases {
        // A result may be split otherwise than an operand that was loaded.
        let [a, b] = [(); 2].map(|()| match random.next_u32() % 8 {
            0 | 1 => last,
            2 => Pair::from_integer(random.next_u64() as i64 >> (random.next_u32() % 64)),
            _ => Pair::from_extended(operand(&mut random)).unwrap_or(Pair::NONE),
        });
        let operation = OPERATIONS[random.next_u32() as usize % 4];
        let (mut quick, mut exact) = (Environment::default(), Environment::default());
        let Some(pair) = quick.on_pairs(operation, a, b) else {
            assert_eq!(quick, exact);
            continue;
        };
        let [x, y] = [a, b].map(|pair| pair.to_extended().unwrap().unpack());
        let wanted = F80::pack(exact.arithmetic(operation, x, y, F80::FORMAT));
        assert_eq!((pair.to_extended(), quick), (Some(wanted), exact), "{operation:?} {a:?} {b:?}");
        assert_eq!(a.order(b), exact.compare(x, y, true), "{a:?} {b:?}");
        check_narrowing::<f32>(pair, wanted);
        check_narrowing::<f64>(pair, wanted);
        (answered, last) = (answered + 1, pair);
    }
    assert!(answered > cases / 2, "only {answered} had an answer");
}

#[test]
fn integers_and_extended_numbers_come_back_whole() {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::XorShift);
    for shift in (0..64).cycle().take(10_000) {
        let (integer, value) = (random.next_u64() as i64 >> shift, operand(&mut random));
        assert_eq!(Pair::from_integer(integer).to_extended(), Some(integer.into()));
        assert!(Pair::from_extended(value).is_none_or(|pair| pair.to_extended() == Some(value)));
    }
}
