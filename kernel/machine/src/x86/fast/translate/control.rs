//! Where a trace goes at a jump, a call or a return.

use iced_x86::{Mnemonic, OpKind};
use program::object::Language;

use super::super::conditions::*;
use super::super::control::*;
use super::super::op::{Op, kind};
use super::super::operands::*;
use super::super::select::each;
use super::{Then, Translation};
use crate::calls::Traits;
use crate::x86::decode::Decoded;

impl Translation<'_> {
    pub(super) fn control(&mut self, decoded: &Decoded) -> Option<Then> {
        let Decoded { instruction, notes, .. } = decoded;
        let mut selection = self.select(decoded);
        let word = selection.width_of(self.machine.word)?;
        let (target, next) = (instruction.near_branch_target(), instruction.next_ip());
        let traits = Traits::between(notes.language, Language::C).with(decoded.call_traits());
        let is_narrow = instruction.op0_kind() == OpKind::NearBranch16;
        if is_narrow || instruction.is_jcc_short_or_near() {
            return (!is_narrow).then(|| self.branch(decoded))?;
        }
        if instruction.is_jmp_short_or_near() {
            self.cross_scopes(decoded, target);
            if decoded.is_tail_call {
                self.emit(kind::<TailCall>(), Op { immediate: target, ..self.blank });
            }
            return Some(Then::At(target));
        }
        if instruction.is_call_near() && target != next {
            let traits =
                traits.with(Traits::between(Language::C, self.machine.language_at(target)));
            let kind = each!(Widths word, W in [W4, W8] => kind::<CallDirectly<W>>());
            let signed = self.machine.is_pc_thunk(target);
            self.emit(kind, Op { immediate: target, traits, signed, ..self.blank });
            self.calls.push(next);
            return Some(Then::At(target));
        }
        if instruction.mnemonic() == Mnemonic::Ret {
            let back = self.calls.pop();
            let kind = each!(Widths word, W in [W4, W8] => match back {
                Some(_) => kind::<Return<W, true>>(),
                None => kind::<Return<W, false>>(),
            });
            let displacement = instruction.try_immediate(0).unwrap_or(0);
            self.emit(kind, Op { displacement, immediate: back.unwrap_or(0), ..self.blank });
            return Some(back.map_or(Then::End, Then::At));
        }
        let (kind, immediate) = if instruction.is_string_instruction() {
            let crosses =
                notes.function.as_ref().is_some_and(|f| f.crosses_scope(instruction.ip(), next));
            (selection.repeat().filter(|_| !crosses)?, next)
        } else if instruction.is_call_near_indirect() || instruction.is_jmp_near_indirect() {
            let kind = each!(Shapes selection.indirect_target()?, S in [Second, Global, Anywhere] =>
            each!(Widths word, W in [W4, W8] => match instruction.is_call_near_indirect() {
                true => kind::<CallIndirectly<S, W>>(),
                false => kind::<JumpIndirectly<S, W>>(),
            }));
            (kind, self.scoped_function(decoded))
        } else {
            return None;
        };
        self.emit(kind, Op { immediate, traits, ..selection.op });
        Some(Then::End)
    }

    /// An index into the context's functions, or none of them.
    fn scoped_function(&mut self, decoded: &Decoded) -> u64 {
        let function =
            decoded.notes.function.as_ref().filter(|function| !function.scoped.is_empty());
        function.map_or(u64::MAX, |function| {
            self.functions.push(function.clone());
            self.functions.len() as u64 - 1
        })
    }

    /// If one way enters or leaves a block, the trace goes that way, and does what is needed.
    fn branch(&mut self, decoded: &Decoded) -> Option<Then> {
        let mut instruction = decoded.instruction;
        let (mut side, mut ahead) = (instruction.near_branch_target(), instruction.next_ip());
        let function = decoded.notes.function.as_ref();
        let crosses =
            |to| function.is_some_and(|function| function.crosses_scope(self.blank.pc, to));
        if crosses(side) {
            (side, ahead) = (ahead, side);
            instruction.negate_condition_code();
        }
        if crosses(side) {
            return None;
        }
        let mut op = Op { immediate: side, ..self.blank };
        let kind = each!(Conditions self.flags.test(instruction.condition_code(), &mut op),
            C in [AnyFlags, ByOrder, BySign, ByStatus] => kind::<Branch<C>>());
        self.emit(kind, op);
        self.cross_scopes(decoded, ahead);
        Some(Then::At(ahead))
    }
}
