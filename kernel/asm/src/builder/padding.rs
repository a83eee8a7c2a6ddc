//! The no-ops that GNU as aligns code with, by length.

use program::Target;

use super::layout::{JMP_NEAR, JMP_SHORT};

const NO_OPS_32: &[&[u8]] = &[
    &[0x90],
    &[0x66, 0x90],
    &[0x8d, 0x76, 0],
    &[0x8d, 0x74, 0x26, 0],
    &[0x8d, 0x74, 0x26, 0, 0x90],
    &[0x8d, 0xb6, 0, 0, 0, 0],
    &[0x8d, 0xb4, 0x26, 0, 0, 0, 0],
];

const NO_OPS_64: &[&[u8]] = &[
    &[0x90],
    &[0x66, 0x90],
    &[0x0f, 0x1f, 0],
    &[0x0f, 0x1f, 0x40, 0],
    &[0x0f, 0x1f, 0x44, 0, 0],
    &[0x66, 0x0f, 0x1f, 0x44, 0, 0],
    &[0x0f, 0x1f, 0x80, 0, 0, 0, 0],
    &[0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
    &[0x66, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
    &[0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
    &[0x66, 0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
];

/// A long stretch starts with a jump over it.
pub fn add_no_ops(bytes: &mut Vec<u8>, mut count: usize, target: Target) {
    let no_ops: &[&[u8]] = match target {
        Target::X86_64 => NO_OPS_64,
        Target::I386 => NO_OPS_32,
        Target::Cs107 => &[&[0]],
    };
    let most_in_a_row = if target == Target::I386 { 2 } else { 7 };
    if target != Target::Cs107 && count / no_ops.len() > most_in_a_row {
        let start = bytes.len();
        match i8::try_from(count - 2) {
            Ok(distance) => bytes.extend([JMP_SHORT, distance as u8]),
            Err(_) => bytes.extend([JMP_NEAR].into_iter().chain((count as u32 - 5).to_le_bytes())),
        }
        count -= bytes.len() - start;
    }
    while count > 0 {
        let length = count.min(no_ops.len());
        bytes.extend_from_slice(no_ops[length - 1]);
        count -= length;
    }
}
