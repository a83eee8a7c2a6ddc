//! Where each register is in use. Instruction `n` reads at point `2n` and writes at `2n + 1`.
//!
//! Virtual registers hold only the temporaries of one expression, or last for a whole scope, so
//! none is carried round a loop that begins inside its life, and one backward pass is exact.

use asm::Label;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::body::Body;
use super::code::{Form, Instruction, Operand, Use};
use super::register::{AX, Reg, Registers, XMM0};

pub struct Lifetimes {
    /// The real registers in use at each point.
    pub taken: Vec<Registers>,
    /// For each virtual register.
    pub lives: Vec<Life>,
    /// The virtual registers that occur, the one last mentioned first.
    pub order: Vec<usize>,
}

#[derive(Default)]
pub struct Life {
    /// First and last points, the latest range first.
    pub ranges: SmallVec<[(u32, u32); 2]>,
    pub mentions: u32,
    /// Whether arithmetic makes it, whether a store uses it, and whether it comes from eax.
    pub computed: bool,
    pub stored: bool,
    pub received: bool,
    pub used_as_byte: bool,
    /// Whether anything but a move mentions it, and whether a move joins it to xmm0.
    pub operated_on: bool,
    pub meets_xmm0: bool,
    met: bool,
    /// The last point of the range that the scan is in.
    live_until: Option<u32>,
}

struct Scan {
    found: Lifetimes,
    real: Registers,
    labels: FxHashMap<Label, u32>,
    nearest_label: u32,
    /// The registers, each with its range, that are set on one path and read where paths join.
    joined: Vec<(usize, u32, u32)>,
}

pub fn lifetimes(body: &Body) -> Lifetimes {
    let found = Lifetimes {
        taken: vec![0; 2 * body.code.len()],
        lives: body.virtuals.iter().map(|_| Life::default()).collect(),
        order: Vec::with_capacity(body.virtuals.len()),
    };
    let labels = FxHashMap::default();
    let mut scan = Scan { found, real: 0, labels, nearest_label: u32::MAX, joined: Vec::new() };
    for (index, instruction) in body.code.iter().enumerate().rev() {
        scan.follow_control(instruction, 2 * index as u32);
        scan.instruction(instruction, 2 * index as u32);
    }
    for life in &mut scan.found.lives {
        if let Some(last) = life.live_until {
            life.ranges.push((0, last));
        }
    }
    scan.found
}

impl Scan {
    fn follow_control(&mut self, instruction: &Instruction, point: u32) {
        match instruction.form {
            Form::Label(label) => {
                self.labels.insert(label, point);
                self.nearest_label = point;
            }
            Form::Jump(label) | Form::Branch(_, label) => {
                let target = self.labels.get(&label).copied().unwrap_or(0);
                let skipped = self.joined.iter().rev().take_while(|&&(_, first, _)| first < target);
                for &(register, ..) in skipped.filter(|&&(.., last)| last >= target) {
                    self.found.lives[register].live_until.get_or_insert(point + 1);
                }
                if matches!(instruction.form, Form::Jump(_)) {
                    self.real = 0;
                }
            }
            _ => {}
        }
    }

    fn instruction(&mut self, instruction: &Instruction, point: u32) {
        let (mut reads, mut writes) = (instruction.reads, instruction.writes);
        let mut still_needed = 0;
        let first_use = instruction.use_of(0);
        if let (Operand::Register(register, size), Use::Write) =
            (instruction.operands[0], first_use)
        {
            writes |= self.write(instruction, register, size, point + 1);
        }
        // gcc meets the destination first, and the sources from last to first.
        let order = if first_use == Use::Read { [2, 1, 0] } else { [0, 2, 1] };
        for position in order {
            match instruction.operands[position] {
                Operand::Register(..) if position == 0 && first_use == Use::Write => {}
                Operand::Register(register, size) if position == 0 => {
                    let last = point + u32::from(first_use == Use::Both);
                    reads |= self.read(instruction, register, size, last);
                }
                Operand::Register(register, size) => {
                    // The result takes the left operand's value before the right one is read.
                    let read_late = position == 2 && !instruction.is_commutative();
                    let real = self.read(instruction, register, size, point + u32::from(read_late));
                    reads |= real;
                    still_needed |= if read_late { real } else { 0 };
                }
                Operand::Memory(memory, _) => {
                    for register in memory.base.into_iter().chain(memory.index) {
                        reads |= self.read(instruction, register, 0, point);
                    }
                }
                _ => {}
            }
        }
        self.found.taken[point as usize + 1] = self.real | writes | still_needed;
        self.real = self.real & !writes | reads;
        self.found.taken[point as usize] = self.real;
    }

    /// This and `read` return the register as a set if it is real.
    fn write(
        &mut self,
        instruction: &Instruction,
        register: Reg,
        size: u8,
        point: u32,
    ) -> Registers {
        let Some(index) = register.virtual_index() else { return register.bit() };
        let last = self.found.lives[index].live_until.take().unwrap_or(point);
        if last >= self.nearest_label {
            self.joined.push((index, point, last));
        }
        let life = self.mention(instruction, index, size);
        life.ranges.push((point, last));
        life.computed |= instruction.form == Form::Combine;
        life.received |=
            instruction.form == Form::Move && instruction.operands[1].register() == Some(AX);
        0
    }

    fn read(&mut self, instruction: &Instruction, register: Reg, size: u8, last: u32) -> Registers {
        let Some(index) = register.virtual_index() else { return register.bit() };
        self.mention(instruction, index, size).live_until.get_or_insert(last);
        0
    }

    fn mention(&mut self, instruction: &Instruction, index: usize, size: u8) -> &mut Life {
        let life = &mut self.found.lives[index];
        if !std::mem::replace(&mut life.met, true) {
            self.found.order.push(index);
        }
        life.mentions += u32::from(instruction.makes_code());
        life.stored |= instruction.form == Form::Move && instruction.operands[0].is_memory();
        life.used_as_byte |= size == 1;
        life.operated_on |= instruction.form != Form::Move;
        life.meets_xmm0 |= instruction.operands[..2].iter().any(|it| it.register() == Some(XMM0));
        life
    }
}
