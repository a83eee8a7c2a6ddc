//! Turns a function's tree into instructions, in the order in which gcc evaluates things.
//!
//! Like gcc's gimplifier, it gives each intermediate result a register of its own, but leaves a
//! plain local variable in its slot until the operation that needs it.

mod assembly;
mod assign;
mod bit_field;
mod builtin;
mod bytes;
mod call;
mod condition;
mod convert;
mod expression;
mod float;
mod initializer;
mod inline;
mod integer;
mod locals;
mod pair;
mod parameters;
mod place;
mod reciprocal;
mod result;
mod statement;
mod switch;
mod value;
mod variable_length;
mod x87;

use asm::Label;
use iced_x86::Mnemonic;
use program::types::{Signature, Types};
use rustc_hash::FxHashMap;

use super::abi::{self, Plan};
use super::body::{Body, SlotId, Virtual};
use super::code::{Condition, Form, Instruction, Note, Operand};
use super::register::{BX, Reg, Registers};
use crate::backend::Output;
use crate::tree::{Function, GlobalId, LabelId, LocalId, Unit};

/// What lowering needs to know of the rest of the unit.
pub struct Context {
    pub canary: bool,
    /// What each function already compiled expects the stack to be aligned to.
    pub alignments: FxHashMap<GlobalId, u32>,
    /// Whether the unit leaves alone the functions that gcc has its own ways with.
    library_is_standard: bool,
}

impl Context {
    pub fn new(unit: &Unit, canary: bool) -> Context {
        let mut defined = unit.globals.iter().filter(|global| global.is_programs_own);
        let library_is_standard =
            !defined.any(|it| crate::library::BUILT_IN.contains(&&*it.symbol));
        Context { canary, alignments: FxHashMap::default(), library_is_standard }
    }
}

struct Lowering<'a, 'unit> {
    output: &'a mut Output<'unit>,
    context: &'a Context,
    unit: &'unit Unit,
    types: &'unit Types,
    function: &'unit Function,
    signature: &'unit Signature,
    /// How this function is called.
    plan: Plan,
    word: u8,
    body: Body,

    position: u32,
    /// Where the statement starts, until its first instruction is made.
    statement_start: Option<u32>,
    scope: usize,
    exit: Label,
    jumps: statement::Jumps,
    scratch: locals::Scratch,
    /// The registers that the open blocks hold until they end.
    lasting: Vec<Reg>,
    /// The variables in scope that are declared with a register's name.
    named_registers: Vec<(LocalId, Reg)>,
    /// How many values wait on the x87 stack for an operation further out.
    x87_waiting: u32,

    return_pointer: Option<SlotId>,
    register_save_area: Option<SlotId>,
    canary: Option<SlotId>,
    /// Whether it calls a function that returns a struct through a pointer.
    lends_result_room: bool,
}

pub fn lower<'unit>(
    output: &mut Output<'unit>,
    function: &'unit Function,
    context: &Context,
) -> Body {
    let first = attempt(output, function, context, false);
    // Only its code shows that such a function needs a canary.
    if first.canary.is_none() && first.needs_canary() {
        attempt(output, function, context, true).body
    } else {
        first.body
    }
}

fn attempt<'a, 'unit>(
    output: &'a mut Output<'unit>,
    function: &'unit Function,
    context: &'a Context,
    lends_result_room: bool,
) -> Lowering<'a, 'unit> {
    let unit = output.unit;
    let types = &unit.types;
    let signature = unit.signature(function);
    let parameters = function.locals[..function.parameter_count].iter();
    let passed = parameters.map(|local| unit.passed_type(function, local.ty));
    let word = unit.target.word() as u8;
    let mut lowering = Lowering {
        exit: output.builder.label(),
        output,
        context,
        unit,
        types,
        function,
        signature,
        plan: abi::plan(types, signature, passed),
        word,
        body: Body::new(word),
        position: function.body.open.start,
        statement_start: None,
        scope: 0,
        jumps: statement::Jumps::default(),
        scratch: locals::Scratch::default(),
        lasting: Vec::new(),
        named_registers: Vec::new(),
        x87_waiting: 0,
        return_pointer: None,
        register_save_area: None,
        canary: None,
        lends_result_room,
    };
    if function.waits_for_cleanup {
        lowering.pretend_to_use(BX.bit());
    }
    lowering.declare_locals();
    lowering.receive_parameters();
    lowering.block(&function.body, None);
    lowering.leave_function();
    lowering
}

