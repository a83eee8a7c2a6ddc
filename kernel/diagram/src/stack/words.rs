//! The wording and colour of each thing, shared by the picture and its text form.

use inspect::moment::{
    Frame, FrameState, Moment, Pointer, PointerKind, Role, Row, Scope, Slot, Value,
};
use inspect::wording::{count, grouped};
use program::Target;

use super::Caption;
use crate::{Fill, Ink, Page, Pen, Style};

pub struct Words {
    pub style: Style,
    /// The hexadecimal digits that all the stack's addresses start with, and how many follow.
    prefix: u64,
    digits: usize,
}

impl Words {
    pub fn new(moments: &[&Moment], style: Style) -> Words {
        let frames = moments.iter().flat_map(|moment| &moment.frames);
        let mut starts = frames.flat_map(|frame| &frame.slots).map(|slot| slot.range.start);
        let first = starts.next().unwrap_or(0);
        let differing = starts.fold(0, |bits, start| bits | (start ^ first));
        let digits = (64 - differing.leading_zeros()).div_ceil(4).clamp(4, 15) as usize;
        Words { style, prefix: first >> (4 * digits), digits }
    }

    pub fn prefix(&self) -> String {
        format!("{:#x}…", self.prefix)
    }

    pub fn last_digits(&self, address: u64) -> String {
        format!("{:01$x}", address & ((1 << (4 * self.digits)) - 1), self.digits)
    }

    pub fn address(&self, address: u64) -> String {
        match address >> (4 * self.digits) {
            prefix if prefix == self.prefix && prefix != 0 => {
                format!("…{}", self.last_digits(address))
            }
            _ => format!("{address:#x}"),
        }
    }

    /// `narrow` is for a cell of a strip.
    pub fn value(&self, value: &Value, narrow: bool) -> (String, Pen) {
        let remark = Pen::REMARK.italic();
        match value {
            Value::Uninitialized if narrow => ("?".into(), Pen::CODE.ink(Ink::Muted)),
            Value::Uninitialized => ("? uninitialized".into(), remark),
            Value::Plain(text) => (text.clone(), Pen::CODE),
            Value::Remark(text) => (text.clone(), remark),
            Value::Elided { .. } if narrow => ("…".into(), remark),
            Value::Elided { count, all: None } => (format!("{} more", grouped(*count)), remark),
            Value::Elided { count, all: Some(all) } => {
                (format!("{} more, all {all}", grouped(*count)), remark)
            }
            Value::Code { name, .. } => (format!("→ {name}"), Pen::CODE),
            Value::Pointer(pointer) => self.pointer(pointer),
        }
    }

    fn pointer(&self, pointer: &Pointer) -> (String, Pen) {
        let place = match self.style.shows_machine() {
            true => self.address(pointer.address),
            false => pointer.name.clone(),
        };
        let with = |word: &str| format!("{place} {word}").trim_start().to_owned();
        match pointer.kind {
            PointerKind::Null => ("NULL".into(), Pen::CODE.ink(Ink::Muted)),
            PointerKind::Valid | PointerKind::Chain | PointerKind::Retired => (place, Pen::CODE),
            PointerKind::PastEnd => (with("(one past end)"), Pen::CODE),
            PointerKind::Dangling => (with("dangling"), Pen::CODE.ink(Ink::Mistake)),
            PointerKind::Wild => (with("invalid"), Pen::CODE.ink(Ink::Mistake)),
        }
    }

    /// `was 7`; nothing for a first value.
    pub fn was(&self, was: Option<&Value>) -> String {
        let old = match was {
            None | Some(Value::Uninitialized) => return String::new(),
            Some(Value::Code { name, .. }) => name.clone(),
            Some(Value::Pointer(pointer)) if pointer.kind != PointerKind::Null => {
                self.pointer(&Pointer { kind: PointerKind::Valid, ..pointer.clone() }).0
            }
            Some(value) => self.value(value, false).0,
        };
        if old.is_empty() { old } else { format!("was {old}") }
    }

