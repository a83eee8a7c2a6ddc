//! Follows pointers out of the stack, giving each heap block the type of what points to it.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use machine::{Machine, Object, Origin};
use rustc_hash::FxHashMap;

use super::allocation;
use crate::value::places::{self, Place};
use crate::value::{Shape, Typed, memory};

/// How many elements of one array are searched for pointers.
const MOST_ELEMENTS: u64 = 4096;
const LONGEST_STRING: u64 = 1 << 16;

pub struct Node<'a> {
    pub range: Range<u64>,
    pub what: What<'a>,
    /// `None` until something says what a block holds.
    pub value: Option<Typed<'a>>,
    /// Where each of its pointers lies, the address that it holds, and the node there.
    pub edges: Vec<Edge>,
    /// Whether an array of pointers leads to it, as to a row of a table.
    pub is_row: bool,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub home: u64,
    pub address: u64,
    pub to: usize,
}

pub enum What<'a> {
    Block(&'a Object),
    Static(Place<'a>),
    /// The program's arguments, or a string of the library's.
    Elsewhere,
}

pub struct Graph<'a> {
    machine: &'a Machine,
    /// The stack that the frames cover or once did.
    frames: Range<u64>,
    /// Blocks beyond this many are counted and not followed.
    most_nodes: usize,
    pub nodes: Vec<Node<'a>>,
    by_start: FxHashMap<u64, usize>,
    /// The nodes that are [`What::Elsewhere`], by their end.
    elsewhere: BTreeMap<u64, usize>,
    /// Nodes that have a type and have not been searched.
    waiting: VecDeque<usize>,
}

/// Calls `visit` with each pointer in a value, and whether it is an array's element.
fn each_pointer<'a>(
    value: &Typed<'a>,
    in_array: bool,
    budget: &mut u64,
    visit: &mut dyn FnMut(&Typed<'a>, bool),
) {
    if *budget == 0 {
        return;
    }
    *budget -= 1;
    match value.shape() {
        Shape::Scalar => {
            if value.types.is_pointer(value.ty)
                || (value.is_guess && value.size() == value.types.target().word())
            {
                visit(value, in_array);
            }
        }
        Shape::Record(record) => {
            record
                .members
                .iter()
                .for_each(|member| each_pointer(&value.member(member), false, budget, visit));
        }
        Shape::Array { count, .. } => {
            let first = value.element(0);
            if first.is_guess || !first.types.is_arithmetic(first.ty) {
                (0..count.min(*budget))
                    .for_each(|index| each_pointer(&value.element(index), true, budget, visit));
            }
        }
    }
}

