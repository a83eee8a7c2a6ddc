//! Calls and returns. The caller makes and removes the parameters; the callee, its locals.

use program::Mark;
use program::cs107::{Opcode, Operator, Register, Width};
use program::mark::When;
use program::types::TypeId;

use super::analysis::is_pure;
use super::frame::{Frame, MAX_FRAME, WORD, returns_in_memory, size_of};
use super::function::{Generator, Operand};
use super::place::{Base, Place};
use crate::tree::{Builtin, Expr, ExprKind, LocalId};

/// Where the upper half of a returned `double` is.
const UPPER_RESULT: Register = Register::new(1);
/// Up to this many plain arguments are all loaded before any is stored, as in the course.
const MAX_GATHERED: usize = 8;

impl Generator<'_, '_> {
    pub fn call_for_value(&mut self, callee: &Expr, arguments: &[Expr]) -> Operand {
        self.with_registers_saved(|this| {
            this.call(callee, arguments, None);
            [this.claim(Register::RV).into()]
        })[0]
    }

    pub fn call_for_aggregate(&mut self, callee: &Expr, arguments: &[Expr], ty: TypeId) -> Place {
        let result = self.temporary(ty, "result of a call");
        let in_memory = returns_in_memory(self.types, ty);
        self.with_registers_saved(|this| {
            this.call(callee, arguments, in_memory.then_some(result));
            if !in_memory {
                this.store_bytes(result, 4, Register::RV.into());
                this.store_bytes(result.plus(WORD), 4, UPPER_RESULT.into());
            }
            []
        });
        result
    }

    fn call(&mut self, callee: &Expr, arguments: &[Expr], result: Option<Place>) {
        // `alloca` in an argument would move SP between the others.
        let prepare = |it| (self.plan.uses_alloca && !is_pure(it)).then(|| self.in_temporary(it));
        let mut ready: Vec<Option<Place>> = arguments.iter().rev().map(prepare).collect();
        ready.reverse();
        let early_target = (!is_pure(callee)).then(|| self.value(callee));

        let mut size = if result.is_some() { WORD } else { 0 };
        let place_next = |argument: &Expr| {
            let offset = size;
            size = (size + size_of(self.types, argument.ty)).min(MAX_FRAME);
            offset
        };
        let offsets: Vec<i32> = arguments.iter().map(place_next).collect();
        self.add_constant(Register::SP, Register::SP, -size);
        let outer_depth = self.depth;
        self.depth = (outer_depth + size).min(MAX_FRAME);
        let block = Place::at(Base::Arguments(self.depth));

        let is_plain = |argument: &Expr| is_pure(argument) && !self.is_aggregate(argument.ty);
        if arguments.len() <= MAX_GATHERED && arguments.iter().all(is_plain) {
            let values: Vec<Operand> = arguments.iter().map(|it| self.value(it)).collect();
            for ((argument, value), offset) in arguments.iter().zip(values).zip(offsets) {
                self.store(block.plus(offset), argument.ty, value);
                self.release(value);
            }
        } else {
            for ((argument, ready), offset) in arguments.iter().zip(ready).zip(offsets).rev() {
                match ready {
                    Some(from) => {
                        self.copy(block.plus(offset), from, size_of(self.types, argument.ty))
                    }
                    None => self.put(block.plus(offset), argument),
                }
            }
        }
        if let Some(result) = result {
            let address = self.address(result);
            self.store(block, TypeId::VOID_POINTER, address);
            self.release(address);
        }
        let target = early_target.unwrap_or_else(|| self.value(callee));
        self.emit(Opcode::Call, 0, 0, target);
        self.release(target);
        self.add_constant(Register::SP, Register::SP, size);
        self.depth = outer_depth;
    }

    pub fn prologue(&mut self) {
        let (unit, function) = (self.unit, self.function);
        self.line(function.body.open, true);
        let size = self.plan.size;
        self.add_constant(Register::SP, Register::SP, -size);
        if function.grows_stack {
            let slot = size + Frame::SAVED_FRAME_REGISTER;
            self.mark(Mark::Copy);
            self.emit(Opcode::Store(Width::Word), Register::FRAME, Register::SP, slot);
            self.add_constant(Register::FRAME, Register::SP, size);
        }
        for (index, local) in function.locals.iter().enumerate() {
            let place = self.local(LocalId(index as u32));
            if self.types.is_scalar(local.ty)
                && self.types.size(local.ty) > 4
                && !self.is_double(local.ty)
            {
                self.refuse_wide_type(local.extent, local.ty);
            } else if index < function.parameter_count
                && !self.is_double(local.ty)
                && self.is_double(unit.passed_type(function, local.ty))
            {
                let value = self.load_as(Width::DoubleAsFloat, place);
                self.store(place, local.ty, value);
                self.release(value);
            }
        }
        self.body.start = self.offset;
    }

