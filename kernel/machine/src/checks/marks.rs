//! What a CPU does around each instruction, as the compiler's marks direct.

use std::ops::Range;

use program::mark::{ElementCount, Subscript, When};
use program::object::Language;
use program::{FindingKind, Mark};

use crate::Machine;
use crate::cpu::Register;
use crate::finding::{BadAccess, BadSubscript, Detail, Operator};
use crate::inspect::span;
use crate::notes::Notes;
use crate::word::{Tag, sign_extend};

/// How many instructions may lie between the sign of a mistake and the use that confirms it.
const PATIENCE: u64 = 48;

/// Signs of mistakes that a later instruction may confirm. While there are any, every instruction
/// takes the careful path.
#[derive(Clone, Default)]
pub(crate) struct Pending {
    /// The step at which the signs are forgotten.
    pub until: u64,
    /// A subscript out of range, with its access's number and the depth of its call.
    subscript: Option<(BadSubscript, u32, usize)>,
    /// That subscript, while the instruction runs that uses it, and the offset into the element.
    pub element: Option<(BadSubscript, u32)>,
    /// A function that has returned, or is returning, without a result, and the depth of its call.
    pub no_result: Option<(u64, usize)>,
    /// Where assembly last loaded unset bytes from.
    pub unset_source: Range<u64>,
    pub dynamic_size: u64,
    /// The operands of the first of two cross products.
    pub cross_product: (u64, u64),
}

/// Where control goes after an instruction.
#[derive(Clone, Copy)]
pub(crate) enum Flow {
    /// To the next instruction, or by a jump.
    Local(u64),
    /// By a call or a return.
    Across(u64),
}

impl Machine {
    #[inline(always)]
    pub(crate) fn before_instruction(&mut self, notes: &Notes) {
        self.language = notes.language;
        if self.pending.until != 0 && self.steps >= self.pending.until {
            self.forget_signs();
        }
        if let Some(function) = &notes.function
            && function.code.start == self.cpu.pc
        {
            self.unset_frame(function.frame_size);
        }
        for &mark in &notes.marks {
            self.apply(mark, When::Before, notes, None);
        }
    }

    /// The program counter is still the instruction's own; `result` is the register it wrote.
    #[inline(always)]
    pub(crate) fn after_instruction(
        &mut self,
        notes: &Notes,
        result: Option<Register>,
        flow: Flow,
    ) {
        for &mark in &notes.marks {
            self.apply(mark, When::After, notes, result);
        }
        self.pending.element = None;
        let next = match flow {
            Flow::Local(next) => {
                if let Some(function) = notes.function.as_ref().filter(|it| !it.scoped.is_empty()) {
                    self.cross_scopes(function, self.cpu.pc, next);
                }
                next
            }
            Flow::Across(next) => next,
        };
        self.previous_pc = self.cpu.pc;
        self.cpu.pc = next;
        self.steps += 1;
        self.host_call_done = false;
        self.has_arrived = true;
    }

    fn apply(&mut self, mark: Mark, now: When, notes: &Notes, result: Option<Register>) {
        match mark {
            Mark::NoResult if now == When::Before => {
                let function = notes.function.as_ref().map_or(0, |function| function.code.start);
                self.pending.no_result = Some((function, self.calls.stack.len()));
                self.take_care();
            }
            Mark::Local { variable, size } if now == When::After => {
                if let (Some(function), Some(register)) = (&notes.function, result) {
                    let offset = function.offsets[variable as usize];
                    self.cpu.tags[register.index()] = self.local(variable, offset, size);
                }
            }
            Mark::DynamicSize(when, register) if when == now => {
                self.pending.dynamic_size = self.cpu.value(Register(register));
            }
            Mark::Dynamic { when, register, variable, size } if when == now => {
                let size = size.map_or(self.pending.dynamic_size, u64::from);
                let range = span(self.cpu.value(Register(register)), size);
                self.cpu.tags[Register(register).index()] = self.dynamic_local(variable, range);
            }
            Mark::Narrow { when, register, offset, size } if when == now => {
                self.narrow(Register(register), offset, size);
            }
            Mark::Widen(when, register) if when == now => {
                let tag = &mut self.cpu.tags[Register(register).index()];
                *tag = tag.widened();
            }
            Mark::Forget(when, register) if when == now => {
                self.cpu.tags[Register(register).index()] = Tag::NONE;
            }
            Mark::UsedAs(when, register, ty) if when == now => {
                self.objects.note_use(self.cpu.get(Register(register)), self.cpu.pc, ty);
            }
            Mark::Index { access, index, length, stride } => {
                let index = match index {
                    Subscript::Register { when, register, size } if when == now => {
                        sign_extend(self.cpu.value(Register(register)), size.into())
                    }
                    Subscript::Constant(index) if now == When::Before => index.into(),
                    _ => return,
                };
                let Some(length) = self.length_of(length, notes) else { return };
                if !(0..i64::from(length)).contains(&index) {
                    let subscript = BadSubscript { index, length, stride };
                    self.suspect_subscript(subscript, access, notes);
                }
            }
            Mark::Element { access, offset } if now == When::Before => {
                self.reach_element(access, offset);
            }
            Mark::Product { when, register, size, factor } if when == now => {
                let left = sign_extend(self.cpu.value(Register(register)), size.into());
                self.check_signed(Operator::Multiply, left, factor, size.into());
            }
            _ => {}
        }
    }

    #[inline(always)]
    pub(crate) fn narrow(&mut self, register: Register, offset: i32, size: u32) {
        let pointer = self.cpu.get(register);
        let start = pointer.value.wrapping_add_signed(offset.into());
        self.cpu.tags[register.index()] = pointer.tag.narrowed(start, size);
    }

