//! The few instructions that libc's stubs are made of, for each target.

use asm::{Builder, Mnemonic, Register, Value};
use program::cs107::{self, Condition, Domain, Instruction, Opcode, Operand, Operator};
use program::{Mark, Target};

/// Room for three arguments on the stack, where they go on the stack.
const ARGUMENT_ROOM: i32 = 16;

#[derive(Clone, Copy)]
pub(super) enum Part {
    /// Marks the next instruction.
    Host(u32),
    Idle,
    Enter,
    /// Makes the stack fit for a call.
    AlignStack,
    /// Calls whatever this host step leaves in the scratch register, until that is null.
    CallBack(u32),
    CallMain,
    CallScratch,
    JumpToScratch,
    DropTwoWords,
    Leave,
    Return,
    ReturnDroppingWord,
}

pub(super) fn emit(builder: &mut Builder, parts: &[Part]) {
    if builder.target() != Target::Cs107 {
        return parts.iter().for_each(|&part| x86(builder, part));
    }
    let mut writer = asm::cs107::Writer::default();
    for &part in parts {
        teaching_machine(builder, &mut writer, part);
    }
    writer.finish(builder);
}

fn x86(builder: &mut Builder, part: Part) {
    let target = builder.target();
    let (stack, frame, scratch) = match target {
        Target::X86_64 => (Register::RSP, Register::RBP, Register::R11),
        _ => (Register::ESP, Register::EBP, Register::ECX),
    };
    match part {
        Part::Host(number) => builder.mark(Mark::Host(number)),
        Part::Idle => builder.op0(Mnemonic::Nop),
        Part::Enter => {
            builder.op1(Mnemonic::Push, frame);
            builder.op2(Mnemonic::Mov, frame, stack);
        }
        Part::AlignStack => {
            builder.op2(Mnemonic::And, stack, -16);
            if target == Target::I386 {
                builder.op2(Mnemonic::Sub, stack, ARGUMENT_ROOM);
            }
        }
        Part::CallBack(step) => {
            let (again, done) = (builder.here(), builder.label());
            builder.mark(Mark::Host(step));
            builder.op2(Mnemonic::Test, scratch, scratch);
            builder.op1(Mnemonic::Je, done);
            builder.op1(Mnemonic::Call, scratch);
            builder.op1(Mnemonic::Jmp, again);
            builder.bind(done);
        }
        Part::CallMain => {
            let main = builder.symbol("main");
            builder.op1(Mnemonic::Call, main);
        }
        Part::CallScratch => builder.op1(Mnemonic::Call, scratch),
        Part::JumpToScratch => builder.op1(Mnemonic::Jmp, scratch),
        Part::DropTwoWords => builder.op2(Mnemonic::Add, stack, 2 * target.word() as i64),
        Part::Leave => builder.op0(Mnemonic::Leave),
        Part::Return => builder.op0(Mnemonic::Ret),
        Part::ReturnDroppingWord => builder.op1(Mnemonic::Ret, 4),
    }
}

fn teaching_machine(builder: &mut Builder, writer: &mut asm::cs107::Writer, part: Part) {
    let scratch = Operand::from(cs107::Register::new(crate::call::CS107_SCRATCH));
    let to = |opcode, place: Operand<Value>| Instruction::new(opcode, 0, 0, place);
    let move_stack = |operator, bytes: i32| {
        let stack = cs107::Register::SP;
        Instruction::new(Opcode::Compute(operator, Domain::Plain), stack, stack, bytes)
    };
    let instruction = match part {
        Part::Host(number) => return builder.mark(Mark::Host(number)),
        Part::Enter => return,
        Part::Idle => to(Opcode::Jump, Operand::Relative(4)),
        Part::AlignStack => move_stack(Operator::Subtract, ARGUMENT_ROOM),
        Part::CallBack(step) => {
            let if_null = Opcode::Branch(Condition::Equal, Domain::Plain);
            builder.mark(Mark::Host(step));
            writer.emit(builder, Instruction::new(if_null, scratch, 0, Operand::Relative(12)));
            writer.emit(builder, to(Opcode::Call, scratch));
            to(Opcode::Jump, Operand::Relative(-8))
        }
        Part::CallMain => to(Opcode::Call, Operand::Address(builder.symbol("main").into())),
        Part::CallScratch => to(Opcode::Call, scratch),
        Part::JumpToScratch => to(Opcode::Jump, scratch),
        Part::DropTwoWords => move_stack(Operator::Add, 8),
        Part::Leave => move_stack(Operator::Add, ARGUMENT_ROOM),
        Part::Return | Part::ReturnDroppingWord => Instruction::new(Opcode::Return, 0, 0, 0),
    };
    writer.emit(builder, instruction);
}
