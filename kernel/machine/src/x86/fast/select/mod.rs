//! Choosing the step for an instruction, and filling in its operands.

mod floating;
mod integer;
mod x87;

use iced_x86::{Instruction, OpKind, Register as Named};
use program::object::Language;

use super::conditions::FlagsFrom;
use super::op::{Kind, Op};
use super::operands::{Shapes, Widths};
use crate::cpu::Register;
use crate::word::sign_extend;
use crate::x86::decode::Decoded;
use crate::x86::operands::locate;
use crate::{Machine, Reading};
pub use x87::Forecast;

/// Binds a type's name to each of the listed variants in turn, so that `body` is compiled for each.
/// Any other variant makes the enclosing function give up.
macro_rules! each {
    ($set:ident $value:expr, $name:ident in [$($variant:ident),*] => $body:expr) => {
        match $value {
            $($set::$variant => {
                type $name = $variant;
                $body
            })*
            #[allow(unreachable_patterns)]
            _ => return None,
        }
    };
}
pub(super) use each;

pub struct Selection<'a> {
    pub machine: &'a Machine,
    pub decoded: &'a Decoded,
    pub instruction: &'a Instruction,
    pub op: Op,
    pub flags: FlagsFrom,
    pub forecast: Forecast,
    /// Whether assembly seems to have a frame pointer in rbp.
    pub has_frame: bool,
}

impl Shapes {
    /// For instructions that have no handler of their own for every kind of address.
    pub fn plain(self) -> Shapes {
        use Shapes::*;
        if matches!(self, Global | Based | InFrame | InGlobal) { Anywhere } else { self }
    }

    /// For moves other than the very commonest.
    pub fn for_moves(self) -> Shapes {
        if self == Shapes::Global { Shapes::Anywhere } else { self }
    }

    /// For instructions that are too rare to have one for the frame either.
    pub fn rare(self) -> Shapes {
        if self == Shapes::Frame { Shapes::Anywhere } else { self.plain() }
    }
}