    fn length_of(&self, extent: ElementCount, notes: &Notes) -> Option<u32> {
        match extent {
            ElementCount::Fixed(length) => Some(length),
            ElementCount::Variable(variable) => {
                let offset = notes.function.as_ref()?.offsets[variable as usize];
                Some(self.peek_integer(self.in_frame(offset), 4)? as u32)
            }
        }
    }

    fn suspect_subscript(&mut self, subscript: BadSubscript, access: u32, notes: &Notes) {
        let depth = self.calls.stack.len();
        // Of two bad subscripts in one element, the outer says more.
        let is_outer = |&(other, other_access, _): &(BadSubscript, u32, usize)| {
            other_access == access && other.stride > subscript.stride
        };
        if !self.pending.subscript.as_ref().is_some_and(is_outer) {
            self.pending.subscript = Some((subscript, access, depth));
        }
        // The value to store may take a long call to work out.
        self.pending.until = self.pending.until.max(self.steps + (1 << 20));
        for mark in &notes.marks {
            if let Mark::Element { access, offset } = *mark {
                self.reach_element(access, offset);
            }
        }
    }

    fn reach_element(&mut self, access: u32, offset: u32) {
        if let Some((subscript, pending, depth)) = self.pending.subscript
            && (pending, depth) == (access, self.calls.stack.len())
        {
            self.pending.element = Some((subscript, offset));
            self.pending.subscript = None;
            self.pending.until = self.steps + 1;
        }
    }

    pub(crate) fn report_subscript(&mut self, element: (BadSubscript, u32), access: BadAccess) {
        let (subscript, offset) = element;
        let address = access.bytes.start;
        let distance = subscript.index.wrapping_mul(subscript.stride.into()) as u64;
        let start = self.wrap(address.wrapping_sub(distance).wrapping_sub(offset.into()));
        let size = u64::from(subscript.length) * u64::from(subscript.stride);
        self.report(FindingKind::OutOfBounds, |machine| {
            let object = access.object.clone().or_else(|| machine.object_at(start));
            let is_whole = |object: &crate::Object| object.range.end - object.range.start == size;
            let part = (!object.as_ref().is_some_and(is_whole)).then(|| span(start, size));
            let (subscript, hit) = (Some(subscript), machine.object_at(address));
            Detail::Access(Box::new(BadAccess { object, part, subscript, hit, ..access }))
        });
    }

    /// Reports an operation whose true result does not fit a signed type of `size` bytes.
    pub(crate) fn check_signed(&mut self, operator: Operator, left: i64, right: i64, size: usize) {
        let (wide_left, wide_right) = (i128::from(left), i128::from(right));
        let bits = 8 * size as i64;
        let limit = 1i128 << (bits - 1);
        let exact = match operator {
            Operator::Add => wide_left + wide_right,
            Operator::Subtract | Operator::Negate => wide_left - wide_right,
            Operator::Multiply => wide_left * wide_right,
            Operator::ShiftLeft if !(0..bits).contains(&right) => limit,
            // Shifting into the sign bit, as in `1 << 31`, is too common to count.
            Operator::ShiftLeft => wide_left << right >> u32::from(left >= 0),
        };
        if !(-limit..limit).contains(&exact) {
            let size = size as u8;
            self.report(FindingKind::SignedOverflow, |_| Detail::Overflow {
                operator,
                left,
                right,
                size,
            });
        }
    }

    /// Takes a cross product's operands, and at the second gives both whole factors.
    #[inline(always)]
    pub(crate) fn wide_factors(
        &mut self,
        is_first: bool,
        high: u64,
        low: u64,
    ) -> Option<(i64, i64)> {
        if is_first {
            self.pending.cross_product = (high, low);
            return None;
        }
        let (left_high, right_low) = self.pending.cross_product;
        Some(((left_high << 32 | low) as i64, (high << 32 | right_low) as i64))
    }

    /// The tag of a copied value of which some bytes are unset. Assembly does not say which of its
    /// loads are copies, so there a value counts only if wholly unset, and is followed for a while.
    pub(crate) fn tag_for_copy(&mut self, address: u64, size: usize, unset: u8) -> Tag {
        match self.language {
            Language::C => Tag::unset(unset),
            Language::Assembly(_) if unset.count_ones() as usize == size => {
                self.pending.unset_source = span(address, size as u64);
                self.take_care();
                Tag::unset(u8::MAX)
            }
            _ => Tag::NONE,
        }
    }

    /// Reports the use of a register that assembly has loaded with unset bytes.
    #[inline]
    pub(crate) fn check_is_set(&mut self, register: Register) {
        if self.cpu.tags[register.index()] == Tag::unset(u8::MAX) && self.pending.until != 0 {
            self.report_unset(self.pending.unset_source.clone());
            self.forget_signs();
        }
    }

    fn take_care(&mut self) {
        self.pending.until = self.pending.until.max(self.steps + PATIENCE);
    }

    pub(crate) fn forget_signs(&mut self) {
        if !self.pending.unset_source.is_empty() {
            let unset = self.cpu.tags.iter_mut().filter(|tag| tag.unset_bytes() != 0);
            unset.for_each(|tag| *tag = Tag::NONE);
        }
        let Pending { dynamic_size, cross_product, .. } = self.pending;
        self.pending = Pending { dynamic_size, cross_product, ..Pending::default() };
    }

    pub(crate) fn in_assembly(&self) -> bool {
        matches!(self.language, Language::Assembly(_))
    }
}
