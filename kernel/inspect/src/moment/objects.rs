//! Chooses which globals and heap blocks to draw, and folds the rest.

use std::collections::VecDeque;
use std::ops::Range;

use machine::Machine;
use program::object::SectionKind;

use super::allocation::{self, is_the_users};
use super::frames::Draft;
use super::globals;
use super::graph::{Graph, Node, What};
use super::item::{Content, Item};
use super::rows::Reader;
use super::{Cell, Fold, Known, Object, Pointer, PointerKind, Role, Row, Scope, Slot, Value};
use crate::Limits;
use crate::value::{Activation, Typed, places};

/// How many globals are searched for what holds a heap block.
const MOST_GLOBALS: usize = 200;
/// How many heap blocks are looked at for one that nothing leads to. The rest are only counted.
const MOST_BLOCKS: usize = 1000;

pub struct Objects<'a> {
    pub items: Vec<Item<'a>>,
    pub folds: Vec<Object>,
    pub hidden_blocks: usize,
    pub hidden_globals: usize,
}

/// `drafts` have been read, so that it is known which of their pointers are in sight.
pub fn choose<'a>(
    reader: &Reader<'a>,
    drafts: &[Draft<'a>],
    named: &[u64],
    known: &Known,
    most_nodes: usize,
) -> Objects<'a> {
    let machine = reader.now;
    let top = drafts
        .first()
        .and_then(|draft| draft.items.first())
        .map_or(machine.stack_pointer(), |it| it.slot.range.end);
    let mut graph = Graph::new(machine, machine.stack_range().start..top, most_nodes);
    let mut roots: Vec<usize> = Vec::new();
    let live = drafts.iter().rev().filter(|draft| draft.activation.is_some());
    for item in
        live.flat_map(|draft| draft.items.iter().filter(|it| !is_idle_argument(draft, it, known)))
    {
        if let (Content::Typed(value), Scope::Visible | Scope::Shadowed) =
            (&item.content, item.slot.scope)
        {
            let edges = graph.follow(value);
            roots
                .extend(edges.iter().filter(|it| is_in_sight(&item.slot, it.home)).map(|it| it.to));
        }
    }
    let globals = globals::in_use(machine, drafts, known, reader.limits.blocks);
    let strays = strays(machine, reader.marks);
    let marked = reader.marks.iter().map(|it| it.start).chain(strays.iter().map(|it| it.owner));
    let first: Vec<usize> =
        marked.chain(named.iter().copied()).filter_map(|it| graph.reach(it, None, None)).collect();
    roots.splice(0..0, first);
    roots.extend(globals.first.iter().filter_map(|&address| graph.reach(address, None, None)));
    graph.complete();
    let changed =
        reader.written.iter().rev().take(2).filter_map(|bytes| {
            graph.nodes.iter().position(|node| node.range.contains(&bytes.start))
        });
    roots.extend(changed.collect::<Vec<_>>());

    let mut selection = Selection {
        reader,
        items: Vec::new(),
        is_seen: Vec::new(),
        counts: [0; 2],
        hidden_globals: globals.more,
    };
    selection.spread(&graph, roots);
    // Loose instructions have no business with the blocks of earlier C cells.
    let activations = || drafts.iter().filter_map(|draft| draft.activation);
    let is_all_assembly =
        activations().count() > 0 && activations().all(|it| it.function().is_none());
    let is_from_c = |block: &machine::Object| {
        Activation::new(machine, None, block.made.pc).function().is_some()
    };
    let mut blocks: Vec<_> = machine.blocks_in(..).take(MOST_BLOCKS).collect();
    let beyond = machine.block_count().saturating_sub(MOST_BLOCKS);
    blocks.retain(|block| {
        is_the_users(block) && !(is_all_assembly && is_from_c(block) && !graph.has(block))
    });
    if beyond > 0 || blocks.iter().any(|block| !graph.has(block)) {
        let old = graph.nodes.len();
        let owners: Vec<usize> = (globals::all(machine).take(MOST_GLOBALS))
            .filter_map(|address| graph.reach(address, None, None))
            .collect();
        graph.complete();
        let holds_new = |&it: &usize| {
            graph.nodes[it]
                .edges
                .iter()
                .any(|edge| edge.to >= old && matches!(graph.nodes[edge.to].what, What::Block(_)))
        };
        selection.spread(&graph, owners.into_iter().filter(holds_new).collect());
    }
    // What nothing leads to is leaked, or held by a frame that was folded.
    let most = reader.limits.blocks.min(selection.counts[0] + reader.limits.blocks.div_ceil(3));
    for block in blocks.iter().take(4 * reader.limits.blocks) {
        if selection.counts[0] < most && !graph.has(block) {
            let root = graph.reach(block.range.start, None, None);
            graph.complete();
            selection.spread(&graph, root.into_iter().collect());
        }
    }
    // One that a pointer led to has been drawn, or counted a second time.
    let seen = graph.nodes.iter().zip(&selection.is_seen).filter(|&(_, &is_seen)| is_seen);
    let statics = seen.filter(|(node, _)| matches!(node.what, What::Static(_)));
    let met = statics.filter(|(node, _)| globals.is_among_the_rest(machine, node.range.start));
    selection.hidden_globals = selection.hidden_globals.saturating_sub(met.count());
    let mut objects = selection.finish(&graph, blocks.len() + beyond);
    for stray in strays {
        let owner = objects.items.iter_mut().find(|it| it.slot.range.start == stray.owner);
        owner.into_iter().for_each(|item| item.strays.push(stray.bytes.clone()));
    }
    objects
}

