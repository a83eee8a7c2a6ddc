//! Places: objects whose subscripts and pointers are evaluated, but whose address is not yet made.

use iced_x86::Mnemonic;
use program::mark::ElementCount;
use program::types::{BitField, Length, Type};
use smallvec::SmallVec;

use super::Lowering;
use super::value::{Address, Class, Value};
use crate::backend::reach::checked_length;
use crate::tree::{BinaryOp, Expr, ExprKind, LocalKind};
use crate::x86::body::SlotId;
use crate::x86::code::{Anchor, Check, Memory, Note, Operand};
use crate::x86::register::Reg;

/// Constant offsets below this go into the instruction.
const NEAR: u64 = 1 << 28;

#[derive(Clone, Debug)]
pub struct Place {
    base: Base,
    offset: i32,
    subscripts: SmallVec<[Subscript; 1]>,
    /// What `offset` was at the last subscript.
    element_start: i32,
    pub bits: Option<BitField>,
}

#[derive(Clone, Copy, Debug)]
enum Base {
    Anchor(Anchor),
    Pointer(Value),
}

#[derive(Clone, Copy, Debug)]
struct Subscript {
    /// Not yet widened from `class` to a word.
    index: Value,
    class: Class,
    stride: Value,
    /// Known only for an array that can be checked.
    length: Option<ElementCount>,
}

pub fn near(bytes: i64) -> Option<i32> {
    (bytes.unsigned_abs() < NEAR).then_some(bytes as i32)
}

impl Place {
    fn new(base: Base) -> Place {
        Place { base, offset: 0, subscripts: SmallVec::new(), element_start: 0, bits: None }
    }

    pub fn anchored(anchor: Anchor) -> Place {
        Place::new(Base::Anchor(anchor))
    }

    pub fn slot(slot: SlotId) -> Place {
        Place::anchored(Anchor::Slot(slot))
    }

    pub fn through(pointer: Value) -> Place {
        Place::new(Base::Pointer(pointer))
    }

    pub fn plus(mut self, bytes: i64) -> Place {
        match near(bytes.saturating_add(self.offset.into())) {
            Some(offset) => self.offset = offset,
            None => self.subscripts.push(Subscript {
                index: Value::Constant(bytes),
                class: Class::Other,
                stride: Value::Constant(1),
                length: None,
            }),
        }
        self
    }

    /// Its memory, if no code is needed to reach it.
    pub fn direct(&self) -> Option<Memory> {
        let Base::Anchor(anchor) = self.base else { return None };
        self.subscripts.is_empty().then(|| Memory::anchored(anchor).plus(self.offset))
    }
}

impl Lowering<'_, '_> {
    /// Of an expression that names an object, or has a struct as its value.
    pub(super) fn place(&mut self, expr: &Expr) -> Place {
        match &expr.kind {
            ExprKind::Local(id) => self.local_place(*id),
            ExprKind::Global(id) => Place::anchored(Anchor::Label(self.output.symbol(*id))),
            ExprKind::Deref(pointer) => {
                let (pointer, offset) = match &pointer.kind {
                    ExprKind::Offset { pointer, bytes, subtract: false }
                        if let Some(offset) =
                            bytes.as_integer().and_then(|it| self.near_bytes(it)) =>
                    {
                        (pointer, offset)
                    }
                    _ => (pointer, 0),
                };
                let pointer = self.value(pointer);
                self.pointed_to(pointer, offset, self.types.size(expr.ty))
            }
            ExprKind::Index { array, index, stride } => self.element(array, index, stride),
            ExprKind::Member { record, offset, bits, .. } => {
                Place { bits: *bits, ..self.place(record).plus(*offset as i64) }
            }
            ExprKind::CompoundLiteral(id, initializer) => {
                self.compound_literal(*id, initializer);
                self.local_place(*id)
            }
            _ => self.record_value(expr),
        }
    }

