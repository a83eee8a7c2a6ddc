//! The heap as malloc sees it: chunks in order of address, and the lists of the free ones.

mod names;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use machine::{Machine, Object};
use program::Target;
use runtime::Process;
use runtime::heap::{self, Survey};
pub use runtime::heap::{ListEnd, ListKind};
pub use runtime::{MallocMode, Purpose};

use crate::Limits;
use crate::moment::allocation::{description, lasting_type};
use crate::value::memory;

const MOST_LISTS: usize = 12;
const MOST_IN_A_LIST: usize = 5;
const BYTES_SHOWN: u64 = 16;

pub struct Heap {
    pub target: Target,
    pub mode: MallocMode,
    /// From high addresses to low.
    pub rows: Vec<Row>,
    pub lists: Vec<List>,
    pub hidden_lists: usize,
    /// Of the program's own chunks, drawn or not.
    pub total: Tally,
}

pub enum Row {
    Chunk(Chunk),
    Folded(Tally),
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub in_use: u64,
    pub free: u64,
    pub bytes: u64,
}

pub struct Chunk {
    pub header: heap::Chunk,
    pub state: State,
    /// `A`, `B`... from the lowest address up; empty for the top and for libc's own.
    pub letter: String,
    /// The variables that point to it.
    pub pointers: Vec<String>,
    /// `malloc(24), line 5; freed at line 9`.
    pub story: String,
    /// Its value, when its type is known.
    pub value: Option<String>,
    pub first_bytes: Vec<Option<u8>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    InUse,
    ForLibc(Purpose),
    /// With `None`, no list leads to it any more.
    Free(Option<ListKind>),
    /// Handed out, and still on a free list.
    InUseAndFree(ListKind),
    Top,
}

pub struct List {
    pub kind: ListKind,
    pub nodes: Vec<Node>,
    /// A cycle's index is into `nodes`.
    pub end: ListEnd,
}

pub enum Node {
    /// The letter is empty for a chunk that is not drawn.
    Chunk {
        letter: String,
        block: u64,
    },
    Folded(usize),
}

/// What the checks and the lists know of each block, by its address.
struct Records<'a> {
    live: Vec<&'a Object>,
    freed: BTreeMap<u64, &'a Object>,
    /// Its list, and how far down that it is.
    listed: BTreeMap<u64, (ListKind, usize)>,
}

impl<'a> Records<'a> {
    fn new(machine: &'a Machine, survey: &Survey) -> Records<'a> {
        let mut freed: Vec<&Object> = machine.freed_blocks().collect();
        freed.sort_by_key(|block| last_event(block));
        let listed = survey.lists.iter().flat_map(|list| {
            list.blocks.iter().enumerate().map(|(index, &block)| (block, (list.kind, index)))
        });
        Records {
            live: machine.blocks(),
            freed: freed.into_iter().map(|block| (block.range.start, block)).collect(),
            listed: listed.collect(),
        }
    }

    fn live(&self, block: u64) -> Option<&'a Object> {
        Some(self.live[self.live.binary_search_by_key(&block, |it| it.range.start).ok()?])
    }

    fn object(&self, block: u64) -> Option<&'a Object> {
        self.live(block).or_else(|| self.freed.get(&block).copied())
    }

    fn state(&self, chunk: &heap::Chunk) -> State {
        let list = self.listed.get(&chunk.block).map(|&(kind, _)| kind);
        match (chunk.purpose, self.live(chunk.block), list) {
            _ if chunk.is_top => State::Top,
            (Some(purpose), ..) => State::ForLibc(purpose),
            (None, Some(_), None) => State::InUse,
            (None, Some(_), Some(kind)) => State::InUseAndFree(kind),
            (None, None, _) => State::Free(list),
        }
    }
}

fn last_event(block: &Object) -> u64 {
    block.ended.map_or(block.made, |(_, moment)| moment).step
}

impl Tally {
    fn add(&mut self, chunk: &heap::Chunk, state: State) {
        *if matches!(state, State::Free(_)) { &mut self.free } else { &mut self.in_use } += 1;
        self.bytes += if chunk.is_damaged { 0 } else { chunk.size() };
    }
}

