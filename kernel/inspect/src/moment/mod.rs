//! A moment of a run as plain data: frames, slots, values and what pointers lead to.

pub(crate) mod allocation;
mod compiled;
mod crowded;
mod data;
mod frames;
mod gaps;
mod globals;
mod graph;
pub(crate) mod instruction;
mod item;
mod mentions;
mod notes;
mod objects;
mod registers;
mod replay;
mod rows;
mod summary;
mod trail;

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use machine::{Machine, Register};
use program::object::Language;
use program::{Syntax, Target};

pub use data::*;
pub use registers::integer as register_words;
pub use replay::{Follower, Look, automatic, look};
pub use trail::Trail;

use crate::value::{Activation, Typed, memory};
use crate::{Detail, Limits, Memo};
use frames::{Draft, Stack};
use item::{Content, Item};
use mentions::Mentions;
use rows::Reader;

#[derive(Clone, Default)]
pub struct Request {
    pub detail: Detail,
    pub limits: Limits,
    pub syntax: Syntax,
    /// For [`look`]: what changed after this step is highlighted. Without it, the last store is.
    pub since: Option<u64>,
    /// For [`look`]: the trail of the live process's last cell, whose slots keep their names.
    pub earlier: Option<Trail>,
    /// The bytes that a finding is about.
    pub marks: Vec<Range<u64>>,
    pub notes: Vec<NoteRequest>,
}

#[derive(Clone, Debug)]
pub struct NoteRequest {
    /// A variable or a part of one, a register, or a word such as `ret`.
    pub subject: String,
    pub text: String,
    pub is_mistake: bool,
}

/// What a picture is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// One of a series, in which things should not come and go.
    Series,
    /// One that stands alone, and shows only what bears on it.
    Still,
}

impl Purpose {
    /// How many heap blocks pointers are followed through.
    fn most_nodes(self) -> usize {
        match self {
            Purpose::Series => 500,
            Purpose::Still => 50_000,
        }
    }
}

/// What has been learnt from a program's code, which is the same in all its pictures.
#[derive(Default)]
pub struct Known {
    /// The variables that some code names, by its addresses.
    globals: Memo<Range<u64>, Rc<[u64]>>,
    mentions: Mentions,
    /// By a source's name and a word.
    is_named_twice: Memo<(String, String), bool>,
}

/// The state of `now`, with what has changed since `before` highlighted, as one of a series.
pub fn of(
    now: &Machine,
    before: Option<&Machine>,
    trail: &Trail,
    request: &Request,
    known: &Known,
) -> Moment {
    capture(now, before, trail, request, known, Purpose::Series)
}

/// Each keeps a slot of a crowded frame in sight.
const MOST_POINTERS_HEEDED: usize = 6;