impl Lowering<'_, '_> {
    fn op(&mut self, form: Form, mnemonic: Mnemonic, operands: &[Operand]) -> &mut Instruction {
        let mut instruction = Instruction::new(form, mnemonic, operands);
        instruction.position = self.position;
        if instruction.makes_code()
            && let Some(start) = self.statement_start.take()
        {
            (instruction.position, instruction.starts_statement) = (start, true);
        }
        let index = self.body.code.len();
        self.body.code.push(instruction);
        &mut self.body.code[index]
    }

    /// For the forms that choose their own instruction, or have none.
    fn pseudo(&mut self, form: Form, operands: &[Operand]) -> &mut Instruction {
        self.op(form, Mnemonic::INVALID, operands)
    }

    fn mov(&mut self, to: Operand, from: Operand) -> &mut Instruction {
        self.pseudo(Form::Move, &[to, from])
    }

    fn modify(&mut self, mnemonic: Mnemonic, operands: &[Operand]) -> &mut Instruction {
        self.op(Form::Modify, mnemonic, operands)
    }

    fn read(&mut self, mnemonic: Mnemonic, operands: &[Operand]) -> &mut Instruction {
        self.op(Form::Read, mnemonic, operands)
    }

    /// An instruction that makes a new integer from one operand.
    fn define(&mut self, mnemonic: Mnemonic, size: u8, from: Operand) -> Reg {
        let result = self.general();
        self.op(Form::Define, mnemonic, &[result.sized(size), from]);
        result
    }

    fn combine(&mut self, mnemonic: Mnemonic, size: u8, left: Reg, right: Operand) -> Reg {
        let result = self.general();
        self.op(Form::Combine, mnemonic, &[result.sized(size), left.sized(size), right]);
        result
    }

    /// A new integer register that holds the operand.
    fn copy_of(&mut self, size: u8, from: Operand) -> Reg {
        let result = self.general();
        self.mov(result.sized(size), from);
        result
    }

    fn last(&mut self) -> &mut Instruction {
        let index = self.body.code.len() - 1;
        &mut self.body.code[index]
    }

    fn note(&mut self, note: Note, operand: Operand) {
        self.pseudo(Form::Note(note), &[operand]);
    }

    fn general(&mut self) -> Reg {
        self.body.add_virtual(Virtual::General)
    }

    /// The low and high halves of a new double word.
    fn pair(&mut self) -> (Reg, Reg) {
        self.body.least_alignment = self.body.least_alignment.max(8);
        (self.body.add_virtual(Virtual::PairLow), self.body.add_virtual(Virtual::PairHigh))
    }

    /// gcc fills some temporaries piece by piece, and so takes them to be in use from the start of
    /// the function. That decides which registers the function saves, and thereby its frame.
    fn reserve_since_entry(&mut self, words: u64) {
        let registers = match words {
            1 => vec![self.body.add_virtual(Virtual::Lasting)],
            _ => <[Reg; 2]>::from(self.pair()).to_vec(),
        };
        for register in registers {
            self.pseudo(Form::Keep, &[register.sized(self.word)]);
        }
    }

    /// Makes the function save these registers, where gcc's code would use them and ours does not.
    fn pretend_to_use(&mut self, registers: Registers) {
        self.body.also_saved |= registers;
    }

    fn label(&mut self) -> Label {
        self.output.builder.label()
    }

    fn source_label(&mut self, label: LabelId) -> Label {
        self.output.label(self.function.global, label)
    }

    fn bind(&mut self, label: Label) {
        self.pseudo(Form::Label(label), &[]);
    }

    fn jump(&mut self, label: Label) -> &mut Instruction {
        self.pseudo(Form::Jump(label), &[])
    }

    fn jump_if(&mut self, condition: Condition, label: Label) {
        self.pseudo(Form::Branch(condition, label), &[]);
    }
}