impl<'a> Graph<'a> {
    pub fn new(machine: &'a Machine, frames: Range<u64>, most_nodes: usize) -> Graph<'a> {
        let (nodes, by_start, elsewhere, waiting) = Default::default();
        Graph { machine, frames, most_nodes, nodes, by_start, elsewhere, waiting }
    }

    pub fn is_full(&self) -> bool {
        self.nodes.len() >= self.most_nodes
    }

    pub fn has(&self, block: &Object) -> bool {
        self.by_start.contains_key(&block.range.start)
    }

    /// The edges from a value, whose targets join the graph.
    pub fn follow(&mut self, value: &Typed<'a>) -> Vec<Edge> {
        let mut edges = Vec::new();
        each_pointer(value, false, &mut { MOST_ELEMENTS }, &mut |pointer, in_array| {
            let home = pointer.address;
            let Some(address) = memory::word(self.machine, home).filter(|&it| it != 0) else {
                return;
            };
            let origin = self.machine.pointer_origin(home);
            let is_past_end =
                origin.is_some_and(|it| it.range.end == address && !it.range.is_empty());
            let aim = address - u64::from(is_past_end);
            if let Some(to) = self.reach(aim, pointer.pointee(address), origin) {
                self.nodes[to].is_row |= in_array;
                edges.push(Edge { home, address: aim, to });
            }
        });
        edges
    }

    /// The node at an address, which is added if need be. `origin` is the pointer's own object.
    pub fn reach(
        &mut self,
        address: u64,
        pointee: Option<Typed<'a>>,
        origin: Option<&'a Object>,
    ) -> Option<usize> {
        if self.frames.contains(&address) {
            return None;
        }
        let Some(block) = self.block_at(address, origin) else {
            return match places::in_image(self.machine.image(), address) {
                Some(place) => {
                    Some(self.add(place.range(), Some(place.value.clone()), What::Static(place)))
                }
                None => self.reach_elsewhere(pointee?),
            };
        };
        if self.is_full() && !self.has(block) {
            return None;
        }
        let index = self.add(block.range.clone(), None, What::Block(block));
        // A pointer into the middle may be to a member, and a `char *` may be a view of anything.
        let is_telling = |it: &Typed| it.address == block.range.start && !it.is_text();
        let is_element =
            |it: &Typed| allocation::lasting_type(self.machine, block).is_none() && it.size() > 0;
        if self.nodes[index].value.is_none()
            && let Some(pointee) =
                pointee.filter(|it| it.size() > 0 && (is_telling(it) || is_element(it)))
        {
            self.give_type(index, &pointee);
        }
        Some(index)
    }

    fn block_at(&self, address: u64, origin: Option<&'a Object>) -> Option<&'a Object> {
        let holds =
            |block: &&Object| block.range.contains(&address) || block.range.start == address;
        let machine = self.machine;
        let own = origin.filter(|it| matches!(it.origin, Origin::Heap { .. })).filter(holds);
        let live = || machine.blocks_in(..=address).next_back().filter(holds);
        let freed = || {
            let may_be_freed = origin.is_none()
                && address >= machine.image().heap_start
                && !machine.stack_range().contains(&address)
                && machine.permissions(address).is_some()
                && machine.image().site(address).is_none();
            let blocks = may_be_freed.then(|| machine.freed_blocks())?;
            blocks.filter(holds).max_by_key(|block| block.made.step)
        };
        own.filter(|block| block.ended.is_none()).or_else(live).or(own).or_else(freed)
    }

    /// Strings, and null-ended arrays of them, have an end that can be found.
    fn reach_elsewhere(&mut self, pointee: Typed<'a>) -> Option<usize> {
        let is_list = pointee.pointee(0).is_some_and(|it| it.is_text())
            && self.machine.stack_range().contains(&pointee.address);
        let size = pointee.size();
        if let Some((_, &known)) = self.elsewhere.range(pointee.address.saturating_add(1)..).next()
            && self.nodes[known].range.contains(&pointee.address)
        {
            return Some(known);
        }
        if !is_list && !pointee.is_text() {
            return None;
        }
        let elements = (0..LONGEST_STRING).map_while(|index| {
            self.machine.peek_integer(pointee.address.wrapping_add(index * size), size as usize)
        });
        let count = elements.into_iter().position(|element| element == 0)? as u64 + 1;
        let value = Typed { repeat: Some(count), ..pointee };
        let index = self.add(value.range(), Some(value), What::Elsewhere);
        self.elsewhere.insert(self.nodes[index].range.end, index);
        Some(index)
    }

    fn add(&mut self, range: Range<u64>, value: Option<Typed<'a>>, what: What<'a>) -> usize {
        *self.by_start.entry(range.start).or_insert_with(|| {
            self.waiting.extend(value.is_some().then_some(self.nodes.len()));
            self.nodes.push(Node { range, what, value, edges: Vec::new(), is_row: false });
            self.nodes.len() - 1
        })
    }

    fn give_type(&mut self, index: usize, element: &Typed<'a>) {
        let Range { start, end } = self.nodes[index].range;
        let last_member = element.types.record(element.ty).and_then(|record| record.members.last());
        let is_flexible =
            last_member.is_some_and(|it| it.bits.is_none() && element.types.size(it.ty) == 0);
        let count = (end - start) / element.size();
        let is_array = !is_flexible && (count > 1 || element.is_text());
        let value = element.other(element.ty.unqualified(), start);
        self.nodes[index].value =
            Some(Typed { repeat: is_array.then_some(count), limit: end, ..value });
        self.waiting.push_back(index);
    }

    /// Follows every pointer that can be followed. A block that only `void *` leads to takes the
    /// type that it was used as, or else is seen as bytes.
    pub fn complete(&mut self) {
        let mut typed = 0;
        loop {
            program::interrupt::poll();
            while let Some(index) = self.waiting.pop_front() {
                let is_freed =
                    matches!(self.nodes[index].what, What::Block(block) if block.ended.is_some());
                if let Some(value) = self.nodes[index].value.clone().filter(|_| !is_freed) {
                    self.nodes[index].edges = self.follow(&value);
                }
            }
            let Some(index) = (typed..self.nodes.len()).find(|&it| self.nodes[it].value.is_none())
            else {
                return;
            };
            typed = index + 1;
            let What::Block(block) = self.nodes[index].what else { continue };
            match allocation::lasting_type(self.machine, block) {
                Some(element) => self.give_type(index, &element),
                None => {
                    self.nodes[index].value = Some(Typed::raw(
                        self.machine.target(),
                        block.range.clone(),
                        raw_unit(self.machine, block),
                    ));
                    self.waiting.push_back(index);
                }
            }
        }
    }
}

/// Bytes if the block starts like text, and otherwise words.
fn raw_unit(machine: &Machine, block: &Object) -> u64 {
    let start = memory::read(machine, block.range.start, 2).unwrap_or_default();
    let is_text =
        start.iter().all(|byte| byte.is_some_and(|it| it.is_ascii_graphic() || it == b' '));
    if is_text { 1 } else { machine.target().word() }
}
