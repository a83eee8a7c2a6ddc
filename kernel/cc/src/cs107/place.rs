//! Where objects lie, and loads and stores of scalars there.

use asm::{Label, Value};
use program::Mark;
use program::cs107::{Domain, Opcode, Operator, Register, Width};
use program::mark::{ElementCount, Subscript, When};
use program::types::{BitField, TypeId};

use super::frame::size_of;
use super::function::{Generator, Operand};
use crate::backend::reach::{checked_length, narrowed_size};
use crate::tree::{Expr, ExprKind, LocalId};

#[derive(Clone, Copy)]
pub enum Base {
    /// The saved PC, which is reached from SP.
    Frame,
    /// Arguments on their way: the place where SP stood at this depth.
    Arguments(i32),
    Global(Label),
    Register(Register),
}

#[derive(Clone, Copy)]
pub struct Place {
    pub base: Base,
    pub offset: i32,
    pub bits: Option<BitField>,
    /// The variable that a place in the frame is part of.
    local: Option<LocalId>,
    /// The number of the checked subscripts that chose it, and how far into their element it lies.
    element: Option<(u32, u32)>,
}

impl Place {
    pub fn at(base: Base) -> Place {
        Place { base, offset: 0, bits: None, local: None, element: None }
    }

    pub fn in_frame(offset: i32) -> Place {
        Place::at(Base::Frame).plus(offset)
    }

    pub fn plus(self, bytes: i32) -> Place {
        let element = self.element.map(|(access, into)| (access, into.wrapping_add_signed(bytes)));
        Place { offset: self.offset.wrapping_add(bytes), element, ..self }
    }

    pub fn with_bits(self, bits: Option<BitField>) -> Place {
        Place { bits, ..self }
    }
}

impl Generator<'_, '_> {
    pub fn local(&mut self, local: LocalId) -> Place {
        Place { local: Some(local), ..Place::in_frame(self.frame.slot(local).offset) }
    }

    /// A place that is about to be read or written.
    pub fn place(&mut self, expr: &Expr) -> Place {
        self.locate(expr, true)
    }

    /// Subscripts are checked only if the place `is_accessed`: `&a[n]` is legal.
    pub fn locate(&mut self, expr: &Expr, is_accessed: bool) -> Place {
        match &expr.kind {
            ExprKind::Local(local) if self.types.is_variable_length(expr.ty) => {
                let slot = self.local(*local);
                let pointer = self.load(slot, TypeId::VOID_POINTER);
                self.pointed_to(pointer)
            }
            ExprKind::Local(local) => self.local(*local),
            ExprKind::Global(global) => Place::at(Base::Global(self.output.symbol(*global))),
            ExprKind::Deref(pointer) => {
                let (pointer, bytes) = split_constant(pointer);
                let pointer = self.value(pointer);
                self.pointed_to(pointer).plus(bytes)
            }
            ExprKind::Member { record, offset, bits, .. } => {
                self.locate(record, is_accessed).plus(*offset as i32).with_bits(*bits)
            }
            ExprKind::Index { array, index, stride } => {
                self.element(array, index, stride, is_accessed)
            }
            ExprKind::CompoundLiteral(local, initializer) => {
                self.initialize(*local, initializer);
                self.local(*local)
            }
            _ => self.aggregate(expr),
        }
    }

    pub fn pointed_to(&mut self, pointer: Operand) -> Place {
        Place::at(Base::Register(self.in_register(pointer)))
    }

    fn element(&mut self, array: &Expr, index: &Expr, stride: &Expr, is_accessed: bool) -> Place {
        let length = checked_length(self.types, array).filter(|_| is_accessed);
        let constant = index.as_integer().zip(stride.as_integer());
        // The subscript goes first, so that nothing need be kept across a call in it.
        let subscript = self.value(index);
        let place = self.locate(array, is_accessed);
        let mut access = place.element.map(|(access, _)| access);
        if let Some((length, stride)) = length.zip(stride.as_integer()) {
            let index = match subscript {
                Operand::Register(register) => Some(Subscript::Register {
                    when: When::Before,
                    register: register.number(),
                    size: 4,
                }),
                Operand::Integer(index) if index as u32 >= length => {
                    Some(Subscript::Constant(index))
                }
                _ => None,
            };
            if let Some(index) = index {
                self.accesses += 1;
                let access = *access.get_or_insert(self.accesses);
                self.mark(Mark::Index {
                    access,
                    index,
                    length: ElementCount::Fixed(length),
                    stride: stride as u32,
                });
            }
        }
        let chosen = match constant {
            Some((index, stride)) => place.plus(index.wrapping_mul(stride) as i32),
            None => {
                let bytes = match self.value(stride) {
                    Operand::Integer(1) => subscript,
                    stride => self.compute(Operator::Multiply, subscript, stride),
                };
                let start = self.address(place);
                let pointer = self.compute(Operator::Add, start, bytes);
                self.pointed_to(pointer)
            }
        };
        Place { element: access.map(|access| (access, 0)), ..chosen }
    }

