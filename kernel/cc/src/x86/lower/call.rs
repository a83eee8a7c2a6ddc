//! Calls.

use iced_x86::Mnemonic;
use program::types::{Signature, TypeId};
use smallvec::SmallVec;

use super::Lowering;
use super::inline::global_at;
use super::parameters::in_registers;
use super::place::Place;
use super::value::{Address, Class, Value};
use crate::tree::Expr;
use crate::tree::walk::may_call;
use crate::x86::abi::{self, Passing, Plan, Returning};
use crate::x86::code::{Anchor, Check, Memory, Operand};
use crate::x86::register::{self, AX, Reg, SP};

/// What the ABI asks of the stack pointer at a call.
const STACK_ALIGNMENT: u32 = 16;

/// A call whose function and arguments are evaluated.
pub struct Call<'unit> {
    callee: Value,
    alignment: u32,
    arguments: Vec<(Argument, TypeId)>,
    plan: Plan,
    /// `None` for a call of the compiler's own.
    signature: Option<&'unit Signature>,
    result: TypeId,
}

#[derive(Clone)]
enum Argument {
    Scalar(Value),
    Record(Place),
}

/// A value that is ready to be moved into an argument register.
struct Loaded {
    register: Reg,
    value: Value,
    class: Class,
    check: Check,
}

impl Call<'_> {
    pub fn uses_x87_stack(&self) -> bool {
        self.arguments.iter().any(|it| matches!(it.0, Argument::Scalar(Value::Pushed(_))))
    }

    pub fn returns_in_memory(&self) -> bool {
        matches!(self.plan.result, Returning::Memory(_))
    }
}