fn capture(
    now: &Machine,
    before: Option<&Machine>,
    trail: &Trail,
    request: &Request,
    known: &Known,
    purpose: Purpose,
) -> Moment {
    let mut reader = reader(now, before, trail, request);
    // A crowded frame is folded as it is drafted, so these must be known first.
    let known_focus = reader.focus.clone();
    reader.focus.extend(frames::pointed_at(now).take(MOST_POINTERS_HEEDED));
    reader.focus.extend(request.notes.iter().flat_map(|it| notes::namesakes(now, &it.subject)));
    let stack = Stack { machine: now, reader: &reader, trail };
    let mut drafts = stack.drafts();
    stack.add_ghosts(&mut drafts);
    reader.focus = known_focus;
    let places: Vec<Option<Range<u64>>> =
        request.notes.iter().map(|note| notes::locate(now, &drafts, &note.subject)).collect();
    let noted: Vec<u64> = places.iter().flatten().map(|range| range.start).collect();
    reader.focus.extend(&noted);
    reader.views = views(now, &drafts);
    items_of(&mut drafts).for_each(|item| item.read(&reader));
    let mut objects = objects::choose(&reader, &drafts, &noted, known, purpose.most_nodes());
    let has_heap = objects.items.iter().any(|item| item.slot.role == Role::Heap);

    // Only now is it known what the pointers in sight point at, which folding must not hide.
    let slots = drafts
        .iter()
        .filter(|it| it.activation.is_some())
        .flat_map(|it| &it.items)
        .chain(&objects.items);
    let pointers = slots.flat_map(|item| item.slot.cells()).filter_map(Cell::pointer);
    let mut wanted: BTreeSet<(u64, u64)> = pointers
        .filter(|it| it.kind != PointerKind::Chain)
        .filter_map(|it| Some((it.aim()?, it.size)))
        .collect();
    reader.focus.extend(wanted.iter().map(|&(aim, _)| aim));
    wanted
        .extend(request.marks.iter().map(|mark| (mark.start, mark.end.saturating_sub(mark.start))));
    let has_just_returned = before.filter(|_| request.since.is_some()).is_some_and(|before| {
        let left = before.calls().get(now.calls().len());
        left.is_some_and(|call| call.is_user() && Activation::running(now).is_user())
    });
    if purpose == Purpose::Still && has_heap && !has_just_returned {
        // Beside a structure, an older ghost earns its room only by what points into it.
        let is_wanted = |item: &Item| wanted.iter().any(|(aim, _)| item.slot.range.contains(aim));
        while drafts
            .pop_if(|it| it.frame.state == FrameState::Popped && !it.items.iter().any(is_wanted))
            .is_some()
        {}
    }
    Stack { machine: now, reader: &reader, trail }.add_remains(&mut drafts, &wanted);
    let was_crowded = reader.is_crowded();
    reader.cells_read.set(0);
    let is_aimed_at = |row: &Row| {
        wanted.range((row.range.start, 0)..).next().is_some_and(|it| it.0 < row.range.end)
    };
    let may_unfold =
        |it: &Item| it.is_folded() && (was_crowded || it.slot.rows.iter().any(is_aimed_at));
    let stale = items_of(&mut drafts)
        .chain(&mut objects.items)
        .filter(|it| it.slot.rows.is_empty() || may_unfold(it) || !it.strays.is_empty());
    stale.for_each(|item| item.read(&reader));
    let summarized = summary::fit(&reader, items_of(&mut drafts))
        + summary::fit(&reader, objects.items.iter_mut());

    let names = request.notes.iter().zip(&places).map(|(note, place)| match place {
        None => note.subject.trim_start_matches(['%', '$']),
        Some(_) => "",
    });
    let running = Activation::running(now);
    let code = code(now, before, trail, request.syntax);
    let lines = (purpose == Purpose::Still).then_some(&code[..]);
    let mentions = known.mentions.around(&running);
    let (registers, indices) =
        registers::worth_showing(&running, &mentions, before, lines, &names.collect::<Vec<_>>());
    let notes = request.notes.iter().zip(places).zip(indices).map(|((note, place), index)| {
        let subject = place.map(Subject::Memory).or(index.map(Subject::Register));
        let text = match &subject {
            None => format!("{} (not in this picture): {}", note.subject, note.text),
            Some(_) => note.text.clone(),
        };
        Note { text, subject: subject.unwrap_or(Subject::Nothing), is_mistake: note.is_mistake }
    });
    let frames: Vec<Frame> = drafts.into_iter().map(finish).collect();
    let frame_pointer = now.register(Register::RBP);
    let is_in_use =
        frames.iter().flat_map(|it| &it.slots).any(|it| it.range.start == frame_pointer);
    let drawn = objects.items.into_iter().map(|item| Object { slot: item.slot, fold: None });
    Moment {
        target: now.target(),
        objects: drawn.chain(objects.folds).collect(),
        hidden_blocks: objects.hidden_blocks,
        hidden_globals: objects.hidden_globals,
        summarized,
        stack_pointer: now.stack_pointer(),
        frame_pointer: (is_in_use && now.target() != Target::Cs107).then_some(frame_pointer),
        code,
        notes: notes.collect(),
        frames,
        registers,
    }
}

