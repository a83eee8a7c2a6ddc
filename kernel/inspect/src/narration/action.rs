//! What an instruction does to the stack and to control, in the same terms on every target.

use iced_x86::{FlowControl, InstructionInfoFactory, Mnemonic, OpAccess};
use machine::{Machine, Register};
use program::cs107::{self, Opcode, Operand, Relocated};

use crate::moment::instruction::Instruction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// With its target, when that is in the instruction.
    Call(Option<u64>),
    /// With the bytes of arguments that it removes.
    Return(u64),
    Push(Option<Register>),
    Pop(Option<Register>),
    /// Adds to the stack pointer.
    MoveStack(i64),
    AlignStack,
    SetFramePointer,
    /// `leave`, or the stack pointer set from the frame pointer.
    DropFrame,
    Jump(Option<u64>),
    Branch,
    Compare,
    SystemCall,
    Nothing,
    Other,
}

#[derive(Clone, Debug)]
pub struct Decoded {
    pub address: u64,
    pub next: u64,
    pub action: Action,
    /// The general register that it sets, and how many bytes of it.
    pub destination: Option<(Register, usize)>,
    pub reads: Vec<Register>,
}

impl Decoded {
    pub fn goes_straight_on(&self) -> bool {
        use Action::*;
        !matches!(self.action, Call(_) | Return(_) | Jump(_) | Branch | SystemCall)
    }

    pub fn sets(&self, register: Register) -> bool {
        self.destination.is_some_and(|(set, _)| set == register)
    }
}

/// The instructions from `address` on, in the order in which they lie.
pub fn instructions(machine: &Machine, address: u64) -> impl Iterator<Item = Decoded> {
    std::iter::successors(decode(machine, address), |last| decode(machine, last.next))
}

pub fn decode(machine: &Machine, address: u64) -> Option<Decoded> {
    let shared = Instruction::at(machine, address)?;
    let (action, destination, reads) = match &shared {
        Instruction::X86(instruction) => of_x86(instruction),
        Instruction::Cs107(instruction) => of_cs107(instruction, address),
    };
    let action = shared.stack_adjustment().map_or(action, Action::MoveStack);
    Some(Decoded { address, next: address + shared.length(), action, destination, reads })
}

/// The action, the destination, and the registers read.
type Parts = (Action, Option<(Register, usize)>, Vec<Register>);

fn general(register: iced_x86::Register) -> Option<Register> {
    register.is_gpr().then(|| Register(register.full_register().number() as u8))
}

fn of_x86(instruction: &iced_x86::Instruction) -> Parts {
    let [first, second] = [0, 1].map(|operand| general(instruction.op_register(operand)));
    let target = Some(instruction.near_branch_target()).filter(|&target| target != 0);
    let (stack, frame) = (Some(Register::RSP), Some(Register::RBP));

    let action = match instruction.mnemonic() {
        Mnemonic::Call => Action::Call(target),
        Mnemonic::Ret => Action::Return(instruction.try_immediate(0).unwrap_or(0)),
        Mnemonic::Push => Action::Push(first),
        Mnemonic::Pop => Action::Pop(first),
        Mnemonic::And if first == stack => Action::AlignStack,
        Mnemonic::Mov if (first, second) == (frame, stack) => Action::SetFramePointer,
        Mnemonic::Mov if (first, second) == (stack, frame) => Action::DropFrame,
        Mnemonic::Leave => Action::DropFrame,
        Mnemonic::Jmp => Action::Jump(target),
        Mnemonic::Cmp | Mnemonic::Test => Action::Compare,
        Mnemonic::Syscall | Mnemonic::Int => Action::SystemCall,
        Mnemonic::Nop | Mnemonic::Endbr32 | Mnemonic::Endbr64 => Action::Nothing,
        _ if instruction.flow_control() == FlowControl::ConditionalBranch => Action::Branch,
        _ => Action::Other,
    };
    let mut factory = InstructionInfoFactory::new();
    let info = factory.info(instruction);
    let is_set = matches!(info.op0_access(), OpAccess::Write | OpAccess::ReadWrite);
    let read = info.used_registers().iter().filter(|used| used.access() != OpAccess::Write);
    let destination = first.filter(|_| is_set).map(|it| (it, instruction.op0_register().size()));
    (action, destination, read.filter_map(|used| general(used.register())).collect())
}

fn of_cs107(instruction: &cs107::Instruction<Relocated>, address: u64) -> Parts {
    let target = match instruction.c {
        Operand::Address(relocated) => Some(relocated.value.into()),
        Operand::Relative(bytes) => Some(address.wrapping_add_signed(bytes.into())),
        _ => None,
    };
    let action = match instruction.opcode {
        Opcode::Call => Action::Call(target),
        Opcode::Return | Opcode::ReturnFromCell => Action::Return(0),
        Opcode::Jump => Action::Jump(target),
        Opcode::Branch(..) => Action::Branch,
        _ => Action::Other,
    };
    (action, instruction.destination().map(|register| (Register(register.number()), 4)), Vec::new())
}
