//! What an instruction does to the stack and to control, in the same terms on every target.

use iced_x86::{
    Decoder, DecoderOptions, FlowControl, InstructionInfoFactory, Mnemonic, OpAccess, OpKind,
};
use machine::{Machine, Register};
use program::Target;
use program::cs107::{self, Opcode, Operand, Operator};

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
    /// A store relative to the stack pointer.
    StoreOnTop,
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
    match machine.target() {
        Target::Cs107 => decode_cs107(machine, address),
        Target::X86_64 | Target::I386 => decode_x86(machine, address),
    }
}

fn general(register: iced_x86::Register) -> Option<Register> {
    register.is_gpr().then(|| Register(register.full_register().number() as u8))
}

fn decode_x86(machine: &Machine, address: u64) -> Option<Decoded> {
    let mut bytes = [0; 15];
    let length = (1..=15).rev().find(|&length| machine.peek(address, &mut bytes[..length]))?;
    let bitness = 8 * machine.target().word() as u32;
    let instruction =
        Decoder::with_ip(bitness, &bytes[..length], address, DecoderOptions::NONE).decode();
    if instruction.is_invalid() {
        return None;
    }
    let [first, second] = [0, 1].map(|operand| general(instruction.op_register(operand)));
    let constant = instruction.try_immediate(1).ok().map(|bits| i64::from(bits as i32));
    let target = Some(instruction.near_branch_target()).filter(|&target| target != 0);
    let (stack, frame) = (Some(Register::RSP), Some(Register::RBP));
    let base = general(instruction.memory_base());

    let action = match (instruction.mnemonic(), constant) {
        (Mnemonic::Call, _) => Action::Call(target),
        (Mnemonic::Ret, _) => Action::Return(instruction.try_immediate(0).unwrap_or(0)),
        (Mnemonic::Push, _) => Action::Push(first),
        (Mnemonic::Pop, _) => Action::Pop(first),
        (Mnemonic::Add, Some(bytes)) if first == stack => Action::MoveStack(bytes),
        (Mnemonic::Sub, Some(bytes)) if first == stack => Action::MoveStack(-bytes),
        (Mnemonic::And, _) if first == stack => Action::AlignStack,
        (Mnemonic::Mov, _) if (first, second) == (frame, stack) => Action::SetFramePointer,
        (Mnemonic::Mov, _) if (first, second) == (stack, frame) => Action::DropFrame,
        (Mnemonic::Leave, _) => Action::DropFrame,
        (Mnemonic::Jmp, _) => Action::Jump(target),
        (Mnemonic::Cmp | Mnemonic::Test, _) => Action::Compare,
        (Mnemonic::Syscall | Mnemonic::Int, _) => Action::SystemCall,
        (Mnemonic::Nop | Mnemonic::Endbr32 | Mnemonic::Endbr64, _) => Action::Nothing,
        _ if instruction.flow_control() == FlowControl::ConditionalBranch => Action::Branch,
        _ if instruction.op0_kind() == OpKind::Memory && base == stack => Action::StoreOnTop,
        _ => Action::Other,
    };
    let mut factory = InstructionInfoFactory::new();
    let info = factory.info(&instruction);
    let is_set = matches!(info.op0_access(), OpAccess::Write | OpAccess::ReadWrite);
    let read = info.used_registers().iter().filter(|used| used.access() != OpAccess::Write);
    Some(Decoded {
        address,
        next: instruction.next_ip(),
        action,
        destination: first.filter(|_| is_set).map(|it| (it, instruction.op0_register().size())),
        reads: read.filter_map(|used| general(used.register())).collect(),
    })
}

fn decode_cs107(machine: &Machine, address: u64) -> Option<Decoded> {
    let fetch = |at: u32| machine.peek_integer(at.into(), 4).map(|word| word as u32);
    let instruction = cs107::decode(address as u32, fetch)?;
    let target = match instruction.c {
        Operand::Address(relocated) => Some(relocated.value.into()),
        Operand::Relative(bytes) => Some(address.wrapping_add_signed(bytes.into())),
        _ => None,
    };
    let from_stack = instruction.b.register() == Some(cs107::Register::SP);
    let moves_stack = from_stack && instruction.destination() == Some(cs107::Register::SP);
    let action = match (instruction.opcode, instruction.c) {
        (Opcode::Call, _) => Action::Call(target),
        (Opcode::Return | Opcode::ReturnFromCell, _) => Action::Return(0),
        (Opcode::Jump, _) => Action::Jump(target),
        (Opcode::Branch(..), _) => Action::Branch,
        (Opcode::Compute(Operator::Add, _), Operand::Integer(bytes)) if moves_stack => {
            Action::MoveStack(bytes.into())
        }
        (Opcode::Compute(Operator::Subtract, _), Operand::Integer(bytes)) if moves_stack => {
            Action::MoveStack(-i64::from(bytes))
        }
        (Opcode::Store(_), _) if from_stack => Action::StoreOnTop,
        _ => Action::Other,
    };
    Some(Decoded {
        address,
        next: address + u64::from(cs107::INSTRUCTION_SIZE),
        action,
        destination: instruction.destination().map(|register| (Register(register.number()), 4)),
        reads: Vec::new(),
    })
}