    pub fn fill(&self, slot: &Slot) -> Fill {
        match slot.scope {
            _ if !self.style.shows_names() => Fill::Paper,
            Scope::Outside | Scope::Freed | Scope::Popped => Fill::Unused,
            Scope::Visible | Scope::Shadowed => role(slot.role, Target::X86_64).0,
        }
    }
}

fn role(role: Role, target: Target) -> (Fill, &'static str) {
    match role {
        Role::ReturnAddress if target == Target::Cs107 => (Fill::ReturnAddress, "saved PC"),
        Role::ReturnAddress => (Fill::ReturnAddress, "return address"),
        Role::SavedRegister => (Fill::SavedRegister, "saved register"),
        Role::Parameter | Role::Argument => (Fill::Parameter, "parameter"),
        Role::Local => (Fill::Local, "local"),
        Role::Temporary => (Fill::Temporary, "temporary"),
        Role::Canary => (Fill::Canary, "canary"),
        Role::Unused => (Fill::Unused, ""),
        Role::Heap => (Fill::Heap, "heap"),
        Role::Global => (Fill::Global, "global or static"),
        Role::ReadOnly => (Fill::ReadOnly, "read-only"),
    }
}

pub fn scope(scope: Scope) -> &'static str {
    match scope {
        Scope::Visible => "",
        Scope::Shadowed => "shadowed",
        Scope::Outside => "out of scope",
        Scope::Freed => "freed",
        Scope::Popped => "popped",
    }
}

/// The stack pointer's name and the frame pointer's.
pub fn pointer_registers(target: Target) -> (&'static str, &'static str) {
    match target {
        Target::X86_64 => ("rsp", "rbp"),
        Target::I386 => ("esp", "ebp"),
        Target::Cs107 => ("SP", ""),
    }
}

/// The rows that the frame pointer and the stack pointer point into, each with its address in the
/// register's terms: just the name, unless the register points into the middle.
pub fn pointed_rows(moment: &Moment) -> [Option<(&Row, String)>; 2] {
    let (stack_pointer, frame_pointer) = pointer_registers(moment.target);
    [(frame_pointer, moment.frame_pointer), (stack_pointer, Some(moment.stack_pointer))].map(
        |(name, address)| {
            let (address, slots) = (address?, moment.frames.iter().flat_map(|frame| &frame.slots));
            let row = slots.flat_map(|slot| &slot.rows).find(|row| row.range.contains(&address))?;
            let before = address - row.range.start;
            Some((row, if before == 0 { name.to_owned() } else { format!("{name}-{before}") }))
        },
    )
}

/// What a frame's offsets count from: a register's name, if it has one, and its address. A fold
/// has no offsets.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ruler(Option<(&'static str, u64)>);

impl Ruler {
    pub fn of(moment: &Moment, frame: &Frame) -> Ruler {
        let (stack_pointer, frame_pointer) = pointer_registers(moment.target);
        Ruler(match frame.base {
            _ if matches!(frame.state, FrameState::Folded(_)) => None,
            Some(base) if moment.frame_pointer == Some(base) => Some((frame_pointer, base)),
            Some(base) => Some(("", base)),
            None => Some((stack_pointer, moment.stack_pointer)),
        })
    }

    /// `rbp-4`, `rsp+8`; or just `-4`, in a frame that the frame pointer has left.
    pub fn offset(self, address: u64) -> String {
        let Some((register, base)) = self.0 else { return String::new() };
        match address.wrapping_sub(base) as i64 {
            0 if register.is_empty() => "0".to_owned(),
            0 => register.to_owned(),
            distance => format!("{register}{distance:+}"),
        }
    }
}

