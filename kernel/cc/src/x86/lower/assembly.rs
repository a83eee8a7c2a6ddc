//! `asm` statements: each operand is put where its constraint asks.

use super::Lowering;
use super::place::Place;
use super::value::{Address, Class, Value};
use crate::tree::{Assembly, AssemblyOperand, Expr, ExprKind, Extent, LocalId};
use crate::x86::body::SlotId;
use crate::x86::code::{Anchor, Check, Form, Memory};
use crate::x86::register::{
    self, AX, BP, BX, CX, DI, DX, Reg, Registers, SI, SP, VECTOR, WITH_LOW_BYTE,
};
use crate::x86::template::{Location, Template, TemplateError};

#[derive(Debug, thiserror::Error)]
enum AssemblyError {
    #[error(
        "the constraint \"{0}\" is not supported for this operand; use \"r\", \"m\", \"i\", \"x\" or a register's letter"
    )]
    Constraint(String),
    #[error("this `asm` statement needs more registers than there are")]
    Registers,
    #[error("`{0}` is not a register that can be clobbered")]
    Clobber(String),
    #[error(transparent)]
    Template(#[from] TemplateError),
}

/// What a constraint asks for.
#[derive(Clone, Copy)]
enum Wanted {
    Fixed(Reg),
    AnyOf(Registers),
    /// `edx:eax`
    Pair,
    Memory,
    Immediate,
    SameAs(usize),
}

/// The operands so far.
#[derive(Default)]
struct Placement {
    locations: Vec<Location>,
    /// For each operand, the real registers that hold it.
    homes: Vec<Value>,
    taken: Registers,
    inputs: Vec<(Value, Value, Class)>,
    outputs: Vec<(Place, Value, Class)>,
}

fn registers_of(home: Value) -> Registers {
    match home {
        Value::Register(register) => register.bit(),
        Value::Pair(low, high) => low.bit() | high.bit(),
        _ => 0,
    }
}

impl Lowering<'_, '_> {
    pub(super) fn assembly(&mut self, statement: &Assembly, extent: Extent) {
        if let Err(error) = self.try_assembly(statement, extent) {
            self.output.error(extent, error.to_string());
        }
    }

    fn try_assembly(&mut self, statement: &Assembly, extent: Extent) -> Result<(), AssemblyError> {
        let clobbered = self.clobbered(&statement.clobbers)?;
        let operands = || statement.outputs.iter().chain(&statement.inputs);
        let wanted: Vec<Wanted> = operands().map(|it| self.wanted(it)).collect::<Result<_, _>>()?;
        let fixed = wanted.iter().map(|wanted| match wanted {
            Wanted::Fixed(register) => register.bit(),
            Wanted::Pair => AX.bit() | DX.bit(),
            _ => 0,
        });
        let fixed = fixed.fold(0, |all, it| all | it);
        let mut placed = Placement { taken: clobbered | fixed, ..Placement::default() };
        self.place_named_registers(fixed, &mut placed);
        for (index, (operand, wanted)) in operands().zip(wanted).enumerate() {
            self.place_operand(operand, wanted, index < statement.outputs.len(), &mut placed)?;
        }
        let template = Template::new(statement, &placed.locations, self.word, extent)?;

        self.position = extent.start;
        let mut reads = 0;
        for &(home, value, class) in &placed.inputs {
            self.set(home, value, class);
            reads |= registers_of(home);
        }
        let instruction = self.pseudo(Form::Assembly(self.body.templates.len() as u32), &[]);
        (instruction.reads, instruction.writes) = (reads, placed.taken);
        self.body.templates.push(template);
        let mut results = Vec::new();
        for (place, home, class) in placed.outputs {
            let result = self.fresh(class);
            self.set(result, home, class);
            results.push((place, result, class));
        }
        for (place, result, class) in results {
            let memory = self.memory(&place);
            match place.bits {
                Some(bits) => self.store_bits(memory, bits, result, class),
                None => self.put(memory, result, class, Check::None),
            }
        }
        Ok(())
    }

