//! Calls, returns, jumps and system calls, on the careful path.

use iced_x86::{Code, Mnemonic, OpKind};
use program::object::Language;

use super::decode::starts_other_function;
use super::operands::Execution;
use crate::Stop;
use crate::checks::marks::Flow;
use crate::finding::Fault;
use crate::notes::Functions;

const SYSTEM_CALL_VECTOR: u8 = 0x80;

impl Execution<'_> {
    /// False when the instruction is not one of these.
    pub(super) fn control(&mut self, functions: &mut Functions) -> Result<bool, Stop> {
        let instruction = self.instruction;
        match instruction.mnemonic() {
            Mnemonic::Call if instruction.is_call_near() || instruction.is_call_near_indirect() => {
                let (target, back) = (self.target()?, instruction.next_ip());
                self.machine.enter(target, back, self.decoded.call_traits())?;
                self.flow = Flow::Across(target);
            }
            Mnemonic::Ret => {
                let extra = instruction.try_immediate(0).unwrap_or(0);
                self.flow = Flow::Across(self.machine.leave(functions, extra)?);
            }
            Mnemonic::Jmp if instruction.is_jmp_short_or_near() => {
                let target = instruction.near_branch_target();
                if self.decoded.is_tail_call {
                    self.machine.tail_call(target);
                }
                self.jump(target);
            }
            Mnemonic::Jmp if instruction.is_jmp_near_indirect() => self.jump_indirectly()?,
            Mnemonic::Int if instruction.immediate8() == SYSTEM_CALL_VECTOR => {
                self.await_system(true)?;
            }
            Mnemonic::Syscall if instruction.code() == Code::Syscall && self.machine.word == 8 => {
                self.await_system(false)?;
                self.machine.return_from_system(instruction.next_ip());
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn target(&mut self) -> Result<u64, Fault> {
        match self.instruction.op0_kind() {
            OpKind::Register | OpKind::Memory => Ok(self.operand(0)?.value),
            _ => Ok(self.instruction.near_branch_target()),
        }
    }

    fn jump_indirectly(&mut self) -> Result<(), Fault> {
        let (from, target) = (self.instruction.ip(), self.target()?);
        self.machine.unwind();
        let slot = self.machine.calls.stack.last().map(|call| call.return_slot);
        if self.decoded.notes.language != Language::Library
            && slot == Some(self.machine.stack_pointer())
            && starts_other_function(self.machine, from, target)
        {
            self.machine.tail_call(target);
        }
        self.jump(target);
        Ok(())
    }

    fn await_system(&self, legacy: bool) -> Result<(), Stop> {
        if self.machine.host_call_done { Ok(()) } else { Err(Stop::SystemCall { legacy }) }
    }
}
