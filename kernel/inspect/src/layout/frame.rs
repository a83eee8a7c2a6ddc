//! A C function's frame, from the compiler's debug information.

use program::debug::{Function, Place, Role, Variable};
use program::types::Types;
use program::{Object, Target};

#[derive(Clone, Debug)]
pub struct FrameLayout {
    pub name: String,
    /// `int add(int, int)`
    pub declaration: String,
    pub target: Target,
    /// From high addresses to low. Variables of blocks that never meet may overlap.
    pub slots: Vec<FrameSlot>,
    /// Variables that the code never mentions, and that so have no slot.
    pub unused: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct FrameSlot {
    /// From the frame pointer, or on CS107 from the saved PC.
    pub offset: i64,
    pub size: u64,
    pub used_as: SlotUse,
    pub name: String,
    pub type_name: String,
    pub remark: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotUse {
    Parameter,
    Local,
    ReturnAddress,
    SavedRegister,
    Canary,
    /// Something of the compiler's own.
    Hidden,
    Padding,
}

impl FrameLayout {
    /// The slots that the source names.
    pub fn variables(&self) -> impl Iterator<Item = &FrameSlot> {
        self.slots.iter().filter(|slot| matches!(slot.used_as, SlotUse::Parameter | SlotUse::Local))
    }
}

pub fn frame_layouts(object: &Object) -> impl Iterator<Item = FrameLayout> {
    let units = object.debug.iter();
    units.flat_map(|unit| unit.functions.iter().map(|function| layout(function, &unit.types)))
}

fn layout(function: &Function, types: &Types) -> FrameLayout {
    let target = types.target();
    let word = target.word();
    let mut used: Vec<FrameSlot> = function.variables.iter().map(|v| slot_of(v, types)).collect();
    used.extend(match target {
        Target::Cs107 => vec![plain(0, word, SlotUse::ReturnAddress, "saved PC")],
        Target::X86_64 | Target::I386 => {
            let saved = if target == Target::I386 { "saved ebp" } else { "saved rbp" };
            vec![
                plain(word as i64, word, SlotUse::ReturnAddress, "return address"),
                plain(0, word, SlotUse::SavedRegister, saved),
            ]
        }
    });
    used.sort_by_key(|slot| std::cmp::Reverse(slot.offset + slot.size as i64));

    let mut slots = Vec::new();
    let mut floor = used[0].offset + used[0].size as i64;
    let padding = |low: i64, high: i64| {
        (low < high).then(|| plain(low, high.abs_diff(low), SlotUse::Padding, "unused"))
    };
    for mut slot in used {
        let top = slot.offset + slot.size as i64;
        slots.extend(padding(top, floor));
        if top > floor {
            slot.remark = "shares its bytes with the one before".to_owned();
        }
        floor = floor.min(slot.offset);
        slots.push(slot);
    }
    slots.extend(padding(-i64::from(function.frame_size), floor));
    FrameLayout {
        name: function.name.clone(),
        declaration: types.declaration(function.ty, &function.name),
        target,
        slots,
        unused: function.unused.clone(),
    }
}

fn plain(offset: i64, size: u64, used_as: SlotUse, name: &str) -> FrameSlot {
    let (type_name, remark) = Default::default();
    FrameSlot { offset, size, used_as, name: name.to_owned(), type_name, remark }
}

fn slot_of(variable: &Variable, types: &Types) -> FrameSlot {
    let Variable { name, ty, role, .. } = variable;
    let (offset, size, remark) = match variable.place {
        Place::Frame(offset) => (offset, types.size(*ty), ""),
        Place::Indirect(offset) => (offset, types.target().word(), "its address; it lies lower"),
    };
    let unnamed = |used_as, name: &str| plain(offset.into(), size, used_as, name);
    let named = |used_as, remark: &str| FrameSlot {
        type_name: types.display(*ty),
        remark: remark.to_owned(),
        ..unnamed(used_as, name)
    };
    match role {
        Role::Local => named(SlotUse::Local, remark),
        Role::Parameter { registers } if !registers.is_empty() => {
            named(SlotUse::Parameter, &format!("from {}", registers.join(", ")))
        }
        Role::Parameter { .. } if offset > 0 => named(SlotUse::Parameter, "placed by the caller"),
        Role::Parameter { .. } => named(SlotUse::Parameter, "a copy of the argument"),
        Role::Argument => unnamed(SlotUse::Hidden, &format!("the argument for {name}")),
        Role::SavedRegister => unnamed(SlotUse::SavedRegister, &format!("saved {name}")),
        Role::Canary => unnamed(SlotUse::Canary, "canary"),
        Role::Temporary => unnamed(SlotUse::Hidden, name),
        Role::Length(_) => unnamed(SlotUse::Hidden, "an array's length"),
        Role::ReturnPointer => unnamed(SlotUse::Hidden, "where the result goes"),
        Role::RegisterSaveArea => unnamed(SlotUse::Hidden, "variadic arguments' registers"),
    }
}
