//! How a function ends: its result, and the test of its canary.

use iced_x86::Mnemonic;

use super::Lowering;
use super::parameters::in_registers;
use super::place::Place;
use super::value::{Class, Value};
use crate::tree::{Expr, Statement, StatementKind};
use crate::x86::abi::Returning;
use crate::x86::code::{Anchor, Check, Condition, Form, Memory, Operand};
use crate::x86::register::{AX, BX, Reg, Registers};

fn ends_with_loop(statement: &Statement) -> bool {
    match &statement.kind {
        StatementKind::Block(block) => block.statements.last().is_some_and(ends_with_loop),
        kind => matches!(kind, StatementKind::Loop { .. } | StatementKind::DoWhile { .. }),
    }
}

impl Lowering<'_, '_> {
    fn result_registers(&self) -> Registers {
        match &self.plan.result {
            Returning::Registers(pieces) => pieces.iter().fold(0, |all, it| all | it.0.bit()),
            Returning::Memory(_) | Returning::X87 => 0,
        }
    }

    pub(super) fn return_statement(&mut self, value: Option<&Expr>) {
        let start = self.position;
        let mut filled = 0;
        if let Some(value) = value {
            self.give_result(value);
            filled = self.result_registers();
        }
        self.position = start;
        self.jump(self.exit).reads = filled;
    }

    fn give_result(&mut self, expr: &Expr) {
        let (class, size) = (self.class(expr.ty), self.types.size(expr.ty));
        match (self.plan.result.clone(), self.return_pointer) {
            (_, Some(pointer)) => {
                self.record_into(&Place::through(Value::Stored(Memory::slot(pointer))), expr);
            }
            (Returning::Registers(pieces), _)
                if class == Class::Other && !self.types.is_void(expr.ty) =>
            {
                let place = if size.is_power_of_two() {
                    self.place(expr)
                } else {
                    let copy = Place::slot(self.record_slot(expr.ty));
                    self.record_into(&copy, expr);
                    copy
                };
                self.note_record_in_registers(&pieces, size);
                for (register, value, class) in self.load_record(&place, expr.ty, &pieces) {
                    self.set(Value::Register(register), value, class);
                    self.last().check = Check::Copy;
                }
            }
            (Returning::Registers(pieces), _) => {
                let value = self.value(expr);
                self.set(in_registers(&pieces), value, class);
            }
            _ if class == Class::Other => {
                let place = self.place(expr);
                self.load(&place, Class::X87(10), Check::Copy);
            }
            _ => {
                let value = self.value(expr);
                self.push_x87(value, class.size());
            }
        }
    }

    /// gcc takes rbx to put together a 16-byte struct that travels partly in a vector register.
    fn note_record_in_registers(&mut self, pieces: &[(Reg, u8)], size: u64) {
        if size == 16 && pieces.iter().any(|piece| piece.0.is_vector()) {
            self.pretend_to_use(BX.bit());
        }
    }

    /// What follows the last statement.
    pub(super) fn leave_function(&mut self) {
        let (word, result) = (self.word, self.signature.result);
        self.position = self.function.body.close.start;
        let is_main = &*self.unit.global(self.function.global).symbol == "main";
        let mut filled = self.result_registers();
        if self.types.is_void(result)
            && self.function.body.statements.last().is_some_and(ends_with_loop)
        {
            // gcc gives the edge out of the loop an instruction of its own.
            self.read(Mnemonic::Nop, &[]);
        }
        if is_main && self.class(result) == Class::INT {
            self.mov(AX.sized(4), Operand::Immediate(0));
        } else {
            let check =
                if is_main || self.types.is_void(result) { Check::None } else { Check::NoResult };
            let nop = self.read(Mnemonic::Nop, &[]);
            (nop.writes, nop.check) = (filled, check);
        }
        self.bind(self.exit);
        // Every way out stops at the closing brace.
        self.statement_start = Some(self.position);
        if let Some(pointer) = self.return_pointer {
            self.mov(AX.sized(word), Memory::slot(pointer).sized(word));
            filled = AX.bit();
        }
        if let Some(canary) = self.canary {
            let (kept, intact) =
                (self.copy_of(word, Memory::slot(canary).sized(word)), self.label());
            self.modify(
                Mnemonic::Sub,
                &[kept.sized(word), Memory::anchored(Anchor::Guard).sized(word)],
            );
            self.jump_if(Condition::Equal, intact);
            let fail = self.output.builder.symbol("__stack_chk_fail");
            self.read(Mnemonic::Call, &[Operand::Address(fail, 0)]);
            self.require_alignment(16);
            self.bind(intact);
        }
        let epilogue_starts = self.statement_start.is_some();
        let end = self.pseudo(Form::Keep, &[]);
        (end.reads, end.starts_statement) = (filled, epilogue_starts);
    }
}
