//! SSE floating point, scalar and packed.

use std::cmp::Ordering;

use iced_x86::Mnemonic;

use super::super::access::{General, Outcome, STATUS, sign_extend};
use super::super::x87::comparison_flags;
use super::lanes::{Pair, all_ones_if, fill, lane, signed_lane};
use crate::float::{HostFloat, Operation, Sse, exception};

/// What an instruction does to each lane, whatever the format.
#[derive(Clone, Copy)]
enum Work {
    Arithmetic(Operation),
    Horizontal(Operation),
    SubtractThenAdd,
    SquareRoot,
    Choose(Ordering),
    Compare,
    Round,
    DotProduct,
}

enum Shape {
    ScalarSingle,
    ScalarDouble,
    PackedSingle,
    PackedDouble,
}

fn classify(mnemonic: Mnemonic) -> Option<(Work, Shape)> {
    use Mnemonic::*;
    let work = match mnemonic {
        Addss | Addsd | Addps | Addpd => Work::Arithmetic(Operation::Add),
        Subss | Subsd | Subps | Subpd => Work::Arithmetic(Operation::Subtract),
        Mulss | Mulsd | Mulps | Mulpd => Work::Arithmetic(Operation::Multiply),
        Divss | Divsd | Divps | Divpd => Work::Arithmetic(Operation::Divide),
        Haddps | Haddpd => Work::Horizontal(Operation::Add),
        Hsubps | Hsubpd => Work::Horizontal(Operation::Subtract),
        Addsubps | Addsubpd => Work::SubtractThenAdd,
        Sqrtss | Sqrtsd | Sqrtps | Sqrtpd => Work::SquareRoot,
        Minss | Minsd | Minps | Minpd => Work::Choose(Ordering::Less),
        Maxss | Maxsd | Maxps | Maxpd => Work::Choose(Ordering::Greater),
        Cmpss | Cmpsd | Cmpps | Cmppd => Work::Compare,
        Roundss | Roundsd | Roundps | Roundpd => Work::Round,
        Dpps | Dppd => Work::DotProduct,
        _ => return None,
    };
    let shape = match mnemonic {
        Addss | Subss | Mulss | Divss | Sqrtss | Minss | Maxss | Cmpss | Roundss => {
            Shape::ScalarSingle
        }
        Addsd | Subsd | Mulsd | Divsd | Sqrtsd | Minsd | Maxsd | Cmpsd | Roundsd => {
            Shape::ScalarDouble
        }
        Addps | Subps | Mulps | Divps | Sqrtps | Minps | Maxps | Cmpps | Roundps | Haddps
        | Hsubps | Addsubps | Dpps => Shape::PackedSingle,
        _ => Shape::PackedDouble,
    };
    Some((work, shape))
}

fn float_lane<F: HostFloat>(vector: u128, index: u32) -> F {
    F::from_lane(lane(vector, F::BITS, index))
}

fn perform<F: HostFloat>(sse: &mut Sse, work: Work, pair: Pair, count: u32) -> u128 {
    let operands = match work {
        Work::DotProduct => return dot_product::<F>(sse, pair, count),
        Work::Horizontal(_) => pair.neighbours(F::BITS),
        _ => pair,
    };
    fill(pair.a, F::BITS, count, |index| {
        let (a, b): (F, F) = (float_lane(operands.a, index), float_lane(operands.b, index));
        let result = match work {
            Work::Arithmetic(operation) | Work::Horizontal(operation) => {
                sse.arithmetic(operation, a, b)
            }
            Work::SubtractThenAdd if index & 1 == 0 => sse.arithmetic(Operation::Subtract, a, b),
            Work::SubtractThenAdd | Work::DotProduct => sse.arithmetic(Operation::Add, a, b),
            Work::SquareRoot => sse.square_root(b),
            Work::Choose(wanted) => sse.choose(wanted, a, b),
            Work::Round => sse.round_to_whole(b, pair.immediate as u8),
            Work::Compare => return all_ones_if(predicate(sse, pair.immediate, a, b)),
        };
        result.to_lane()
    })
}

/// Equal, less, less or equal, unordered; and from 4 up their opposites.
fn predicate<F: HostFloat>(sse: &mut Sse, number: u32, a: F, b: F) -> bool {
    let order = sse.compare(a, b, matches!(number & 3, 0 | 3));
    let holds = match number & 3 {
        0 => order.is_some_and(Ordering::is_eq),
        1 => order.is_some_and(Ordering::is_lt),
        2 => order.is_some_and(Ordering::is_le),
        _ => order.is_none(),
    };
    holds != (number & 4 != 0)
}

fn dot_product<F: HostFloat>(sse: &mut Sse, pair: Pair, count: u32) -> u128 {
    let chosen = |bit: u32| pair.immediate >> bit & 1 != 0;
    let mut sum_of_two = |first: u32| {
        let [a, b] = [first, first + 1].map(|at| match chosen(4 + at) {
            true => {
                sse.arithmetic(Operation::Multiply, float_lane(pair.a, at), float_lane(pair.b, at))
            }
            false => F::from_lane(0),
        });
        sse.arithmetic(Operation::Add, a, b)
    };
    let mut sum = sum_of_two(0);
    if count == 4 {
        let rest = sum_of_two(2);
        sum = sse.arithmetic(Operation::Add, sum, rest);
    }
    pair.build(F::BITS, |at| if chosen(at) { sum.to_lane() } else { 0 })
}