fn reader<'a>(
    now: &'a Machine,
    before: Option<&'a Machine>,
    trail: &Trail,
    request: &'a Request,
) -> Reader<'a> {
    let written = before.map_or(Vec::new(), |before| trail.written_since(before.steps()));
    let claimed = before.map_or(0..0, |before| {
        let has_new_frame = now.calls().last().is_some_and(|call| call.step >= before.steps());
        let lowest = if has_new_frame { now.stack_range().start } else { now.stack_pointer() };
        lowest..before.stack_pointer()
    });
    let latest = written.iter().rev().take(3).map(|bytes| bytes.start);
    let marked = request.marks.iter().flat_map(|mark| [mark.start, mark.end.saturating_sub(1)]);
    let focus = latest.chain(marked).chain([now.stack_pointer()]).collect();
    Reader {
        now,
        before,
        detail: request.detail,
        limits: request.limits,
        marks: &request.marks,
        written,
        claimed,
        focus,
        views: Vec::new(),
        cells_read: 0.into(),
    }
}

fn views<'a>(machine: &'a Machine, drafts: &[Draft<'a>]) -> Vec<Typed<'a>> {
    let live = drafts.iter().rev().filter(|draft| draft.activation.is_some());
    let pointees = live.flat_map(|draft| &draft.items).filter_map(|item| {
        let Content::Typed(value) = &item.content else { return None };
        let is_pointer = value.types.is_pointer(value.ty)
            && matches!(item.slot.role, Role::Local | Role::Parameter)
            && item.slot.scope != Scope::Outside;
        value.pointee(is_pointer.then(|| memory::word(machine, value.address))??)
    });
    pointees.filter(|it| it.types.is_arithmetic(it.ty) && it.size() > 1).collect()
}

fn items_of<'d, 'a>(drafts: &'d mut [Draft<'a>]) -> impl Iterator<Item = &'d mut Item<'a>> {
    drafts.iter_mut().flat_map(|draft| &mut draft.items)
}

fn finish(mut draft: Draft) -> Frame {
    if draft.frame.state == FrameState::Popped {
        draft.items.iter_mut().for_each(Item::retire);
    }
    Frame { slots: draft.items.into_iter().map(|item| item.slot).collect(), ..draft.frame }
}

/// Inside the library, the line is that of the user's call.
fn code(
    machine: &Machine,
    before: Option<&Machine>,
    trail: &Trail,
    syntax: Syntax,
) -> Vec<CodeLine> {
    let image = machine.image();
    let line = |pc: u64, current| {
        let is_source =
            image.site(pc).is_some_and(|site| matches!(site.language(), Language::Assembly(_)));
        let instruction = (!is_source).then(|| instruction::text(machine, pc, syntax)).flatten();
        CodeLine {
            current,
            location: image.location(pc).cloned(),
            instruction: instruction.map(|text| (pc, text)),
        }
    };
    let sites = machine.calls().iter().rev().map(|call| call.call_site);
    let current = std::iter::once(machine.pc()).chain(sites).find(|&pc| image.is_user_code(pc));
    // After a whole call, the call says more than the callee's `ret`.
    let is_over = |call: &machine::Call| {
        call.return_address == machine.pc() && before.is_some_and(|it| it.steps() <= call.step)
    };
    let call = trail.ghosts.front().map(|ghost| ghost.call).filter(is_over);
    let last = call.map(|call| call.call_site).or(trail.last_pc).filter(|&pc| Some(pc) != current);
    let last = last.filter(|_| {
        current.is_some() || image.site(machine.pc()).is_none() || machine.calls().is_empty()
    });
    last.map(|pc| line(pc, false)).into_iter().chain(current.map(|pc| line(pc, true))).collect()
}