/// What is said under a frame's name, the most telling first.
pub fn frame_facts(frame: &Frame, style: &Style) -> Vec<(String, Pen)> {
    let mut facts = Vec::new();
    if let Some(result) = &frame.result {
        let verb = if frame.state == FrameState::Popped { "returned" } else { "returns" };
        let pen = Pen::REMARK.bold().ink(Ink::Note);
        facts.push((format!("{verb} {result}"), pen));
    }
    let mut remarks = Vec::new();
    match frame.state {
        FrameState::Folded(frames) => remarks.push(count(frames as u64, "more frame")),
        FrameState::Popped => remarks.push("popped".to_owned()),
        _ => remarks.extend(frame.location.as_ref().map(|at| format!("line {}", at.line))),
    }
    if frame.state == FrameState::Running {
        remarks.push("running".to_owned());
    }
    let is_a_call = frame.slots.iter().any(|slot| slot.role == Role::ReturnAddress);
    let has_size = matches!(frame.state, FrameState::Folded(_))
        || (is_a_call && frame.state != FrameState::Popped);
    if style.shows_machine() && has_size {
        remarks.push(count(frame.range().end - frame.range().start, "byte"));
    }
    if !frame.unused.is_empty() {
        remarks.push(format!("no slot: {}", frame.unused.join(", ")));
    }
    facts.extend(remarks.into_iter().map(|remark| (remark, Pen::REMARK)));
    facts
}

/// What a picture leaves out beyond the folds drawn in it.
pub fn omissions(moment: &Moment) -> String {
    let hidden =
        [(moment.hidden_blocks, "more heap block"), (moment.hidden_globals, "more global")];
    let hidden = hidden.into_iter().filter(|&(number, _)| number > 0);
    let hidden: Vec<String> = hidden.map(|(number, what)| count(number as u64, what)).collect();
    let hidden = (!hidden.is_empty()).then(|| format!("not shown: {}", hidden.join(", ")));
    let summarized = (moment.summarized > 0).then(|| {
        format!("{} cut to one line (see --elements)", count(moment.summarized as u64, "variable"))
    });
    hidden.into_iter().chain(summarized).collect::<Vec<_>>().join("; ")
}

pub fn page(moment: &Moment, caption: &Caption) -> Page {
    let outside = if caption.has_steps_to_come { "Outside your code" } else { "At the end" };
    let place = moment.running().map_or(outside.to_owned(), |frame| match &frame.location {
        Some(location) => format!("{}, line {}", frame.function, location.line),
        None => frame.function.clone(),
    });
    let mut corner = vec![moment.target.name(), &caption.progress];
    let mut page = Page::new(&caption.title);
    page.headline = caption.headline.clone();
    if caption.title.is_empty() {
        page.title = place.clone();
    } else if Page::has_room_for_title(&caption.title) {
        corner.insert(0, &place);
    } else {
        page.title = place.clone();
        page.headline = format!("{}\n{}", caption.title, caption.headline);
    }
    corner.retain(|part| !part.is_empty());
    page.corner = corner.join(" · ");
    page.alarming = caption.alarming;
    let live = moment.frames.iter().filter(|frame| frame.state != FrameState::Popped);
    let chain: Vec<&str> = live.map(|frame| frame.function.as_str()).collect();
    page.description = match chain.is_empty() {
        true => "The variables and the heap.".to_owned(),
        false => format!("Stack frames, outermost first: {}.", chain.join(", ")),
    };
    page
}

pub fn legend(moments: &[&Moment], style: &Style) -> Vec<(Fill, String)> {
    let slots = moments.iter().flat_map(|moment| moment.slots().map(|slot| (slot, moment.target)));
    let mut entries = std::collections::BTreeSet::new();
    for (slot, target) in slots.filter(|_| style.shows_names()) {
        if slot.role != Role::Unused && matches!(slot.scope, Scope::Visible | Scope::Shadowed) {
            entries.insert(role(slot.role, target));
        }
        if slot.cells().any(|cell| cell.marked) {
            entries.insert((Fill::Mistake, "the mistake"));
        }
    }
    entries.into_iter().map(|(fill, meaning)| (fill, meaning.to_owned())).collect()
}