/// Marked bytes that lie in no object, and the start of the nearest.
struct Stray {
    bytes: Range<u64>,
    owner: u64,
}

fn strays(machine: &Machine, marks: &[Range<u64>]) -> Vec<Stray> {
    const FURTHEST: u64 = 4096;
    let stray = |mark: &Range<u64>| {
        let last = mark.end.checked_sub(1).filter(|it| !machine.stack_range().contains(it))?;
        let below = (1..=64)
            .find_map(|back| places::in_image(machine.image(), mark.start.checked_sub(back)?));
        let global = places::in_image(machine.image(), mark.start).or(below).map(|it| it.range());
        let blocks =
            [machine.blocks_in(..mark.start).next_back(), machine.blocks_in(mark.start..).next()];
        let objects = blocks.into_iter().flatten().map(|block| block.range.clone()).chain(global);
        let distance = |it: &Range<u64>| {
            mark.start.saturating_sub(it.end).max(it.start.saturating_sub(mark.end))
        };
        let nearest = objects.min_by_key(distance).filter(|it| distance(it) < FURTHEST)?;
        let is_freed = machine.freed_blocks().any(|block| block.range.contains(&mark.start));
        let is_owned = places::in_image(machine.image(), last).is_some()
            || (is_freed && !nearest.contains(&mark.start));
        let bytes = match mark.start < nearest.start {
            true => mark.start..mark.end.min(nearest.start),
            false => mark.start.max(nearest.end)..mark.end,
        };
        (!bytes.is_empty() && !is_owned).then_some(Stray { bytes, owner: nearest.start })
    };
    marks.iter().take(4).filter_map(stray).collect()
}

fn is_in_sight(slot: &Slot, home: u64) -> bool {
    slot.cells().any(|cell| cell.range.start == home && cell.pointer().is_some())
}

/// Most programs declare `argv` and never use it.
fn is_idle_argument(draft: &Draft, item: &Item, known: &Known) -> bool {
    let name = &item.slot.name;
    let is_used = |at: &program::Location| {
        let key = (at.source.name.clone(), name.clone());
        known.is_named_twice.get(key, || at.source.text.matches(name).nth(1).is_some())
    };
    draft.frame.function == "main"
        && item.slot.role == Role::Parameter
        && !draft.frame.location.as_ref().is_some_and(is_used)
}

struct Selection<'r, 'a> {
    reader: &'r Reader<'a>,
    /// With the index of each one's node.
    items: Vec<(usize, Item<'a>)>,
    is_seen: Vec<bool>,
    /// Heap blocks, and others.
    counts: [usize; 2],
    hidden_globals: usize,
}

impl<'a> Selection<'_, 'a> {
    /// Takes the nearest nodes first, along pointers that are in sight, until the limit.
    fn spread(&mut self, graph: &Graph<'a>, roots: Vec<usize>) {
        self.is_seen.resize(graph.nodes.len(), false);
        let is_large = graph.nodes.len() > 3 * self.reader.limits.blocks
            && self.reader.limits.blocks == Limits::default().blocks;
        // Half of a long list says as much as all that would fit, unless a count was asked for.
        let most = if is_large { self.reader.limits.blocks / 2 } else { self.reader.limits.blocks };
        let mut queue: VecDeque<(usize, bool)> =
            roots.into_iter().map(|root| (root, true)).collect();
        while let Some((index, is_root)) = queue.pop_front() {
            let node = &graph.nodes[index];
            let class = usize::from(!matches!(node.what, What::Block(_)));
            if self.is_seen[index] {
                continue;
            }
            let most = match is_root || class == 1 {
                _ if self.reader.is_crowded() => most.min(Limits::default().blocks),
                true => self.reader.limits.blocks,
                false => most,
            };
            if self.counts[class] >= most {
                self.is_seen[index] = class == 1;
                self.hidden_globals += class;
                continue;
            }
            self.is_seen[index] = true;
            self.counts[class] += 1;
            let mut item = item_of(self.reader, node);
            item.read(self.reader);
            let in_sight = node.edges.iter().filter(|edge| is_in_sight(&item.slot, edge.home));
            for edge in in_sight {
                // What a global points to is as near as what a local does.
                match class {
                    1 => queue.push_front((edge.to, true)),
                    _ => queue.push_back((edge.to, false)),
                }
            }
            self.items.push((index, item));
        }
    }

