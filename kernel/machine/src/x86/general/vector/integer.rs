//! Packed integer arithmetic, logic, comparisons and shifts.

use iced_x86::Mnemonic;

use super::super::access::{mask, sign_extend};
use super::lanes::{Pair, all_ones_if, lane, signed_lane};

/// `None` for an instruction of another family.
pub fn compute(mnemonic: Mnemonic, pair: Pair) -> Option<u128> {
    use Mnemonic::*;
    let Pair { a, b, .. } = pair;
    let bits = match mnemonic {
        Paddb | Psubb | Paddsb | Psubsb | Paddusb | Psubusb | Pcmpeqb | Pcmpgtb | Pminub
        | Pmaxub | Pminsb | Pmaxsb | Pavgb | Pabsb | Psignb => 8,
        Paddd | Psubd | Pcmpeqd | Pcmpgtd | Pminud | Pmaxud | Pminsd | Pmaxsd | Pabsd | Psignd
        | Pmulld | Pslld | Psrld | Psrad | Phaddd | Phsubd | Pmaddwd | Packssdw | Packusdw => 32,
        Paddq | Psubq | Pcmpeqq | Pcmpgtq | Psllq | Psrlq | Pmuludq | Pmuldq | Psadbw => 64,
        _ => 16,
    };
    let saturate = |value: i64, bits: u32| value.clamp(-1 << (bits - 1), (1 << (bits - 1)) - 1);
    let count = (b as u64).min(64) as u32;
    let pair = match mnemonic {
        Phaddw | Phaddd | Phaddsw | Phsubw | Phsubd | Phsubsw => pair.neighbours(bits),
        _ => pair,
    };
    let narrow = |limit: &dyn Fn(i64) -> i64| {
        pair.build(bits / 2, |at| limit(sign_extend(pair.joined_lane(bits, at), bits)) as u64)
    };
    let distance = |at_a: u32, at_b: u32| lane(a, 8, at_a).abs_diff(lane(b, 8, at_b));
    Some(match mnemonic {
        Pand | Andps | Andpd => a & b,
        Pandn | Andnps | Andnpd => !a & b,
        Por | Orps | Orpd => a | b,
        Pxor | Xorps | Xorpd => a ^ b,
        Paddb | Paddw | Paddd | Paddq | Phaddw | Phaddd => pair.unsigned(bits, u64::wrapping_add),
        Psubb | Psubw | Psubd | Psubq | Phsubw | Phsubd => pair.unsigned(bits, u64::wrapping_sub),
        Paddsb | Paddsw | Phaddsw => pair.signed(bits, |a, b| saturate(a + b, bits)),
        Psubsb | Psubsw | Phsubsw => pair.signed(bits, |a, b| saturate(a - b, bits)),
        Paddusb | Paddusw => pair.unsigned(bits, |a, b| (a + b).min(mask(bits))),
        Psubusb | Psubusw => pair.unsigned(bits, u64::saturating_sub),
        Pcmpeqb | Pcmpeqw | Pcmpeqd | Pcmpeqq => pair.unsigned(bits, |a, b| all_ones_if(a == b)),
        Pcmpgtb | Pcmpgtw | Pcmpgtd | Pcmpgtq => pair.signed(bits, |a, b| -i64::from(a > b)),
        Pminub | Pminuw | Pminud => pair.unsigned(bits, u64::min),
        Pmaxub | Pmaxuw | Pmaxud => pair.unsigned(bits, u64::max),
        Pminsb | Pminsw | Pminsd => pair.signed(bits, i64::min),
        Pmaxsb | Pmaxsw | Pmaxsd => pair.signed(bits, i64::max),
        Pavgb | Pavgw => pair.unsigned(bits, |a, b| (a + b).div_ceil(2)),
        Pabsb | Pabsw | Pabsd => pair.signed(bits, |_, b| b.abs()),
        Psignb | Psignw | Psignd => pair.signed(bits, |a, b| a * b.signum()),
        Pmullw | Pmulld => pair.signed(bits, |a, b| a * b),
        Pmulhw => pair.signed(bits, |a, b| (a * b) >> 16),
        Pmulhuw => pair.unsigned(bits, |a, b| (a * b) >> 16),
        Pmulhrsw => pair.signed(bits, |a, b| (a * b + 0x4000) >> 15),
        Pmuludq => pair.unsigned(bits, |a, b| (a & mask(32)) * (b & mask(32))),
        Pmuldq => pair.signed(bits, |a, b| i64::from(a as i32) * i64::from(b as i32)),
        Pmaddwd => pair.build(bits, |index| {
            let product = |at| signed_lane(a, 16, at) * signed_lane(b, 16, at);
            (product(2 * index) + product(2 * index + 1)) as u64
        }),
        Pmaddubsw => pair.build(bits, |index| {
            let product = |at| lane(a, 8, at) as i64 * signed_lane(b, 8, at);
            saturate(product(2 * index) + product(2 * index + 1), bits) as u64
        }),
        Psadbw => {
            pair.build(bits, |half| (8 * half..8 * half + 8).map(|at| distance(at, at)).sum())
        }
        Mpsadbw => pair.build(bits, |index| {
            let (window, block) = (index + (pair.immediate & 4), 4 * (pair.immediate & 3));
            (0..4).map(|byte| distance(window + byte, block + byte)).sum()
        }),
        Phminposuw => {
            let (least, index) = (0..8).map(|index| (lane(b, 16, index), index)).min()?;
            u128::from(least) | u128::from(index) << 16
        }
        Psllw | Pslld | Psllq => pair.unsigned(bits, |a, _| a.unbounded_shl(count)),
        Psrlw | Psrld | Psrlq => pair.unsigned(bits, |a, _| a.unbounded_shr(count)),
        Psraw | Psrad => pair.signed(bits, |a, _| a.unbounded_shr(count)),
        Pslldq => a.unbounded_shl(8 * count),
        Psrldq => a.unbounded_shr(8 * count),
        Packsswb | Packssdw => narrow(&|value| saturate(value, bits / 2)),
        Packuswb | Packusdw => narrow(&|value| value.clamp(0, mask(bits / 2) as i64)),
        _ => return None,
    })
}