pub fn heap(process: &Process, limits: Limits) -> Heap {
    let (machine, survey) = (process.machine(), process.survey_heap());
    let (records, mut pointers) = (Records::new(machine, &survey), names::pointers(machine));
    let shown = choose(&survey, &records, &pointers, limits.blocks);
    let (mut rows, mut letters, mut total) = (Vec::new(), BTreeMap::new(), Tally::default());
    for header in &survey.chunks {
        let (block, state) = (header.block, records.state(header));
        let is_programs = !matches!(state, State::Top | State::ForLibc(_));
        if is_programs {
            total.add(header, state);
        }
        if !shown.contains(&block) {
            if !matches!(rows.last(), Some(Row::Folded(_))) {
                rows.push(Row::Folded(Tally::default()));
            }
            if let Some(Row::Folded(tally)) = rows.last_mut() {
                tally.add(header, state);
            }
            continue;
        }
        let letter = if is_programs { letter(letters.len()) } else { String::new() };
        letters.extend(is_programs.then(|| (block, letter.clone())));
        let object = records.object(block).filter(|_| is_programs);
        let live = records.live(block).filter(|_| is_programs);
        let room = match (live, state) {
            (Some(live), _) => live.range.end - block,
            (_, State::Free(_)) => 2 * machine.target().word(),
            _ => 0,
        };
        rows.push(Row::Chunk(Chunk {
            header: *header,
            state,
            letter,
            pointers: pointers.remove(&block).unwrap_or_default(),
            story: object.map(|object| description(machine, object)).unwrap_or_default(),
            value: live.and_then(|live| value_of(machine, live)),
            first_bytes: memory::read(machine, block, room.min(BYTES_SHOWN)).unwrap_or_default(),
        }));
    }
    rows.reverse();
    let mut lists: Vec<&heap::FreeList> = survey.lists.iter().collect();
    lists.sort_by_key(|list| list.end == ListEnd::Proper);
    Heap {
        target: machine.target(),
        mode: survey.mode,
        rows,
        hidden_lists: lists.len().saturating_sub(MOST_LISTS),
        lists: lists.into_iter().take(MOST_LISTS).map(|list| folded_list(list, &letters)).collect(),
        total,
    }
}

fn value_of(machine: &Machine, block: &Object) -> Option<String> {
    let mut typed = lasting_type(machine, block)?;
    let count = (block.range.end - block.range.start).checked_div(typed.size())?;
    typed.repeat = (count > 1).then_some(count);
    (count > 0).then(|| typed.line(machine).replace("<uninitialized>", "?"))
}

/// The blocks to draw: first what is damaged, then what a variable points to or a list starts
/// with, then whatever changed last.
fn choose(
    survey: &Survey,
    records: &Records,
    pointers: &BTreeMap<u64, Vec<String>>,
    most: usize,
) -> BTreeSet<u64> {
    let unsound = survey.lists.iter().filter(|list| list.end != ListEnd::Proper);
    let last_links: Vec<u64> = unsound.filter_map(|list| list.blocks.last().copied()).collect();
    let interest = |chunk: &heap::Chunk| {
        let is_troubled = chunk.is_damaged || last_links.contains(&chunk.block);
        let is_head = records.listed.get(&chunk.block).is_some_and(|&(_, index)| index == 0);
        let is_named = pointers.contains_key(&chunk.block);
        let changed = records.object(chunk.block).map(last_event);
        (Reverse((chunk.is_top, is_troubled, is_named || is_head, changed)), chunk.block)
    };
    let always_there = survey.chunks.iter().filter(|it| it.is_top || it.purpose.is_some()).count();
    if survey.chunks.len() <= most + always_there.min(4) {
        return survey.chunks.iter().map(|chunk| chunk.block).collect();
    }
    // A folded heap needs room for the rows that say what is left out.
    let (mut ranked, kept): (Vec<_>, _) = (survey.chunks.iter().map(interest).collect(), most / 2);
    ranked.select_nth_unstable(kept);
    let mut shown: BTreeSet<u64> = ranked[..=kept].iter().map(|&(_, block)| block).collect();
    for [below, chunk, above] in survey.chunks.array_windows() {
        if shown.contains(&below.block) && shown.contains(&above.block) {
            shown.insert(chunk.block);
        }
    }
    shown
}

fn letter(index: usize) -> String {
    let last = char::from(b'A' + (index % 26) as u8);
    if index < 26 { last.into() } else { format!("{}{last}", letter(index / 26 - 1)) }
}

/// A long list keeps its first few nodes, its last, and the one that a cycle returns to.
fn folded_list(list: &heap::FreeList, letters: &BTreeMap<u64, String>) -> List {
    let (length, mut nodes, mut end) = (list.blocks.len(), Vec::new(), list.end);
    for (index, &block) in list.blocks.iter().enumerate() {
        let is_returned_to = list.end == ListEnd::Cycle(index);
        if is_returned_to {
            end = ListEnd::Cycle(nodes.len());
        }
        if length <= MOST_IN_A_LIST || index < 3 || index + 1 == length || is_returned_to {
            nodes.push(Node::Chunk {
                letter: letters.get(&block).cloned().unwrap_or_default(),
                block,
            });
        } else if let Some(Node::Folded(count)) = nodes.last_mut() {
            *count += 1;
        } else {
            nodes.push(Node::Folded(1));
        }
    }
    List { kind: list.kind, nodes, end }
}