impl Selection<'_> {
    /// For an instruction that goes on to the next; None if only the careful path can run it.
    pub fn straight(&mut self) -> Option<Kind> {
        let is_floating = |named: Named| named.is_xmm() || named.is_st();
        let operands = [self.instruction.op0_register(), self.instruction.op1_register()];
        if operands.into_iter().any(is_floating) {
            return self.floating();
        }
        self.integer().or_else(|| self.floating())
    }

    pub fn width_of(&self, size: usize) -> Option<Widths> {
        Some(match (size, self.machine.word) {
            (1, _) => Widths::B1,
            (2, _) => Widths::B2,
            (4, 4) => Widths::W4,
            (4, _) => Widths::B4,
            (8, 8) => Widths::W8,
            _ => return None,
        })
    }

    fn size(&self, operand: u32) -> usize {
        match self.instruction.op_kind(operand) {
            OpKind::Register => self.instruction.op_register(operand).size(),
            _ => self.instruction.memory_size().size(),
        }
    }

    fn width(&self, operand: u32) -> Option<Widths> {
        self.width_of(self.size(operand))
    }

    /// Whether unset bytes are to be carried. Assembly leaves loading them to the careful path.
    fn copies(&self, source: Shapes) -> bool {
        self.decoded.notes.reading == Reading::Copy
            && (source == Shapes::Second || self.decoded.notes.language == Language::C)
    }

    fn destination(&mut self, operand: u32) -> Option<Shapes> {
        if self.instruction.op_kind(operand) != OpKind::Register {
            return self.memory();
        }
        let (register, is_vector) = self.register(operand)?;
        self.op.first = register;
        Some(if is_vector { Shapes::Vector } else { Shapes::First })
    }

    pub fn source(&mut self, operand: u32) -> Option<Shapes> {
        match self.instruction.op_kind(operand) {
            OpKind::Register => {
                let (register, is_vector) = self.register(operand)?;
                self.op.second = register;
                Some(if is_vector { Shapes::Vector } else { Shapes::Second })
            }
            OpKind::Memory => self.memory(),
            _ => {
                self.op.immediate = self.instruction.try_immediate(operand).ok()?;
                self.op.immediate_object = self.decoded.immediate_tag.id();
                Some(Shapes::Immediate)
            }
        }
    }

    /// The operand of an indirect jump or call.
    pub fn indirect_target(&mut self) -> Option<Shapes> {
        let shape = self.source(0).filter(|_| self.size(0) == self.machine.word)?;
        Some(if shape == Shapes::Global { shape } else { shape.rare() })
    }

    fn register(&self, operand: u32) -> Option<(Register, bool)> {
        match self.instruction.op_register(operand) {
            named if named.is_xmm() || named.is_st() => {
                Some((Register(named.number() as u8), true))
            }
            named if named.is_gpr() => {
                let (register, shift) = locate(named);
                (shift == 0).then_some((register, false))
            }
            _ => None,
        }
    }

    fn memory(&mut self) -> Option<Shapes> {
        let instruction = self.instruction;
        let address_register = |named: Named| match named {
            Named::None | Named::RIP => Some(Register::ZERO),
            _ => (named.is_gpr() && named.size() == self.machine.word).then(|| locate(named).0),
        };
        let op = &mut self.op;
        op.base = address_register(instruction.memory_base())?;
        op.index = address_register(instruction.memory_index())?;
        op.scale = instruction.memory_index_scale() as u8;
        op.displacement = instruction.memory_displacement64();
        op.displacement_object = self.decoded.displacement_tag.id();
        if matches!(instruction.segment_prefix(), Named::FS | Named::GS) {
            let is_fixed = (op.base, op.index) == (Register::ZERO, Register::ZERO);
            op.base = is_fixed.then_some(Register::THREAD_BLOCK)?;
            return Some(Shapes::Anywhere);
        }
        // Assembly may reach below the stack pointer, which only `Anywhere` looks for.
        let is_plain = op.index == Register::ZERO
            && (op.base == Register::ZERO || op.base == Register::RBP && self.has_frame);
        Some(if op.in_assembly && !is_plain { Shapes::Anywhere } else { self.shape() })
    }

    fn shape(&mut self) -> Shapes {
        let size = self.instruction.memory_size().size() as u64;
        let global =
            self.machine.objects.get(self.op.displacement_object).map(|it| it.range.clone());
        let in_library = self.decoded.notes.language == Language::Library;
        let op = &mut self.op;
        match (op.base, op.index, global) {
            (Register::ZERO, Register::ZERO, global) => {
                let is_inside = match global {
                    Some(range) => {
                        range.contains(&op.displacement) && op.displacement + size <= range.end
                    }
                    None => self.machine.image.site(op.displacement).is_some(),
                };
                if is_inside { Shapes::Global } else { Shapes::Anywhere }
            }
            (.., Some(_)) if op.in_assembly => Shapes::Anywhere,
            (Register::ZERO, _, Some(range)) | (_, Register::ZERO, Some(range))
                if range.end < 1 << 32 && size <= range.end - range.start =>
            {
                if op.index == Register::ZERO {
                    (op.base, op.index, op.scale) = (op.index, op.base, 1);
                }
                (op.global_start, op.link) =
                    (range.start as u32, (range.end - range.start - size) as u32);
                Shapes::InGlobal
            }
            (Register::ZERO, ..) | (.., Some(_)) => Shapes::Anywhere,
            (base, index, None) => {
                op.displacement = sign_extend(op.displacement, 4) as u64;
                match (base == Register::RBP && !in_library, index == Register::ZERO) {
                    (true, true) => {
                        op.needs_frame = true;
                        Shapes::Frame
                    }
                    (true, false) => Shapes::InFrame,
                    (false, true) => Shapes::Based,
                    (false, false) => Shapes::Anywhere,
                }
            }
        }
    }
}
