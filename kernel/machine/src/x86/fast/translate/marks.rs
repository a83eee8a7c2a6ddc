//! The operations for what goes on around an instruction: marks, scopes, and the stack's growth.

use iced_x86::Mnemonic;
use program::Mark;
use program::mark::{ElementCount, Subscript, When};

use super::super::marks::*;
use super::super::op::{Op, kind};
use super::super::stack::UnsetBelow;
use super::Translation;
use crate::cpu::Register;
use crate::word::mask;
use crate::x86::decode::Decoded;

impl Translation<'_> {
    /// The fast form of `Machine::grow_stack`.
    pub(super) fn move_stack_pointer(&mut self, decoded: &Decoded, op: &Op) -> Option<()> {
        let instruction = &decoded.instruction;
        let kept = self.machine.kept_by_growth(&decoded.notes, self.blank.pc);
        let size = instruction.try_immediate(1).ok().filter(|&size| size < 1 << 31);
        let by_register = instruction.op1_register().size() == self.machine.word;
        match (instruction.mnemonic(), size, kept) {
            (Mnemonic::Add, Some(_), _) | (Mnemonic::Sub, Some(_), None) => {}
            (Mnemonic::Sub, Some(size), Some(kept)) => {
                self.unset(Register::RSP, (size + kept).wrapping_neg(), size);
            }
            (Mnemonic::Sub, None, Some(displacement)) if by_register => {
                self.emit(
                    kind::<UnsetTaken>(),
                    Op { second: op.second, displacement, ..self.blank },
                );
            }
            _ => return None,
        }
        Some(())
    }

    pub(super) fn unset(&mut self, base: Register, displacement: u64, size: u64) {
        if size > 0 {
            let kind = if base == Register::RSP { kind::<UnsetBelow>() } else { kind::<Unset>() };
            self.emit(kind, Op { base, displacement, immediate: size, ..self.blank });
        }
    }

    pub(super) fn cross_scopes(&mut self, decoded: &Decoded, to: u64) {
        let Some(function) = &decoded.notes.function else { return };
        for scoped in function.scoped_between(self.blank.pc, to) {
            if scoped.is_left(self.blank.pc, to) {
                self.emit(kind::<EndLocal>(), Op { link: scoped.variable, ..self.blank });
            } else if scoped.is_entered(self.blank.pc, to) {
                let offset = i64::from(function.offsets[scoped.variable as usize]);
                self.unset(Register::RBP, offset as u64, scoped.unset);
            }
        }
    }

    pub(super) fn marks(&mut self, decoded: &Decoded, now: When) -> Option<()> {
        for &mark in &decoded.notes.marks {
            let on = |register: u8| Op { first: Register(register), ..self.blank };
            let (when, kind, op) = match mark {
                Mark::Element { .. } => continue,
                Mark::Index {
                    index: Subscript::Register { when, register, size }, length, ..
                } => {
                    let op = Op { immediate: mask(size.into()), ..on(register) };
                    match length {
                        ElementCount::Fixed(length) => {
                            let displacement = i32::try_from(length).ok()? as u64;
                            (when, kind::<CheckIndex>(), Op { displacement, ..op })
                        }
                        ElementCount::Variable(variable) => {
                            let offset =
                                decoded.notes.function.as_ref()?.offsets[variable as usize];
                            let op = Op { displacement: offset as u64, needs_frame: true, ..op };
                            (when, kind::<CheckVariableIndex>(), op)
                        }
                    }
                }
                Mark::Product { when, register, size, factor } => (
                    when,
                    kind::<CheckProduct>(),
                    Op { scale: size, immediate: factor as u64, ..on(register) },
                ),
                Mark::Local { variable, size } => {
                    let offset = decoded.notes.function.as_ref()?.offsets[variable as usize];
                    let op = Op {
                        link: variable,
                        displacement: offset as u64,
                        ..on(decoded.result()?.0)
                    };
                    (When::After, kind::<PointToLocal>(), Op { immediate: size.into(), ..op })
                }
                Mark::Narrow { when, register, offset, size } => {
                    let (displacement, immediate) = (offset as u64, size.into());
                    (when, kind::<Narrow>(), Op { displacement, immediate, ..on(register) })
                }
                Mark::DynamicSize(when, register) => {
                    (when, kind::<NoteDynamicSize>(), on(register))
                }
                Mark::Dynamic { when, register, variable: Some(link), size: None } => {
                    (when, kind::<PointToDynamic>(), Op { link, ..on(register) })
                }
                Mark::Widen(when, register) => (when, kind::<Widen>(), on(register)),
                Mark::UsedAs(when, register, ty) => {
                    (when, kind::<UsedAs>(), Op { link: ty.0, ..on(register) })
                }
                Mark::Forget(when, register) => (when, kind::<Forget>(), on(register)),
                _ => return None,
            };
            if when == now {
                self.emit(kind, op);
            }
        }
        Some(())
    }
}