/// Conversions and estimates. `source_bits` is the second operand's size.
fn convert(sse: &mut Sse, mnemonic: Mnemonic, pair: Pair, source_bits: u32) -> Option<u128> {
    use Mnemonic::*;
    let Pair { a, b, width, .. } = pair;
    let truncate =
        matches!(mnemonic, Cvttss2si | Cvttsd2si | Cvttps2dq | Cvttpd2dq | Cvttps2pi | Cvttpd2pi);
    let (single, double) = (|at| float_lane::<f32>(b, at), |at| float_lane::<f64>(b, at));
    let integer = |at| match mnemonic {
        Cvtsi2ss | Cvtsi2sd => sign_extend(b as u64, source_bits),
        _ => signed_lane(b, 32, at),
    };
    let (kept, count) = match mnemonic {
        Cvtsi2ss | Cvtsi2sd | Cvtss2sd | Cvtsd2ss | Rcpss | Rsqrtss => (a, 1),
        Cvtpi2ps => (a, 2),
        Cvtdq2ps | Cvtps2dq | Cvttps2dq | Rcpps | Rsqrtps => (0, 4),
        _ => (0, 2),
    };
    Some(match mnemonic {
        Cvtss2si | Cvttss2si => sse.to_integer(single(0), width, truncate) as u128,
        Cvtsd2si | Cvttsd2si => sse.to_integer(double(0), width, truncate) as u128,
        Cvtps2dq | Cvttps2dq | Cvtps2pi | Cvttps2pi => {
            fill(kept, 32, count, |at| sse.to_integer(single(at), 32, truncate) as u64)
        }
        Cvtpd2dq | Cvttpd2dq | Cvtpd2pi | Cvttpd2pi => {
            fill(kept, 32, count, |at| sse.to_integer(double(at), 32, truncate) as u64)
        }
        Cvtsi2ss | Cvtdq2ps | Cvtpi2ps => {
            fill(kept, 32, count, |at| sse.convert_integer::<f32>(integer(at)).to_lane())
        }
        Cvtsi2sd | Cvtdq2pd | Cvtpi2pd => {
            fill(kept, 64, count, |at| sse.convert_integer::<f64>(integer(at)).to_lane())
        }
        Cvtss2sd | Cvtps2pd => {
            fill(kept, 64, count, |at| sse.convert::<_, f64>(single(at)).to_lane())
        }
        Cvtsd2ss | Cvtpd2ps => {
            fill(kept, 32, count, |at| sse.convert::<_, f32>(double(at)).to_lane())
        }
        Rcpss | Rcpps | Rsqrtss | Rsqrtps => fill(kept, 32, count, |at| {
            Sse::estimate_reciprocal(single(at), matches!(mnemonic, Rsqrtss | Rsqrtps)).to_lane()
        }),
        _ => return None,
    })
}

impl General<'_, '_> {
    pub(super) fn floating_instruction(&mut self, pair: Pair) -> Outcome {
        use Mnemonic::{Comisd, Comiss, Ucomisd, Ucomiss};
        let (mnemonic, source_bits) = (self.mnemonic(), self.bits(1));
        let Pair { a, b, .. } = pair;
        let order = match mnemonic {
            Comiss | Ucomiss => self.trapping(|sse| {
                sse.compare::<f32>(float_lane(a, 0), float_lane(b, 0), mnemonic == Ucomiss)
            })?,
            Comisd | Ucomisd => self.trapping(|sse| {
                sse.compare::<f64>(float_lane(a, 0), float_lane(b, 0), mnemonic == Ucomisd)
            })?,
            _ => {
                let result = self.trapping(|sse| match classify(mnemonic) {
                    Some((work, Shape::ScalarSingle)) => Some(perform::<f32>(sse, work, pair, 1)),
                    Some((work, Shape::ScalarDouble)) => Some(perform::<f64>(sse, work, pair, 1)),
                    Some((work, Shape::PackedSingle)) => Some(perform::<f32>(sse, work, pair, 4)),
                    Some((work, Shape::PackedDouble)) => Some(perform::<f64>(sse, work, pair, 2)),
                    None => convert(sse, mnemonic, pair, source_bits),
                })?;
                let result = result.ok_or_else(|| self.refusal())?;
                return self.write_wide(0, result);
            }
        };
        self.set_flags(STATUS, comparison_flags(order));
        Ok(())
    }

    /// Faults if the operation itself raises an exception that MXCSR does not mask.
    fn trapping<T>(&mut self, operation: impl FnOnce(&mut Sse) -> T) -> Outcome<T> {
        let sse = self.sse();
        if sse.unmasked() == 0 {
            return Ok(operation(sse));
        }
        let before = sse.mxcsr();
        sse.set_mxcsr(before & !u32::from(exception::ALL));
        let result = operation(sse);
        let raised = sse.mxcsr() as u8 & sse.unmasked();
        sse.set_mxcsr(sse.mxcsr() | before);
        if raised == 0 { Ok(result) } else { Err(self.floating_point_fault()) }
    }
}
