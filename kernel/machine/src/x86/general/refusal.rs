//! Why an instruction does not run.

use iced_x86::{Code, EncodingKind, Mnemonic};
use program::FindingKind;

use super::access::General;
use crate::finding::{BadInstruction, Detail, Fault};

/// What EVEX encodings begin with. The decoder is built without them.
const AVX512_PREFIX: u64 = 0x62;

impl General<'_, '_> {
    pub(super) fn refusal(&mut self) -> Fault {
        use Mnemonic::*;
        let (instruction, machine) = (self.instruction, &mut *self.execution.machine);
        let name = format!("{:?}", instruction.mnemonic()).to_lowercase();
        let why = match instruction.mnemonic() {
            INVALID if machine.peek_integer(instruction.ip(), 1) == Some(AVX512_PREFIX) => {
                BadInstruction::Unsupported("AVX-512".to_owned())
            }
            INVALID | Ud0 | Ud1 | Ud2 => BadInstruction::Invalid,
            Int3 | Int1 => BadInstruction::Breakpoint,
            Int if instruction.immediate8() == 3 => BadInstruction::Breakpoint,
            Int => BadInstruction::Privileged(format!("int {:#x}", instruction.immediate8())),
            Into | Bound | Ldmxcsr | Fxrstor | Fxrstor64 => BadInstruction::Rejected(name),
            _ if instruction.is_privileged() => BadInstruction::Privileged(name),
            Call | Jmp if is_far(instruction.code()) => {
                BadInstruction::Unsupported(format!("far {name}"))
            }
            _ if instruction.encoding() == EncodingKind::VEX => {
                BadInstruction::Unsupported(format!("{name} (AVX)"))
            }
            _ => BadInstruction::Unsupported(name),
        };
        machine.refuse(why)
    }

    pub(super) fn floating_point_fault(&mut self) -> Fault {
        self.execution.machine.refuse(BadInstruction::FloatingPoint)
    }

    /// Of `aam`.
    pub(super) fn divide_by_zero(&mut self, dividend: u64) -> Fault {
        let detail =
            Detail::Division { high: 0, low: dividend, divisor: 0, size: 1, signed: false };
        self.execution.machine.fault(FindingKind::DivideByZero, detail)
    }
}

fn is_far(code: Code) -> bool {
    code.is_call_far()
        || code.is_call_far_indirect()
        || code.is_jmp_far()
        || code.is_jmp_far_indirect()
}