    fn finish(mut self, graph: &Graph<'a>, all: usize) -> Objects<'a> {
        let folds = self.folds(graph);
        let is_live = |node: &Node| matches!(node.what, What::Block(it) if it.ended.is_none() && is_the_users(it));
        let drawn = self.items.iter().filter(|(index, _)| is_live(&graph.nodes[*index])).count();
        let folded: usize =
            folds.iter().filter_map(|it| it.fold.as_ref()).map(|it| it.blocks).sum();

        let mut items: Vec<Item> = self.items.into_iter().map(|(_, item)| item).collect();
        items.sort_by_key(|it| (it.slot.role != Role::Global, it.slot.role, it.slot.range.start));
        Objects {
            items,
            folds,
            hidden_blocks: all.saturating_sub(drawn + folded),
            hidden_globals: self.hidden_globals,
        }
    }

    /// One fold for each connected group of hidden blocks that a shown pointer leads to. The
    /// subtrees of one node share a fold, or a tree would end in a long row of them.
    fn folds(&mut self, graph: &Graph<'a>) -> Vec<Object> {
        self.is_seen.resize(graph.nodes.len(), false);
        let mut group_of: Vec<Option<usize>> = vec![None; graph.nodes.len()];
        let mut folds: Vec<Object> = Vec::new();
        for (index, item) in &self.items {
            let is_tree = item.slot.forward_links() > 1;
            let mut shared = None;
            let edges =
                graph.nodes[*index].edges.iter().filter(|it| is_in_sight(&item.slot, it.home));
            for edge in edges.filter(|edge| {
                !self.is_seen[edge.to] && matches!(graph.nodes[edge.to].what, What::Block(_))
            }) {
                let group = group_of[edge.to].unwrap_or_else(|| {
                    let group = shared.unwrap_or(folds.len());
                    let new = self.fold_from(graph, edge.to, group, &mut group_of);
                    match folds.get_mut(group).and_then(|it| it.fold.as_mut()) {
                        Some(fold) => fold.blocks += new.fold.map_or(0, |it| it.blocks),
                        None => folds.push(new),
                    }
                    shared = is_tree.then_some(group);
                    group
                });
                folds[group].fold.iter_mut().for_each(|fold| fold.entries.push(edge.address));
            }
        }
        folds
    }

    fn fold_from(
        &self,
        graph: &Graph,
        first: usize,
        group: usize,
        group_of: &mut [Option<usize>],
    ) -> Object {
        let (mut blocks, mut exits, mut waiting) = (0, Vec::new(), vec![first]);
        group_of[first] = Some(group);
        while let Some(index) = waiting.pop() {
            blocks += 1;
            for edge in graph.nodes[index]
                .edges
                .iter()
                .filter(|it| matches!(graph.nodes[it.to].what, What::Block(_)))
            {
                if self.is_seen[edge.to] {
                    exits.push(*edge);
                } else if group_of[edge.to].replace(group).is_none() {
                    waiting.push(edge.to);
                }
            }
        }
        // The last one found lies furthest along, where a list comes out again.
        let rows = exits.last().filter(|_| exits.len() <= 3).map(|edge| {
            let pointer = Pointer {
                address: edge.address,
                kind: PointerKind::Valid,
                name: String::new(),
                size: 0,
            };
            Row {
                link: true,
                cells: vec![Cell { value: Value::Pointer(pointer), ..Cell::default() }],
                ..Row::default()
            }
        });
        let slot = Slot { role: Role::Heap, rows: rows.into_iter().collect(), ..Slot::default() };
        Object { slot, fold: Some(Fold { blocks, has_more: graph.is_full(), entries: Vec::new() }) }
    }
}

fn item_of<'a>(reader: &Reader<'a>, node: &Node<'a>) -> Item<'a> {
    let machine = reader.now;
    let value =
        node.value.clone().unwrap_or_else(|| Typed::raw(machine.target(), node.range.clone(), 1));
    let mut item = match &node.what {
        What::Block(block) => {
            let mut item = Item::typed(Role::Heap, "", value.clone())
                .from(allocation::description(machine, block));
            item.is_new = reader.before.is_some_and(|before| block.made.step >= before.steps());
            item.slot.scope = if block.ended.is_some() { Scope::Freed } else { Scope::Visible };
            item
        }
        What::Static(place) => {
            let section = machine.image().site(node.range.start).map(|site| site.section.kind);
            let role =
                if section == Some(SectionKind::Rodata) { Role::ReadOnly } else { Role::Global };
            let owner = place.owner.map_or(String::new(), |name| format!(", static in {name}"));
            let origin = format!("in {}{owner}", section.map_or("", SectionKind::name));
            Item::typed(role, &place.name, value.clone()).from(origin)
        }
        What::Elsewhere if machine.stack_range().contains(&node.range.start) => {
            Item::typed(Role::Argument, "", value.clone()).from("put there at start-up")
        }
        What::Elsewhere => Item::typed(Role::Global, "", value.clone()).from("in libc"),
    };
    if matches!(node.what, What::Block(block) if !is_the_users(block)) {
        (item.slot.ty, item.content) =
            ("FILE".to_owned(), Content::Words("the library's own".to_owned()));
    }
    item.slot.range = node.range.clone();
    if node.is_row {
        item.content = Content::Across(value);
    }
    item
}