    pub fn return_value(&mut self, value: &Expr) {
        if let ExprKind::Conditional { condition, then, otherwise } = &value.kind {
            return self.choose(condition, [&**then, otherwise], Self::return_value);
        }
        let live = self.live;
        if returns_in_memory(self.types, value.ty) {
            let from = self.place(value);
            let pointer = self.load(Place::in_frame(WORD), TypeId::VOID_POINTER);
            let to = self.pointed_to(pointer);
            self.copy(to, from, size_of(self.types, value.ty));
            self.move_to(Register::RV, pointer);
        } else if self.is_double(value.ty) {
            let from = self.place(value);
            let [lower, upper] = [0, WORD].map(|half| self.load_as(Width::Word, from.plus(half)));
            self.move_to(Register::RV, lower);
            self.move_to(UPPER_RESULT, upper);
        } else {
            let value = self.value(value);
            self.move_to(Register::RV, value);
        }
        self.live = live;
        self.epilogue();
    }

    pub fn epilogue(&mut self) {
        self.body.end = self.offset;
        if self.function.grows_stack {
            self.add_constant(Register::SP, Register::FRAME, Frame::SAVED_FRAME_REGISTER);
            self.mark(Mark::Copy);
            self.emit(Opcode::Load(Width::Word), Register::FRAME, Register::SP, 0);
            self.add_constant(Register::SP, Register::SP, WORD);
        } else {
            self.add_constant(Register::SP, Register::SP, self.plan.size + self.depth);
        }
        self.emit(Opcode::Return, 0, 0, 0);
    }

    /// What happens at the closing brace, if control can come there.
    pub fn fall_off_end(&mut self) {
        if !self.is_reachable {
            return;
        }
        self.line(self.function.body.close, true);
        if !self.types.is_void(self.unit.signature(self.function).result) {
            match &*self.unit.global(self.function.global).name {
                "main" => self.emit(Opcode::Move(Width::Word), Register::RV, 0, 0),
                _ => self.mark(Mark::NoResult),
            }
        }
        self.epilogue();
    }

    /// Where the next variadic argument lies; the list moves past it.
    pub fn next_argument(&mut self, list: &Expr, ty: TypeId) -> Place {
        let list = self.value(list);
        let list = self.pointed_to(list);
        let argument = self.load_as(Width::Word, list);
        let next = self.duplicate(argument).into();
        let next = self.compute(
            Operator::Add,
            next,
            size_of(self.types, self.types.argument_promoted(ty)),
        );
        self.store_bytes(list, 4, next);
        self.release(next);
        self.release_place(list);
        self.pointed_to(argument)
    }

    /// Takes `size` bytes from the stack, for a variable-length array or for `alloca`.
    pub fn allocate(&mut self, size: &Expr, variable: Option<LocalId>) -> Operand {
        let size = self.value(size);
        let size = self.in_register(size);
        self.mark(Mark::DynamicSize(When::Before, size.number()));
        let lowered = self.compute(Operator::Subtract, Register::SP.into(), size);
        self.move_to(Register::SP, lowered);
        let block = self.duplicate(Register::SP.into());
        let (register, variable) = (block.number(), variable.map(|local| local.0));
        self.mark(Mark::Dynamic { when: When::Before, register, variable, size: None });
        block.into()
    }

    pub fn builtin(&mut self, whole: &Expr, builtin: &Builtin) -> Operand {
        match builtin {
            Builtin::VaStart(list) => {
                let first = self.address(Place::in_frame(self.frame.parameters_end));
                let list = self.value(list);
                let list = self.pointed_to(list);
                self.store_bytes(list, 4, first);
                self.release_place(list);
                first
            }
            Builtin::VaArg(list) => {
                let argument = self.next_argument(list, whole.ty);
                self.release_place(argument);
                self.load(argument, whole.ty)
            }
            Builtin::Alloca(size) => {
                self.found.uses_alloca = true;
                self.allocate(size, None)
            }
            Builtin::FrameAddress(0) => self.address(Place::in_frame(0)),
            Builtin::ReturnAddress(0) => self.load_as(Width::Word, Place::in_frame(0)),
            Builtin::FrameAddress(_) | Builtin::ReturnAddress(_) => {
                let help = "with no frame pointer, only level 0 is known";
                self.refuse(whole.extent, "the CS107 machine cannot find a caller's frame", help)
            }
            Builtin::Trap => {
                let abort = self.output.builder.symbol("abort");
                self.emit(Opcode::Call, 0, 0, Operand::Address(abort.into()));
                Operand::ZERO
            }
        }
    }
}