    /// For `register int x asm("ebx")`, if a register can hold it.
    fn named_register(&self, id: LocalId) -> Option<Reg> {
        let local = self.function.local(id);
        let register = Reg::named(local.register_name.as_deref()?.trim_start_matches('%'))?;
        let usable = match self.class(local.ty) {
            Class::Integer { .. } => register::general(self.word) | SP.bit() | BP.bit(),
            Class::Sse(_) => VECTOR,
            _ => 0,
        };
        (usable & register.bit() != 0).then_some(register)
    }

    /// Such a variable has a slot, where it can be shown. It starts with what its register holds,
    /// which is how programs look at `rsp` and `rbp`.
    pub(super) fn declare_named_register(&mut self, id: LocalId, is_initialized: bool) {
        let local = self.function.local(id);
        let Some(name) = &local.register_name else { return };
        let Some(register) = self.named_register(id) else {
            return self.output.error(
                local.extent,
                format!("`{name}` is not a register that can hold this variable"),
            );
        };
        if !is_initialized {
            let slot = Memory::slot(SlotId(id.0));
            self.put(slot, Value::Register(register), self.class(local.ty), Check::None);
        }
        if register != SP && register != BP {
            self.named_registers.push((id, register));
        }
    }

    /// While an `asm` statement runs, they are in their registers even if it does not list them.
    fn place_named_registers(&self, mut filled: Registers, placed: &mut Placement) {
        for &(id, register) in self.named_registers.iter().rev() {
            if register.bit() & filled == 0 {
                let (slot, home) = (SlotId(id.0), Value::Register(register));
                let class = self.class(self.function.local(id).ty);
                placed.inputs.push((home, Value::Stored(Memory::slot(slot)), class));
                placed.outputs.push((Place::slot(slot), home, class));
                filled |= register.bit();
            }
        }
        placed.taken |= filled;
    }

    fn clobbered(&self, names: &[String]) -> Result<Registers, AssemblyError> {
        let usable = register::general(self.word) | VECTOR;
        names.iter().try_fold(0, |all, name| match name.trim_start_matches('%') {
            "memory" | "cc" | "flags" | "dirflag" | "fpsr" | "esp" | "rsp" => Ok(all),
            x87 if x87.starts_with("st") => Ok(all),
            other => Reg::named(other)
                .filter(|register| register.bit() & usable != 0)
                .map(|register| all | register.bit())
                .ok_or_else(|| AssemblyError::Clobber(name.clone())),
        })
    }

    fn wanted(&self, operand: &AssemblyOperand) -> Result<Wanted, AssemblyError> {
        let AssemblyOperand { constraint, value, .. } = operand;
        let class = self.class(value.ty);
        let has = |letters: &str| constraint.contains(|it| letters.contains(it));
        let letters = [('a', AX), ('b', BX), ('c', CX), ('d', DX), ('S', SI), ('D', DI)];
        let named =
            if let ExprKind::Local(id) = value.kind { self.named_register(id) } else { None };
        let lettered = letters.into_iter().find(|it| constraint.contains(it.0)).map(|it| it.1);
        let is_constant = match &value.kind {
            ExprKind::AddressOf(it) | ExprKind::Decay(it) => matches!(it.kind, ExprKind::Global(_)),
            kind => matches!(kind, ExprKind::Integer(_)),
        };
        let fits_register = matches!(class, Class::Integer { .. } | Class::Sse(_));
        Ok(match constraint.trim_start_matches('%').parse() {
            Ok(index) => Wanted::SameAs(index),
            // Letters after these are not those of registers: `=@ccz`, `Yz`.
            _ if has("@YB") => return Err(AssemblyError::Constraint(constraint.clone())),
            _ if is_constant && has("inegIJKLMNZX") => Wanted::Immediate,
            _ if fits_register && let Some(register) = named.or(lettered) => {
                Wanted::Fixed(register)
            }
            _ if has("A") && matches!(class, Class::Pair { .. }) => Wanted::Pair,
            _ if has("A") && fits_register => Wanted::Fixed(AX),
            _ if has("x") && matches!(class, Class::Sse(_)) => Wanted::AnyOf(VECTOR),
            _ if has("mogX") && value.is_place() && value.bit_field().is_none() => Wanted::Memory,
            _ if fits_register
                && (has("Q") || self.word == 4 && (has("q") || has("r") && class.size() == 1)) =>
            {
                Wanted::AnyOf(WITH_LOW_BYTE)
            }
            _ if fits_register && has("rqRlgpX") => Wanted::AnyOf(register::general(self.word)),
            _ => return Err(AssemblyError::Constraint(constraint.clone())),
        })
    }