    /// A `size_t` as a signed offset that fits an instruction.
    pub(super) fn near_bytes(&self, bytes: i64) -> Option<i32> {
        near(Class::Integer { size: self.word, signed: true }.wrap(bytes))
    }

    /// An access that surely stays inside a local needs no pointer for the checks to follow.
    pub(super) fn pointed_to(&mut self, pointer: Value, offset: i32, size: u64) -> Place {
        if let Value::Address(Address { anchor: Anchor::Slot(slot), offset: start, reach: None }) =
            pointer
            && let Ok(start) = u64::try_from(start + offset)
            && size > 0
            && self.body.slot(slot).ty.is_some_and(|ty| start + size <= self.types.size(ty))
        {
            return Place::slot(slot).plus(start as i64);
        }
        Place::through(pointer).plus(offset.into())
    }

    fn element(&mut self, array: &Expr, index: &Expr, stride: &Expr) -> Place {
        let mut place = self.place(array);
        let length = checked_length(self.types, array);
        if let (Some(index), Some(stride)) = (index.as_integer(), stride.as_integer())
            && length.is_none_or(|length| (0..length.into()).contains(&index))
        {
            let bytes =
                Class::Integer { size: self.word, signed: true }.wrap(index.wrapping_mul(stride));
            return place.plus(bytes);
        }
        let index = match &index.kind {
            ExprKind::Convert(narrow) if self.types.size(narrow.ty) == 4 => {
                if self.types.is_integer(narrow.ty) { narrow } else { index }
            }
            _ => index,
        };
        let (class, index, stride) = (self.class(index.ty), self.value(index), self.value(stride));
        let length = length.map(ElementCount::Fixed).or_else(|| self.variable_extent(array));
        place.subscripts.push(Subscript { index, class, stride, length });
        place.element_start = place.offset;
        place
    }

    /// For a row. A whole variable-length array is an object, whose ends are checked anyway.
    fn variable_extent(&self, array: &Expr) -> Option<ElementCount> {
        let Type::Array(_, Length::Variable(id)) = self.types.get(array.ty) else { return None };
        let slot = self.function.locals.iter().position(|it| it.kind == LocalKind::Length(id))?;
        let is_row =
            !matches!(array.kind, ExprKind::Local(_)) && self.depth_of_length(id).is_some();
        is_row.then_some(ElementCount::Variable(slot as u32))
    }

    /// The slot of a scalar that nothing but its own name can reach.
    pub(super) fn plain_variable(&self, expr: &Expr) -> Option<Memory> {
        let ExprKind::Local(id) = expr.kind else { return None };
        let local = self.function.local(id);
        let plain =
            !local.address_taken && !local.ty.is_volatile() && self.types.is_scalar(local.ty);
        (plain && !self.body.slot(SlotId(id.0)).indirect).then(|| Memory::slot(SlotId(id.0)))
    }

    pub(super) fn load(&mut self, place: &Place, class: Class, check: Check) -> Value {
        let memory = self.memory(place);
        match place.bits {
            Some(bits) => self.load_bits(memory, bits, class),
            None => self.fetch(memory, class, check),
        }
    }

    /// For reading or writing it at once: its subscripts are checked.
    pub(super) fn memory(&mut self, place: &Place) -> Memory {
        let checked = place.subscripts.iter().any(|subscript| subscript.length.is_some());
        if !checked {
            return self.locate(place, 0);
        }
        self.body.element_starts.push(place.element_start);
        self.locate(place, self.body.element_starts.len() as u32)
    }

    /// For several accesses, which then need only one register.
    pub(super) fn memory_without_index(&mut self, place: &Place) -> Memory {
        let memory = self.memory(place);
        if memory.index.is_none() {
            return memory;
        }
        let start = self.define(Mnemonic::Lea, self.word, memory.sized(0));
        if let Some(index) = (memory.access as usize).checked_sub(1) {
            self.body.element_starts[index] -= memory.offset;
        }
        Memory { access: memory.access, ..Memory::at(start) }
    }

