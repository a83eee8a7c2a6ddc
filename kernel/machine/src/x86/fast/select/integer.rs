//! Which step runs each integer instruction. Common forms have a handler each; the rest share.

use iced_x86::{ConditionCode, Mnemonic, OpKind, Register as Named};

use super::super::conditions::*;
use super::super::integer::*;
use super::super::op::{Kind, kind};
use super::super::operands::*;
use super::super::stack::*;
use super::{Selection, each};
use crate::cpu::Register;
use crate::word::Tag;
use crate::x86::alu::{self, Operation};
use crate::x86::integer::{binary_operation, shift_operation};
use crate::x86::operands::locate;

impl Selection<'_> {
    pub(super) fn integer(&mut self) -> Option<Kind> {
        let instruction = self.instruction;
        let (mnemonic, word) = (instruction.mnemonic(), self.width_of(self.machine.word)?);
        let moves_a_word =
            instruction.stack_pointer_increment().unsigned_abs() as usize == self.machine.word;
        if let Some(kind) = self.on_stack_pointers(word) {
            return Some(kind);
        }
        Some(match mnemonic {
            Mnemonic::Mov => self.mov()?,
            Mnemonic::Movzx => self.extend(false)?,
            Mnemonic::Movsx | Mnemonic::Movsxd => self.extend(true)?,
            Mnemonic::Cdqe => kind::<Extend<Second, B4, W8, true, false>>(),
            Mnemonic::Cwde => kind::<Extend<Second, B2, B4, true, false>>(),
            Mnemonic::Cdq => kind::<SpreadSign<B4>>(),
            Mnemonic::Cqo => kind::<SpreadSign<W8>>(),
            Mnemonic::Lea => self.lea()?,
            Mnemonic::Push if moves_a_word => {
                let source = self.source(0)?;
                each!(Widths word, W in [W4, W8] => match source {
                    Shapes::Second => kind::<Push<Second, W, false>>(),
                    Shapes::Immediate => kind::<Push<Immediate, W, false>>(),
                    _ if self.copies(source) => kind::<Push<Anywhere, W, true>>(),
                    Shapes::Frame => kind::<Push<Frame, W, false>>(),
                    _ => kind::<Push<Anywhere, W, false>>(),
                })
            }
            Mnemonic::Pop if moves_a_word && self.destination(0)? == Shapes::First => {
                each!(Widths word, W in [W4, W8] => kind::<Pop<W>>())
            }
            Mnemonic::Leave if instruction.len() == 1 => {
                each!(Widths word, W in [W4, W8] => kind::<Leave<W>>())
            }
            Mnemonic::Xchg
                if (self.destination(0)?, self.source(1)?) == (Shapes::First, Shapes::Second) =>
            {
                each!(Widths self.width(0)?, W in [B4, W4, W8] => kind::<Exchange<W>>())
            }
            Mnemonic::Imul if let Some(is_first) = self.decoded.notes.cross_product => {
                self.destination(0)?;
                each!(Shapes self.source(1)?.rare(), S in [Second, Anywhere] => match is_first {
                    true => kind::<CrossProduct<S, W4, true>>(),
                    false => kind::<CrossProduct<S, W4, false>>(),
                })
            }
            Mnemonic::Imul if instruction.op_count() == 2 => {
                self.binary(Operation::Multiply, true)?
            }
            Mnemonic::Imul if instruction.op_count() == 3 => {
                self.destination(0)?;
                self.source(2)?;
                each!(Shapes self.source(1)?.rare(), S in [Second, Anywhere] =>
                    each!(Widths self.width(0)?, W in [B4, W4, W8] => kind::<MultiplyInto<S, W>>()))
            }
            Mnemonic::Imul | Mnemonic::Mul | Mnemonic::Idiv | Mnemonic::Div => self.wide()?,
            Mnemonic::Shld | Mnemonic::Shrd
                if self.destination(0)? == Shapes::First && self.size(0) == 4 =>
            {
                self.source(1)?;
                match instruction.try_immediate(2) {
                    Ok(count) => self.op.immediate = count,
                    Err(_) => self.op.index = Register::RCX,
                }
                match mnemonic {
                    Mnemonic::Shld => kind::<DoubleShift<true>>(),
                    _ => kind::<DoubleShift<false>>(),
                }
            }
            Mnemonic::And | Mnemonic::Or | Mnemonic::Xor
                if let (register, 8) = locate(instruction.op0_register()) =>
            {
                (self.op.first, self.op.immediate) = (register, instruction.try_immediate(1).ok()?);
                self.op.operation = binary_operation(mnemonic)?.0;
                kind::<OnHighByte>()
            }
            Mnemonic::Adc | Mnemonic::Sbb => self.with_carry()?,
            Mnemonic::Neg | Mnemonic::Not | Mnemonic::Inc | Mnemonic::Dec => self.unary()?,
            _ => return self.by_family(),
        })
    }

    fn on_stack_pointers(&mut self, word: Widths) -> Option<Kind> {
        let instruction = self.instruction;
        let whole = |named: Named| {
            (named.is_gpr() && named.size() == self.machine.word).then(|| locate(named).0)
        };
        let (first, second) =
            (whole(instruction.op0_register())?, whole(instruction.op1_register()));
        let constant = instruction.try_immediate(1).ok();
        let kind = each!(Widths word, W in [W4, W8] => match (instruction.mnemonic(), first, second) {
            (Mnemonic::Add, Register::RSP, _) if constant.is_some() => kind::<Release<W>>(),
            (Mnemonic::Sub, Register::RSP, _) if constant.is_some() => kind::<Reserve<W>>(),
            (Mnemonic::Push, Register::RBP, _) => kind::<SaveFrame<W>>(),
            (Mnemonic::Mov, Register::RBP, Some(Register::RSP)) => kind::<SetFrame<W>>(),
            (Mnemonic::Pop, Register::RBP, _) => kind::<RestoreFrame<W>>(),
            _ => return None,
        });
        (self.op.first, self.op.second) = (first, second.unwrap_or(first));
        self.op.immediate = constant.unwrap_or(0);
        Some(kind)
    }

    fn by_family(&mut self) -> Option<Kind> {
        let instruction = self.instruction;
        if let Some((operation, keeps)) = binary_operation(instruction.mnemonic()) {
            return self.binary(operation, keeps);
        }
        if let Some(operation) = shift_operation(instruction.mnemonic()) {
            return self.shift(operation);
        }
        self.op.condition = instruction.condition_code();
        if self.op.condition == ConditionCode::None || self.destination(0)? != Shapes::First {
            return None;
        }
        if instruction.op_count() == 1 {
            return Some(each!(Conditions self.flags.test(self.op.condition, &mut self.op),
                C in [AnyFlags, ByOrder, BySign, ByStatus] => kind::<SetIf<C>>()));
        }
        Some(each!(Widths self.width(0)?, W in [B4, W4, W8] => match self.source(1)? {
            Shapes::Second => each!(Conditions self.flags.test(self.op.condition, &mut self.op),
                C in [AnyFlags, ByOrder, BySign, ByStatus] => kind::<MoveIf<C, Second, W>>()),
            _ => kind::<MoveIf<AnyFlags, Anywhere, W>>(),
        }))
    }

    fn mov(&mut self) -> Option<Kind> {
        let (destination, source) = (self.destination(0)?, self.source(1)?);
        let mut width = self.width(0)?;
        if destination == Shapes::First
            && self.decoded.immediate_tag != Tag::NONE
            && width == Widths::B4
        {
            (width, self.op.immediate) = (Widths::W8, u64::from(self.op.immediate as u32));
        }
        // A word in a register carries its tag anyway.
        let is_word = matches!(width, Widths::W4 | Widths::W8);
        let copies = self.copies(source)
            && !(is_word && (destination, source) == (Shapes::First, Shapes::Second));
        Some(each!(Widths width, W in [B1, B2, B4, W4, W8] => match (destination, source) {
            (Shapes::First, Shapes::Immediate) => kind::<Move<First, Immediate, W, false>>(),
            (Shapes::First, _) if copies => {
                each!(Shapes source.for_moves(), S in [Second, Frame, Based, InFrame, InGlobal, Anywhere] =>
                    kind::<Move<First, S, W, true>>())
            }
            (Shapes::First, _) => each!(Shapes source, S in [Second, Frame, Global, Based, InFrame, InGlobal, Anywhere] =>
                kind::<Move<First, S, W, false>>()),
            (_, Shapes::Immediate) => {
                each!(Shapes destination.for_moves(), D in [Frame, Based, InFrame, InGlobal, Anywhere] =>
                    kind::<Move<D, Immediate, W, false>>())
            }
            _ if copies => each!(Shapes destination.for_moves(), D in [Frame, Based, InFrame, InGlobal, Anywhere] =>
                kind::<Move<D, Second, W, true>>()),
            _ => each!(Shapes destination, D in [Frame, Global, Based, InFrame, InGlobal, Anywhere] =>
                kind::<Move<D, Second, W, false>>()),
        }))
    }

    fn extend(&mut self, signed: bool) -> Option<Kind> {
        self.destination(0)?;
        let source = self.source(1)?.for_moves();
        let (from, copies) = (self.width(1)?, self.copies(source));
        Some(each!(Shapes source, S in [Second, Frame, Based, InFrame, InGlobal, Anywhere] => {
            match (signed, self.size(0), copies) {
                (_, 2, _) => return None,
                (false, _, false) => each!(Widths from, F in [B1, B2] => kind::<Extend<S, F, B4, false, false>>()),
                (false, _, true) => each!(Widths from, F in [B1, B2] => kind::<Extend<S, F, B4, false, true>>()),
                // Registers hold no unset bytes while assembly is on the fast path.
                (true, _, true) if !self.op.in_assembly && source == Shapes::Second => return None,
                (true, 4, _) => each!(Widths from, F in [B1, B2] => kind::<Extend<S, F, B4, true, false>>()),
                (true, _, _) => each!(Widths from, F in [B1, B2, B4] => kind::<Extend<S, F, W8, true, false>>()),
            }
        }))
    }

    fn lea(&mut self) -> Option<Kind> {
        self.destination(0)?;
        self.memory()?;
        self.op.needs_frame = false;
        let op = &self.op;
        let is_bare = self.decoded.displacement_tag == Tag::NONE;
        let is_scaling = op.base == Register::ZERO && op.displacement == 0 && op.scale > 1;
        Some(each!(Widths self.width(0)?, W in [B4, W4, W8] => match op.index {
            _ if op.base == Register::THREAD_BLOCK => return None,
            Register::ZERO if is_bare => kind::<Offset<W>>(),
            _ if is_bare && is_scaling && !op.signed && !op.in_assembly => kind::<Scale<W>>(),
            _ => kind::<Lea<W>>(),
        }))
    }

    fn binary(&mut self, operation: Operation, keeps: bool) -> Option<Kind> {
        let shapes = (self.destination(0)?.plain(), self.source(1)?.plain());
        self.op.operation = operation;
        let (arithmetic, width) = (Arithmetics::of(operation, keeps), self.width(0)?);
        self.common_binary(arithmetic, shapes, width).or_else(|| {
            let shapes = (shapes.0.rare(), shapes.1.rare());
            Some(each!(Widths width, W in [B1, B2, B4, W4, W8] => match keeps {
                true => any_binary::<Any<true>, W>(shapes)?,
                false => any_binary::<Any<false>, W>(shapes)?,
            }))
        })
    }

    fn common_binary(
        &self,
        arithmetic: Arithmetics,
        shapes: (Shapes, Shapes),
        width: Widths,
    ) -> Option<Kind> {
        if width == Widths::B1 {
            return Some(each!(Arithmetics arithmetic, A in [Cmp, Test] => match shapes {
                (Shapes::First, source) => {
                    each!(Shapes source, S in [Second, Immediate] => kind::<Binary<A, First, S, B1>>())
                }
                _ => return None,
            }));
        }
        Some(each!(Widths width, W in [B4, W4, W8] => match shapes {
            (Shapes::First, Shapes::Immediate) => {
                each!(Arithmetics arithmetic, A in [Add, Sub, And, Or, Xor, Cmp, Test, Shl, Shr, Sar] =>
                    kind::<Binary<A, First, Immediate, W>>())
            }
            (Shapes::First, source) => each!(Shapes source, S in [Second, Frame] =>
                each!(Arithmetics arithmetic, A in [Add, Sub, And, Or, Xor, Cmp, Test, Mul] =>
                    kind::<Binary<A, First, S, W>>())),
            (Shapes::Frame, source) => each!(Shapes source, S in [Second, Immediate] =>
                each!(Arithmetics arithmetic, A in [Add, Sub, Xor, Cmp] => kind::<Binary<A, Frame, S, W>>())),
            _ => return None,
        }))
    }

    fn shift(&mut self, operation: Operation) -> Option<Kind> {
        if self.instruction.op1_kind() == OpKind::Register {
            self.op.operation = operation;
            return Some(each!(Shapes self.destination(0)?.rare(), D in [First, Anywhere] =>
                each!(Widths self.width(0)?, W in [B4, W4, W8] => kind::<ShiftByRegister<D, W>>())));
        }
        let count = self.instruction.immediate(1);
        let is_plain = count != 0 && alu::shift_count(self.size(0), count) == count;
        is_plain.then(|| self.binary(operation, true))?
    }

    fn unary(&mut self) -> Option<Kind> {
        let mnemonic = self.instruction.mnemonic();
        self.op.operation =
            if mnemonic == Mnemonic::Inc { Operation::Increment } else { Operation::Decrement };
        Some(each!(Shapes self.destination(0)?.rare(), D in [First, Anywhere] =>
        each!(Widths self.width(0)?, W in [B1, B4, W4, W8] => match mnemonic {
            Mnemonic::Neg => kind::<Negate<D, W>>(),
            Mnemonic::Not => kind::<Invert<D, W>>(),
            _ if self.op.signed => return None,
            _ => kind::<StepByOne<D, W>>(),
        })))
    }

    fn with_carry(&mut self) -> Option<Kind> {
        self.op.operation =
            Operation::with_carry(self.instruction.mnemonic() == Mnemonic::Adc, false);
        let shapes = (self.destination(0)?.rare(), self.source(1)?.rare());
        Some(each!(Widths self.width(0)?, W in [B4, W4, W8] => match shapes {
            (Shapes::First, source) => {
                each!(Shapes source, S in [Second, Immediate, Anywhere] => kind::<WithCarry<First, S, W>>())
            }
            (_, source) => each!(Shapes source, S in [Second, Immediate] => kind::<WithCarry<Anywhere, S, W>>()),
        }))
    }

    /// The multiplications and divisions that work on rdx:rax.
    fn wide(&mut self) -> Option<Kind> {
        let mnemonic = self.instruction.mnemonic();
        self.op.signed = matches!(mnemonic, Mnemonic::Imul | Mnemonic::Idiv);
        Some(each!(Shapes self.source(0)?.plain(), S in [Second, Frame, Anywhere] =>
        each!(Widths self.width(0)?, W in [B4, W4, W8] => match mnemonic {
            Mnemonic::Imul | Mnemonic::Mul => kind::<MultiplyWide<S, W>>(),
            _ => kind::<Divide<S, W>>(),
        })))
    }

    /// `rep stos` and `rep movs`.
    pub fn repeat(&mut self) -> Option<Kind> {
        let instruction = self.instruction;
        let whole = if self.machine.word == 8 { OpKind::MemoryESRDI } else { OpKind::MemoryESEDI };
        if !instruction.has_rep_prefix() || instruction.op0_kind() != whole {
            return None;
        }
        Some(each!(Widths self.width(0)?, W in [B1, B4, W4, W8] => match instruction.mnemonic() {
            Mnemonic::Stosb | Mnemonic::Stosd | Mnemonic::Stosq => kind::<Repeat<W, false>>(),
            Mnemonic::Movsb | Mnemonic::Movsd | Mnemonic::Movsq => kind::<Repeat<W, true>>(),
            _ => return None,
        }))
    }
}

fn any_binary<A: Arithmetic, W: Width>(shapes: (Shapes, Shapes)) -> Option<Kind> {
    Some(match shapes {
        (Shapes::First, source) => {
            each!(Shapes source, S in [Second, Immediate, Anywhere] => kind::<Binary<A, First, S, W>>())
        }
        (_, source) => {
            each!(Shapes source, S in [Second, Immediate] => kind::<Binary<A, Anywhere, S, W>>())
        }
    })
}
