//! Every instruction but the common integer ones, worked out from its decoded form.

mod access;
mod bits;
mod control;
mod decimal;
mod exchange;
mod refusal;
mod segments;
mod strings;
mod vector;
mod x87;

use iced_x86::{CpuidFeature, EncodingKind, Instruction, Register};

use self::access::{General, Outcome};
pub(super) use self::x87::comparison_flags;
use super::operands::Execution;

/// Runs the instruction, or faults with its name.
pub(super) fn execute(execution: &mut Execution) -> Outcome {
    use CpuidFeature::{
        BMI1, BMI2, FPU, FPU287, FPU387, MMX, SSE, SSE2, SSE3, SSE4_1, SSE4_2, SSSE3,
    };
    let is_vector = |register: Register| register.is_xmm() || register.is_mm();
    let instruction = execution.instruction;
    let mut general = General { execution, instruction, displacement: 0 };
    match instruction.cpuid_features() {
        [FPU | FPU287 | FPU387, ..] => general.x87_instruction(),
        [BMI1 | BMI2] => general.bit_instruction(),
        _ if instruction.encoding() != EncodingKind::Legacy => Err(general.refusal()),
        _ if instruction.is_string_instruction() => general.string_instruction(),
        [MMX | SSE | SSE2 | SSE3 | SSSE3 | SSE4_1 | SSE4_2] if names(instruction, is_vector) => {
            general.vector_instruction()
        }
        _ if names(instruction, Register::is_segment_register) => general.segment_instruction(),
        _ => general.other_instruction(),
    }
}

fn names(instruction: &Instruction, is_wanted: fn(Register) -> bool) -> bool {
    (0..instruction.op_count()).any(|operand| is_wanted(instruction.op_register(operand)))
}