    /// A pointer `bytes` into an array, which reaches only that array if it is a member or a row.
    pub fn decay(&mut self, array: &Expr, bytes: i32) -> Operand {
        let place = self.locate(array, false).plus(bytes);
        let pointer = self.address(place);
        let Some(size) = narrowed_size(self.types, array) else { return pointer };
        let (register, offset) = (self.in_register(pointer), bytes.wrapping_neg());
        self.mark(Mark::Narrow { when: When::Before, register: register.number(), offset, size });
        register.into()
    }

    /// The register that the frame is reached from, and how far above it the saved PC lies.
    fn frame_anchor(&self) -> (Register, i32) {
        match self.function.grows_stack {
            true => (Register::FRAME, 0),
            false => (Register::SP, self.plan.size.wrapping_add(self.depth)),
        }
    }

    /// Uses up the place.
    pub fn address(&mut self, place: Place) -> Operand {
        let (to, from, bytes) = match place.base {
            Base::Global(label) => return Operand::Address(Value::new(label, place.offset.into())),
            Base::Register(register) => (register, register, 0),
            Base::Arguments(depth) => (self.fresh(), Register::SP, self.depth - depth),
            Base::Frame => {
                if let Some(local) = place.local {
                    let size = size_of(self.types, self.function.local(local).ty) as u32;
                    self.mark(Mark::Local { variable: local.0, size });
                }
                let (anchor, bytes) = self.frame_anchor();
                (self.fresh(), anchor, bytes)
            }
        };
        self.add_constant(to, from, place.offset.wrapping_add(bytes));
        to.into()
    }

    /// The place's address in a register of its own. The place stays usable.
    pub fn pointer_copy(&mut self, place: Place) -> Register {
        if let Base::Register(base) = place.base {
            let copy = self.fresh();
            self.add_constant(copy, base, place.offset);
            return copy;
        }
        let address = self.address(place);
        self.in_register(address)
    }

    /// Emits a load into `operand`, or a store of it. Neither is used up.
    pub fn access(&mut self, opcode: Opcode, operand: Operand, place: &Place) {
        if let Some((access, offset)) = place.element {
            self.mark(Mark::Element { access, offset });
        }
        match place.base {
            Base::Global(label) => self.emit(
                opcode,
                operand,
                0,
                Operand::Address(Value::new(label, place.offset.into())),
            ),
            Base::Register(register) => self.emit(opcode, operand, register, place.offset),
            Base::Arguments(depth) => {
                self.emit(
                    opcode,
                    operand,
                    Register::SP,
                    place.offset.wrapping_add(self.depth - depth),
                );
            }
            Base::Frame => {
                let (anchor, bytes) = self.frame_anchor();
                self.emit(opcode, operand, anchor, place.offset.wrapping_add(bytes));
            }
        }
    }

    pub fn release_place(&mut self, place: Place) {
        if let Base::Register(register) = place.base {
            self.release(register);
        }
    }

    pub fn width(&self, ty: TypeId) -> Width {
        width_of(self.types.size(ty), self.types.is_signed(ty))
    }

    /// The place stays usable.
    pub fn load(&mut self, place: Place, ty: TypeId) -> Operand {
        match place.bits {
            Some(bits) => self.load_bits(place, bits, ty),
            None => self.load_as(self.width(ty), place),
        }
    }

    pub fn load_as(&mut self, width: Width, place: Place) -> Operand {
        let register = self.fresh().into();
        self.access(Opcode::Load(width), register, &place);
        register
    }

    /// The value and the place stay usable.
    pub fn store(&mut self, place: Place, ty: TypeId, value: Operand) {
        match place.bits {
            Some(bits) => self.store_bits(place, bits, value),
            None => self.store_bytes(place, self.types.size(ty), value),
        }
    }

    pub fn store_bytes(&mut self, place: Place, size: u64, value: Operand) {
        self.access(Opcode::Store(width_of(size, true)), value, &place);
    }

    pub fn compute(&mut self, operator: Operator, a: Operand, b: impl Into<Operand>) -> Operand {
        self.produce(Opcode::Compute(operator, Domain::Plain), a, b)
    }
}

/// A pointer without the constant that is added to it, and that constant.
pub fn split_constant(expr: &Expr) -> (&Expr, i32) {
    match &expr.kind {
        ExprKind::Offset { pointer, bytes, subtract: false } => {
            bytes.as_integer().map_or((expr, 0), |bytes| (pointer, bytes as i32))
        }
        _ => (expr, 0),
    }
}

pub fn width_of(size: u64, is_signed: bool) -> Width {
    match (size, is_signed) {
        (1, true) => Width::Byte,
        (1, false) => Width::UnsignedByte,
        (2, true) => Width::Half,
        (2, false) => Width::UnsignedHalf,
        _ => Width::Word,
    }
}
