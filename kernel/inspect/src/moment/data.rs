//! What a stack diagram shows, with nothing left to look up.

use std::ops::Range;

use program::{Location, Target};

#[derive(Clone, Debug, Default)]
pub struct Moment {
    pub target: Target,
    /// Outermost first. Frames that have been popped come last.
    pub frames: Vec<Frame>,
    /// Globals in use, and whatever pointers lead to outside the stack.
    pub objects: Vec<Object>,
    /// Heap blocks and globals that did not fit.
    pub hidden_blocks: usize,
    pub hidden_globals: usize,
    /// Arrays and structs that were put on one line for want of room.
    pub summarized: usize,
    pub stack_pointer: u64,
    /// `None` when the register is not being used as one.
    pub frame_pointer: Option<u64>,
    pub registers: Vec<RegisterValue>,
    /// What ran last, then what runs next.
    pub code: Vec<CodeLine>,
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub function: String,
    pub location: Option<Location>,
    pub state: FrameState,
    /// What offsets count from: the frame pointer, if the function keeps one.
    pub base: Option<u64>,
    /// From high addresses to low, with no gaps.
    pub slots: Vec<Slot>,
    /// The value being handed back.
    pub result: Option<String>,
    /// Variables that the code never mentions, and that have no slot.
    pub unused: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FrameState {
    #[default]
    Waiting,
    Running,
    /// It has returned, and its bytes are still there.
    Popped,
    /// It stands for this many frames, whose functions `function` lists.
    Folded(usize),
}

/// A variable, or another stretch of memory with one purpose.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Slot {
    pub range: Range<u64>,
    pub role: Role,
    /// A variable's name, or else words: `return address`.
    pub name: String,
    /// Empty for what is not a variable.
    pub ty: String,
    /// Where it came from: `from rdi`, `line 12`.
    pub origin: String,
    pub scope: Scope,
    /// From low addresses to high.
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    ReturnAddress,
    SavedRegister,
    Parameter,
    /// Put there for a call.
    Argument,
    #[default]
    Local,
    /// Kept by the compiler or by hand-written code, with no name in the source.
    Temporary,
    Canary,
    Unused,
    Heap,
    Global,
    ReadOnly,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Scope {
    #[default]
    Visible,
    /// Hidden by an inner variable of the same name.
    Shadowed,
    /// Its block has ended or not yet begun.
    Outside,
    Freed,
    /// It lies below the stack pointer, and nothing protects it.
    Popped,
}

/// Something outside the frames.
#[derive(Clone, Debug, Default)]
pub struct Object {
    pub slot: Slot,
    /// Set when it stands for heap blocks that were left out. Its rows are then their pointers
    /// to blocks that are shown.
    pub fold: Option<Fold>,
}

#[derive(Clone, Debug, Default)]
pub struct Fold {
    pub blocks: usize,
    /// Whether counting stopped short.
    pub has_more: bool,
    /// The addresses in them that shown pointers hold.
    pub entries: Vec<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Row {
    pub range: Range<u64>,
    pub kind: RowKind,
    /// The way from the slot's name to here: `.next`, `[2].x`.
    pub path: String,
    /// Of a member or element.
    pub ty: String,
    /// Whether it lies over the same bytes as the row before, as a union's members do.
    pub overlays: bool,
    /// Whether it lies beyond the end of its heap block or global.
    pub outside: bool,
    /// Whether it is a pointer to the type of the struct that holds it.
    pub link: bool,
    /// One, except in a strip.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum RowKind {
    #[default]
    Value,
    /// Elements side by side: characters, or a row of a table.
    Strip,
    Padding,
    /// Elements that were left out.
    Folded,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    pub range: Range<u64>,
    /// In a strip, its index.
    pub index: String,
    /// In a strip, how many more elements it covers, when a pointer of a wider type points at them.
    pub widened: usize,
    pub value: Value,
    /// For `detail bytes`, in order of address; `None` for one that was never set.
    pub bytes: Vec<Option<u8>>,
    /// Set when it has just been written.
    pub was: Option<Value>,
    /// Whether a finding is about it.
    pub marked: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Value {
    #[default]
    Uninitialized,
    Plain(String),
    /// Words about memory, not its content: `12 bytes unused`.
    Remark(String),
    /// Elements left out, and their value if all have the same.
    Elided {
        count: u64,
        all: Option<String>,
    },
    /// A return address or a function pointer, and the place that it names.
    Code {
        address: u64,
        name: String,
    },
    Pointer(Pointer),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pointer {
    pub address: u64,
    pub kind: PointerKind,
    /// `&x`, `&a[2]`; empty when its target has no name.
    pub name: String,
    /// Of what it points to; 0 when that is not known.
    pub size: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PointerKind {
    Valid,
    Null,
    /// Just past the last element of an array.
    PastEnd,
    /// To a freed block, or a variable whose life is over.
    Dangling,
    /// To no memory at all.
    Wild,
    /// In a variable whose life is over.
    Retired,
    /// A saved frame pointer.
    Chain,
}

#[derive(Clone, Debug, Default)]
pub struct RegisterValue {
    /// At the width used: `eax`.
    pub name: String,
    pub value: String,
    /// What the value stands for: `&x`, or the same number in hexadecimal.
    pub meaning: String,
    /// Set when it has just been written.
    pub was: Option<Value>,
}

#[derive(Clone, Debug, Default)]
pub struct CodeLine {
    /// Whether it runs next.
    pub current: bool,
    pub location: Option<Location>,
    /// Its address and text; `None` where the source is the instruction.
    pub instruction: Option<(u64, String)>,
}

#[derive(Clone, Debug)]
pub struct Note {
    pub text: String,
    pub subject: Subject,
    pub is_mistake: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    Memory(Range<u64>),
    /// An index into the moment's registers.
    Register(usize),
    /// It names nothing in the picture.
    Nothing,
}

impl Frame {
    pub fn range(&self) -> Range<u64> {
        let ends = self.slots.last().zip(self.slots.first());
        ends.map_or(0..0, |(low, high)| low.range.start..high.range.end)
    }
}

impl Slot {
    /// Whether it has a pointer to its own type, as the nodes of a list or a tree do.
    pub fn is_node(&self) -> bool {
        self.rows.iter().any(|row| row.link)
    }

    /// One makes a list, and more a tree.
    pub fn forward_links(&self) -> usize {
        self.rows.iter().filter(|row| row.link && !row.leads_back()).count()
    }

    pub fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.rows.iter().flat_map(|row| &row.cells)
    }
}

impl Row {
    /// Whether it is a link towards the head or the root, as far as its name tells.
    pub fn leads_back(&self) -> bool {
        const NAMES: [&str; 6] = ["pre", "pri", "parent", "back", "father", "up"];
        let name = self.path.trim_start_matches('.');
        let starts_so =
            |start: &&str| name.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start));
        self.link && NAMES.iter().any(starts_so)
    }
}

impl Object {
    pub fn holds(&self, address: u64) -> bool {
        let Range { start, end } = self.slot.range;
        match &self.fold {
            Some(fold) => fold.entries.contains(&address),
            None => address == start || (start..end).contains(&address),
        }
    }
}

impl Cell {
    pub fn pointer(&self) -> Option<&Pointer> {
        if let Value::Pointer(pointer) = &self.value { Some(pointer) } else { None }
    }
}

impl Moment {
    /// Those of the frames, then those of the objects.
    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        let in_frames = self.frames.iter().flat_map(|frame| &frame.slots);
        in_frames.chain(self.objects.iter().map(|object| &object.slot))
    }

    /// The innermost frame that has not returned.
    pub fn running(&self) -> Option<&Frame> {
        self.frames.iter().rfind(|frame| frame.state == FrameState::Running)
    }
}

impl Pointer {
    /// The byte at which its arrow ends, if it has one.
    pub fn aim(&self) -> Option<u64> {
        match self.kind {
            PointerKind::Null | PointerKind::Wild | PointerKind::Retired => None,
            PointerKind::PastEnd => self.address.checked_sub(1),
            PointerKind::Valid | PointerKind::Dangling | PointerKind::Chain => Some(self.address),
        }
    }
}
