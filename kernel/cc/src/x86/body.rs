//! A function between lowering and emission: its code, and what it needs in its frame.

use asm::Label;
use program::debug::Role;
use program::types::TypeId;

use super::code::Instruction;
use super::register::{Reg, Registers};
use super::template::Template;
use crate::tree::Extent;

pub struct Body {
    /// The size of a pointer, which tells the two targets apart.
    pub word: u8,
    pub code: Vec<Instruction>,
    pub virtuals: Vec<Virtual>,
    /// The function's locals have the first slots, in order.
    pub slots: Vec<Slot>,
    /// In the order in which they open; the first is the function's own.
    pub scopes: Vec<Scope>,
    pub tables: Vec<Table>,
    pub templates: Vec<Template>,
    /// For each checked access, the offset that its memory operand has at the element's start.
    pub element_starts: Vec<i32>,
    /// What the stack must be aligned to at its calls; `None` for a leaf.
    pub call_alignment: Option<u32>,
    /// What gcc's own temporaries would ask of the frame.
    pub least_alignment: u32,
    /// Registers to save though the code does not touch them.
    pub also_saved: Registers,
    /// Whether code after the prologue moves the stack pointer.
    pub moves_stack: bool,
    /// How many bytes of arguments its `ret` removes.
    pub popped: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Virtual {
    General,
    Vector,
    /// A double word: this register and the next, which go into neighbours if they can.
    PairLow,
    PairHigh,
    /// Held for a whole scope, and chosen after the rest.
    Lasting,
    /// Stands in for a spilled register during one instruction.
    Reload {
        vector: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SlotId(pub u32);

#[derive(Clone, Debug)]
pub struct Slot {
    pub name: String,
    /// `None` for plain bytes.
    pub ty: Option<TypeId>,
    pub role: Role,
    pub size: u64,
    pub align: u32,
    pub area: Area,
    /// Whether it holds the variable's address, and not the variable.
    pub indirect: bool,
    pub scope: usize,
    pub declared: Option<Label>,
    pub has_initializer: bool,
    pub extent: Option<Extent>,
}

/// The groups in which gcc places slots, from the top of the frame down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area {
    /// An argument, at this offset from the frame pointer.
    Incoming(i32),
    RegisterSave,
    Canary,
    /// A scalar whose address is not taken.
    Scalar,
    /// A struct value between two operations.
    Temporary,
    /// Any other variable, with how `-fstack-protector-strong` ranks it.
    Object(Hazard),
    /// A parameter that the function stores itself; the number gives their order.
    Home(u32),
    Scratch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hazard {
    CharacterArray,
    HoldsArray,
    None,
}

pub struct Scope {
    pub start: Label,
    pub end: Label,
    /// The index after that of the last scope inside it.
    pub next_outside: usize,
}

pub struct Table {
    /// Where the targets are stored; `None` if they are not.
    pub label: Option<Label>,
    pub targets: Vec<Label>,
}

impl Slot {
    /// One that the source does not name.
    pub fn hidden(name: &str, ty: Option<TypeId>, size: u64, align: u32, area: Area) -> Slot {
        Slot {
            name: name.to_owned(),
            ty,
            role: Role::Temporary,
            size,
            align,
            area,
            indirect: false,
            scope: 0,
            declared: None,
            has_initializer: false,
            extent: None,
        }
    }
}

impl Body {
    pub fn new(word: u8) -> Body {
        Body {
            word,
            code: Vec::with_capacity(128),
            virtuals: Vec::with_capacity(64),
            slots: Vec::new(),
            scopes: Vec::new(),
            tables: Vec::new(),
            templates: Vec::new(),
            element_starts: Vec::new(),
            call_alignment: None,
            least_alignment: word.into(),
            also_saved: 0,
            moves_stack: false,
            popped: 0,
        }
    }

    pub fn add_virtual(&mut self, kind: Virtual) -> Reg {
        self.virtuals.push(kind);
        Reg::virtual_at(self.virtuals.len() - 1)
    }

    pub fn add_slot(&mut self, slot: Slot) -> SlotId {
        self.slots.push(slot);
        SlotId(self.slots.len() as u32 - 1)
    }

    pub fn slot(&self, id: SlotId) -> &Slot {
        &self.slots[id.0 as usize]
    }

    pub fn slot_mut(&mut self, id: SlotId) -> &mut Slot {
        &mut self.slots[id.0 as usize]
    }
}