impl<'unit> Lowering<'_, 'unit> {
    /// Evaluates the function, then the arguments from last to first.
    pub(super) fn prepare_call(&mut self, callee: &Expr, given: &[Expr]) -> Call<'unit> {
        let types = self.types;
        let signature =
            types.pointee(callee.ty).and_then(|ty| types.signature(ty)).expect("a function");
        let known = global_at(callee).and_then(|id| self.context.alignments.get(&id));
        let alignment = known.copied().unwrap_or(STACK_ALIGNMENT);
        let callee = self.value(callee);
        let mut arguments = Vec::with_capacity(given.len());
        for (index, argument) in given.iter().enumerate().rev() {
            arguments.push(self.argument(argument, &given[..index]));
        }
        arguments.reverse();
        let plan = abi::plan(types, signature, arguments.iter().map(|it| it.1));
        Call {
            callee,
            alignment,
            arguments,
            plan,
            signature: Some(signature),
            result: signature.result,
        }
    }

    fn argument(&mut self, expr: &Expr, later: &[Expr]) -> (Argument, TypeId) {
        let class = self.class(expr.ty);
        if class == Class::Other {
            return (Argument::Record(self.place(expr)), expr.ty);
        }
        let mut value = self.value(expr);
        if class.is_integer() && class.size() < 4 {
            return (Argument::Scalar(self.convert(value, class, Class::INT)), TypeId::INT);
        }
        let needs_x87 = |it: &Expr| matches!(self.class(it.ty), Class::X87(_)) || may_call(it);
        if value.is_pushed() && later.iter().rev().any(needs_x87) {
            value = self.store_away(value, expr.ty);
        }
        (Argument::Scalar(value), expr.ty)
    }

    pub(super) fn call_library(
        &mut self,
        name: &str,
        given: &[(Value, TypeId)],
        result: TypeId,
    ) -> Value {
        let signature = Signature::returning(result);
        let call = Call {
            callee: Value::at(Anchor::Label(self.output.builder.symbol(name))),
            alignment: STACK_ALIGNMENT,
            arguments: given.iter().map(|&(value, ty)| (Argument::Scalar(value), ty)).collect(),
            plan: abi::plan(self.types, &signature, given.iter().map(|it| it.1)),
            signature: None,
            result,
        };
        self.finish_call(call, None)
    }

    pub(super) fn call_for_effects(&mut self, whole: &Expr, callee: &Expr, arguments: &[Expr]) {
        self.position = whole.extent.start;
        if self.replace_effects(callee, arguments).is_none() {
            let call = self.prepare_call(callee, arguments);
            self.position = whole.extent.start;
            let result = self.finish_call(call, None);
            self.drop_value(result);
        }
    }

    /// A struct result goes to `destination`; a scalar one is returned.
    pub(super) fn finish_call(&mut self, call: Call, destination: Option<&Place>) -> Value {
        let Call { callee, alignment, arguments, plan, signature, result } = call;
        let hidden = match &plan.result {
            Returning::Memory(passing) => {
                self.lends_result_room = true;
                let place =
                    destination.cloned().unwrap_or_else(|| Place::slot(self.scratch_slot(result)));
                let address = self.address(&place, None);
                let address = Value::Register(self.register(address, self.word));
                Some(((Argument::Scalar(address), TypeId::VOID_POINTER), passing))
            }
            _ => None,
        };
        let hidden = hidden.iter().map(|(argument, passing)| (argument, *passing));
        let last_first = || hidden.clone().chain(arguments.iter().zip(&plan.arguments)).rev();

        let mut loaded = SmallVec::<[Loaded; 6]>::new();
        for ((argument, ty), passing) in last_first() {
            if let Passing::Registers(pieces) = passing {
                self.load_argument(argument, *ty, pieces, &mut loaded);
            }
        }
        let target = match callee {
            Value::Address(Address { anchor: Anchor::Label(label), offset, .. }) => {
                Operand::Address(label, offset)
            }
            _ => self.register(callee, self.word).sized(self.word),
        };
        let strictest =
            arguments.iter().zip(&plan.arguments).filter(|it| matches!(it.1, Passing::Stack(_)));
        let alignment =
            strictest.map(|it| abi::stack_alignment(self.types, it.0.1)).fold(alignment, u32::max);
        let pushed = plan.stack_bytes.next_multiple_of(alignment);
        let is_realigned = alignment > STACK_ALIGNMENT;
        if is_realigned {
            self.realign_stack(alignment);
        }
        let mut filled_from = pushed;
        for ((argument, ty), passing) in last_first() {
            if let Passing::Stack(offset) = *passing {
                let size = self.types.size(*ty).next_multiple_of(self.word.into()) as u32;
                self.lower_stack(filled_from.saturating_sub(offset.saturating_add(size)));
                self.push_argument(argument, *ty, size);
                filled_from = offset;
            }
        }

        let mut reads = 0;
        for Loaded { register, value, class, check } in loaded {
            self.set(Value::Register(register), value, class);
            self.last().check = check;
            reads |= register.bit();
        }
        if self.word == 8 && signature.is_some_and(|it| it.variadic || !it.prototyped) {
            self.mov(AX.sized(4), Operand::Immediate(plan.vector_used.into()));
            reads |= AX.bit();
        }
        let destroyed = register::caller_saved(self.word);
        let instruction = self.read(Mnemonic::Call, &[target]);
        (instruction.reads, instruction.writes) = (reads, destroyed);
        self.require_alignment(alignment.min(STACK_ALIGNMENT));
        self.body.moves_stack |= pushed > 0 || is_realigned;
        if pushed > plan.popped {
            self.modify(
                Mnemonic::Add,
                &[SP.sized(self.word), Operand::Immediate((pushed - plan.popped).into())],
            );
        }
        if is_realigned {
            self.mov(SP.sized(self.word), Memory::at(SP).sized(self.word));
        }
        self.take_result(&plan.result, result, destination)
    }

    /// For an argument that needs more alignment than the frame has. Leaves the old stack pointer
    /// on top of the stack.
    fn realign_stack(&mut self, alignment: u32) {
        let word = self.word;
        let old = self.copy_of(word, SP.sized(word));
        self.lower_stack(word.into());
        self.modify(Mnemonic::And, &[SP.sized(word), Operand::Immediate(-i64::from(alignment))]);
        self.mov(Memory::at(SP).sized(word), old.sized(word));
    }

    pub(super) fn require_alignment(&mut self, alignment: u32) {
        self.body.call_alignment = self.body.call_alignment.max(Some(alignment));
    }

    fn load_argument(
        &mut self,
        argument: &Argument,
        ty: TypeId,
        pieces: &[(Reg, u8)],
        loaded: &mut SmallVec<[Loaded; 6]>,
    ) {
        match argument {
            Argument::Record(place) => {
                let pieces = self.load_record(place, ty, pieces).into_iter();
                loaded.extend(pieces.map(|(register, value, class)| Loaded {
                    register,
                    value,
                    class,
                    check: Check::Copy,
                }));
            }
            Argument::Scalar(value) => {
                let class = self.class(ty);
                let value = match *value {
                    Value::Address(
                        Address { anchor: Anchor::Slot(_), .. } | Address { reach: Some(_), .. },
                    ) => Value::Register(self.register(*value, self.word)),
                    value => self.settle(value, class),
                };
                loaded.push(Loaded { register: pieces[0].0, value, class, check: Check::None });
            }
        }
    }

    /// For each register that is to hold a piece of a struct, that piece.
    pub(super) fn load_record(
        &mut self,
        place: &Place,
        ty: TypeId,
        pieces: &[(Reg, u8)],
    ) -> SmallVec<[(Reg, Value, Class); 2]> {
        let (memory, size) = (self.memory(place), self.types.size(ty));
        let load = |&(register, offset): &(Reg, u8)| {
            let piece =
                self.load_piece(memory.plus(offset.into()), size - u64::from(offset), register);
            (register, Value::Register(piece), self.piece_class(register))
        };
        pieces.iter().map(load).collect()
    }

    fn piece_class(&self, register: Reg) -> Class {
        if register.is_vector() { Class::Sse(8) } else { self.word_class() }
    }

    fn lower_stack(&mut self, bytes: u32) {
        if bytes > 0 {
            self.modify(Mnemonic::Sub, &[SP.sized(self.word), Operand::Immediate(bytes.into())]);
        }
    }

    /// `room` is the argument's size in whole words.
    fn push_argument(&mut self, argument: &Argument, ty: TypeId, room: u32) {
        let (word, size, class) = (self.word, self.types.size(ty), self.class(ty));
        let most_pushed = if word == 8 { 16 } else { 64 };
        let value = match argument {
            Argument::Scalar(value) => *value,
            Argument::Record(place) if size == u64::from(room) && size <= most_pushed => {
                let memory = self.memory(place);
                for offset in (0..room as i32).step_by(word.into()).rev() {
                    self.read(Mnemonic::Push, &[memory.plus(offset).sized(word)]).check =
                        Check::Copy;
                }
                return;
            }
            Argument::Record(place) => {
                self.lower_stack(room);
                let top = self.copy_of(word, SP.sized(word));
                return self.copy_bytes(&Place::through(Value::Register(top)), place, size);
            }
        };
        let operand = match (class, value) {
            (Class::X87(10), _)
            | (Class::X87(_), Value::Pushed(_))
            | (Class::Sse(_), Value::Register(_)) => {
                self.lower_stack(room);
                return self.put(Memory::at(SP), value, class, Check::None);
            }
            _ if class.size() > word => {
                let (low, high) = self.halves(value);
                self.read(Mnemonic::Push, &[high]);
                low
            }
            (_, Value::Stored(_)) if class.size() < word => {
                self.register(value, class.size()).sized(word)
            }
            (_, Value::Float(bits)) => self.operand(Value::Constant(bits as i64), word),
            _ => self.operand(value, word),
        };
        self.read(Mnemonic::Push, &[operand]);
    }

    fn take_result(
        &mut self,
        returning: &Returning,
        ty: TypeId,
        destination: Option<&Place>,
    ) -> Value {
        let class = self.class(ty);
        match (returning, destination) {
            (Returning::Memory(_), _) => Value::Nothing,
            (Returning::X87, None) => self.newly_pushed(),
            (Returning::X87, Some(place)) => {
                let memory = self.memory(place);
                self.put(memory, self.newly_pushed(), Class::X87(10), Check::Copy);
                Value::Nothing
            }
            (Returning::Registers(pieces), None) => {
                let result = self.fresh(class);
                self.set(result, in_registers(pieces), class);
                result
            }
            (Returning::Registers(pieces), Some(place)) => {
                let mut taken = SmallVec::<[(Reg, u8); 2]>::new();
                for &(register, offset) in pieces {
                    let piece = self.fresh(self.piece_class(register));
                    let piece = self.register(piece, 8);
                    self.mov(piece.sized(8), register.sized(8)).check = Check::Copy;
                    taken.push((piece, offset));
                }
                let (memory, size) = (self.memory(place), self.types.size(ty));
                for (piece, offset) in taken {
                    self.store_piece(memory.plus(offset.into()), size - u64::from(offset), piece);
                }
                Value::Nothing
            }
        }
    }
}
