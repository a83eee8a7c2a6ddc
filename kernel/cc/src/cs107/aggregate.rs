//! Values too large for a register: structs, unions and doubles. They move from place to place.

use program::Mark;
use program::cs107::{Condition, Domain, Opcode, Operator, Width};
use program::types::{Float, TypeId};

use super::frame::{MAX_FRAME, WORD, size_of};
use super::function::{Generator, Operand};
use super::place::{Place, width_of};
use crate::backend;
use crate::tree::{Builtin, Expr, ExprKind, Initializer, LocalId, PartValue};

/// More bytes than this are moved by a loop.
const MAX_UNROLLED: i32 = 32;

/// The offset and width of each of the fewest loads that cover `size` bytes.
pub fn pieces(size: i32) -> impl Iterator<Item = (i32, Width)> {
    backend::pieces(size as u64, WORD as u8)
        .map(|(offset, size)| (offset, width_of(size.into(), false)))
}

impl Generator<'_, '_> {
    pub fn is_double(&self, ty: TypeId) -> bool {
        self.types.float(ty) == Some(Float::Double)
    }

    pub fn is_aggregate(&self, ty: TypeId) -> bool {
        self.is_double(ty) || self.types.record(ty).is_some()
    }

    /// The place that holds the value of an expression which is not itself a place.
    pub fn aggregate(&mut self, expr: &Expr) -> Place {
        match &expr.kind {
            ExprKind::Call { callee, arguments } => {
                self.call_for_aggregate(callee, arguments, expr.ty)
            }
            ExprKind::Builtin(Builtin::VaArg(list)) => self.next_argument(list, expr.ty),
            ExprKind::Comma(first, second) => {
                self.discard(first);
                self.place(second)
            }
            ExprKind::Assign { place, value } if self.is_aggregate(expr.ty) => {
                if matches!(value.kind, ExprKind::Call { .. }) {
                    let (from, to) = (self.place(value), self.place(place));
                    self.copy(to, from, size_of(self.types, expr.ty));
                    return to;
                }
                let to = self.place(place);
                self.put(to, value);
                to
            }
            ExprKind::Conditional { .. } | ExprKind::Statements(..) => self.in_temporary(expr),
            ExprKind::Float(_) | ExprKind::Convert(_) if self.is_double(expr.ty) => {
                self.in_temporary(expr)
            }
            _ => {
                self.refuse_wide(expr);
                Place::in_frame(0)
            }
        }
    }

    pub fn in_temporary(&mut self, expr: &Expr) -> Place {
        let slot = self.temporary(expr.ty, "temporary");
        self.put(slot, expr);
        slot
    }

    /// Stores a value of any type. The place stays usable.
    pub fn put(&mut self, to: Place, expr: &Expr) {
        if !self.is_aggregate(expr.ty) {
            let is_copy = self.is_bare_character(expr);
            let value = self.value_to_store(expr, is_copy);
            if is_copy {
                self.mark(Mark::Copy);
            }
            self.store(to, expr.ty, value);
            return self.release(value);
        }
        match &expr.kind {
            ExprKind::Float(bits) => self.put_bytes(to, &(*bits as u64).to_le_bytes()),
            ExprKind::Convert(from) if self.is_aggregate(from.ty) => self.put(to, from),
            ExprKind::Convert(from) => self.put_as_double(to, from),
            ExprKind::Conditional { condition, then, otherwise } => {
                self.choose(condition, [then, otherwise], |this, arm| this.put(to, arm));
            }
            ExprKind::Statements(block, Some(value)) => {
                self.block(block, |this| this.put(to, value))
            }
            _ => {
                let from = self.place(expr);
                self.copy(to, from, size_of(self.types, expr.ty));
            }
        }
    }

    fn put_bytes(&mut self, to: Place, bytes: &[u8]) {
        for (offset, width) in pieces(bytes.len() as i32) {
            let piece = &bytes[offset as usize..][..width.bytes() as usize];
            let value = piece.iter().rfold(0, |value, &byte| value << 8 | i32::from(byte));
            self.store_bytes(to.plus(offset), width.bytes().into(), value.into());
        }
    }

    /// Uses up `from`.
    pub fn copy(&mut self, to: Place, from: Place, size: i32) {
        self.for_each_piece([to, from], size, |this, [to, from], width| {
            this.mark(Mark::Copy);
            let piece = this.load_as(width, from);
            this.mark(Mark::Copy);
            this.store_bytes(to, width.bytes().into(), piece);
            this.release(piece);
        });
        self.release_place(from);
    }

    fn clear(&mut self, place: Place, size: i32) {
        self.for_each_piece([place], size, |this, [place], width| {
            this.store_bytes(place, width.bytes().into(), Operand::ZERO);
        });
    }

    fn for_each_piece<const N: usize>(
        &mut self,
        places: [Place; N],
        size: i32,
        work: impl Fn(&mut Self, [Place; N], Width),
    ) {
        let looped = if size > MAX_UNROLLED { size & !3 } else { 0 };
        if looped > 0 {
            let cursors = places.map(|place| self.pointer_copy(place));
            let end = self.fresh();
            self.add_constant(end, cursors[0], looped);
            let top = self.here();
            let pieces = cursors.map(|cursor| self.pointed_to(cursor.into()));
            work(self, pieces, Width::Word);
            for cursor in cursors {
                self.emit(Opcode::Compute(Operator::Add, Domain::Plain), cursor, cursor, WORD);
            }
            let unfinished = Opcode::Branch(Condition::NotEqual, Domain::Plain);
            self.emit(unfinished, cursors[0], end, Operand::Address(top.into()));
            cursors.into_iter().chain([end]).for_each(|register| self.release(register));
        }
        for (offset, width) in pieces(size - looped) {
            work(self, places.map(|place| place.plus(looped + offset)), width);
        }
    }

    pub fn initialize(&mut self, local: LocalId, initializer: &Initializer) {
        let (place, ty) = (self.local(local), self.function.local(local).ty);
        let parts = match initializer {
            Initializer::Value(value) => return self.put(place, value),
            Initializer::Parts(parts) => parts,
        };
        let mut filled = 0;
        for part in parts {
            let (start, at) = (part.offset as i32, place.plus(part.offset as i32));
            let end =
                start.saturating_add(part.value.size(self.types).min(MAX_FRAME as u64) as i32);
            let zeros_end = if matches!(part.value, PartValue::Bits(..)) { end } else { start };
            self.clear(place.plus(filled), zeros_end.saturating_sub(filled).max(0));
            match &part.value {
                PartValue::Value(value) => self.put(at, value),
                PartValue::Bits(bits, value) => self.put(at.with_bits(Some(*bits)), value),
                PartValue::Bytes(bytes) => self.put_bytes(at, bytes),
            }
            filled = filled.max(end);
        }
        self.clear(place.plus(filled), size_of(self.types, ty).saturating_sub(filled).max(0));
    }
}