    pub(super) fn address(&mut self, place: &Place, reach: Option<u32>) -> Value {
        let word = self.word;
        let pointer = match place.base {
            _ if !place.subscripts.is_empty() => {
                let memory = self.locate(place, 0);
                Value::Register(self.define(Mnemonic::Lea, word, memory.sized(0)))
            }
            Base::Anchor(anchor) => {
                return Value::Address(Address { anchor, offset: place.offset, reach });
            }
            Base::Pointer(pointer) => {
                self.offset_pointer(pointer, Value::Constant(place.offset.into()))
            }
        };
        match reach {
            Some(size) => self.with_note(pointer, Note::Narrow(size)),
            None => pointer,
        }
    }

    pub(super) fn offset_pointer(&mut self, pointer: Value, bytes: Value) -> Value {
        if let (Value::Address(address @ Address { reach: None, .. }), Value::Constant(bytes)) =
            (pointer, bytes)
            && let Some(offset) = self.near_bytes(bytes.wrapping_add(address.offset.into()))
        {
            return Value::Address(Address { offset, ..address });
        }
        self.wrapping(BinaryOp::Add, pointer, bytes, self.word_class())
    }

    /// The same pointer, of which the checks know something else.
    pub(super) fn with_note(&mut self, pointer: Value, note: Note) -> Value {
        let register = match (pointer, self.body.code.last()) {
            (Value::Constant(_), _) => return pointer,
            (Value::Register(register), Some(last))
                if last.operands[0].register() == Some(register) =>
            {
                register
            }
            _ => self.own_register(pointer, self.word),
        };
        self.note(note, register.sized(self.word));
        Value::Register(register)
    }

    fn locate(&mut self, place: &Place, access: u32) -> Memory {
        let mut memory = match place.base {
            Base::Anchor(anchor) => Memory::anchored(anchor),
            Base::Pointer(pointer) => Memory::at(self.register(pointer, self.word)),
        };
        (memory.offset, memory.access) = (place.offset, access);
        if place.subscripts.is_empty() {
            return memory;
        }
        let alignment_of = |subscript: &Subscript| match subscript.stride {
            Value::Constant(stride) => stride.trailing_zeros(),
            _ => 0,
        };
        let scale = 1 << place.subscripts.iter().map(alignment_of).fold(3, u32::min);
        let mut sum = None;
        let count = place.subscripts.len();
        for position in 0..count {
            // On x86-64 gcc widens the last subscript first.
            let subscript =
                &place.subscripts[if self.word == 8 { count - 1 - position } else { position }];
            let term = self.scaled_subscript(subscript, scale, access);
            sum = Some(match sum {
                Some(earlier) => {
                    let (outer, inner) =
                        if self.word == 8 { (term, earlier) } else { (earlier, term) };
                    self.combine(Mnemonic::Add, self.word, outer, Reg::sized(inner, self.word))
                }
                None => term,
            });
        }
        match memory.anchor {
            Anchor::Label(_) if scale == 1 => Memory { base: sum, ..memory },
            _ => Memory { index: sum, scale: scale as u8, ..memory },
        }
    }

    /// The subscript times its stride, over `scale`.
    fn scaled_subscript(&mut self, subscript: &Subscript, scale: i64, access: u32) -> Reg {
        let (word, class) = (self.word, self.word_class());
        let index = match subscript.index {
            constant @ Value::Constant(_) => constant,
            index => self.convert(index, subscript.class, class),
        };
        let index = self.register(index, word);
        let stride = match subscript.stride {
            Value::Constant(stride) => {
                if let Some(length) = subscript.length.filter(|_| access != 0) {
                    let note = Note::Index { access, length, stride: stride as u32 };
                    self.note(note, Operand::Register(index, word));
                }
                Value::Constant(stride / scale)
            }
            variable => variable,
        };
        let product = self.wrapping(BinaryOp::Multiply, Value::Register(index), stride, class);
        self.register(product, word)
    }
}