    fn place_operand(
        &mut self,
        operand: &AssemblyOperand,
        wanted: Wanted,
        is_output: bool,
        placed: &mut Placement,
    ) -> Result<(), AssemblyError> {
        let (expr, class) = (&operand.value, self.class(operand.value.ty));
        let unsupported = || AssemblyError::Constraint(operand.constraint.clone());
        let home = match wanted {
            Wanted::Fixed(register) => Value::Register(register),
            Wanted::AnyOf(allowed) => Value::Register(self.take_register(allowed, placed)?),
            Wanted::Pair => Value::Pair(AX, DX),
            Wanted::SameAs(index) => *placed
                .homes
                .get(index)
                .filter(|&&it| it != Value::Nothing)
                .ok_or_else(unsupported)?,
            Wanted::Memory | Wanted::Immediate => Value::Nothing,
        };
        let location = match (home, wanted) {
            (Value::Register(register) | Value::Pair(register, _), _) => {
                let fits = matches!(
                    (home, class),
                    (Value::Pair(..), Class::Pair { .. })
                        | (Value::Register(_), Class::Integer { .. } | Class::Sse(_))
                );
                if !fits {
                    return Err(unsupported());
                }
                if is_output {
                    let place = self.place(expr);
                    if operand.constraint.contains('+') {
                        placed.inputs.push((home, self.load(&place, class, Check::None), class));
                    }
                    placed.outputs.push((place, home, class));
                } else {
                    placed.inputs.push((home, self.value(expr), class));
                }
                Location::Register(register, class.size().min(self.word))
            }
            (_, Wanted::Memory) => self.memory_location(expr, placed)?,
            _ => Location::Immediate(match &expr.kind {
                ExprKind::AddressOf(it) | ExprKind::Decay(it)
                    if let ExprKind::Global(id) = it.kind =>
                {
                    self.output.symbol(id);
                    self.unit.global(id).symbol.to_string()
                }
                _ => Class::Integer { size: class.size(), signed: true }
                    .wrap(expr.as_integer().ok_or_else(unsupported)?)
                    .to_string(),
            }),
        };
        placed.locations.push(location);
        placed.homes.push(home);
        Ok(())
    }

    fn take_register(
        &self,
        allowed: Registers,
        placed: &mut Placement,
    ) -> Result<Reg, AssemblyError> {
        let register = register::first_choice(allowed & !placed.taken, self.word)
            .ok_or(AssemblyError::Registers)?;
        placed.taken |= register.bit();
        Ok(register)
    }

    fn memory_location(
        &mut self,
        expr: &Expr,
        placed: &mut Placement,
    ) -> Result<Location, AssemblyError> {
        let place = self.place(expr);
        let address = self.address(&place, None);
        if let Value::Address(Address { anchor: Anchor::Slot(slot), offset, .. }) = address {
            // This is the mention that gets the variable its slot.
            self.pseudo(Form::Keep, &[Memory::slot(slot).sized(0)]);
            return Ok(Location::Slot(slot, offset));
        }
        if let ExprKind::Global(id) = expr.kind {
            let relative = if self.word == 8 { "(%rip)" } else { "" };
            return Ok(Location::Memory(format!("{}{relative}", self.unit.global(id).symbol)));
        }
        let base = self.take_register(register::general(self.word), placed)?;
        placed.inputs.push((Value::Register(base), address, self.word_class()));
        Ok(Location::Memory(format!("(%{})", base.name(self.word))))
    }
}
