//! The order in which gcc gives slots to scalars whose address is not taken.
//!
//! It is that of their first SSA names. gcc makes names first for the variables that need a phi
//! node, in order of declaration, and then for the rest as a walk of the dominator tree meets
//! them. So a loop's counter lies above a variable that was declared before it.

use super::body::{Area, Body, SlotId};
use super::code::{Anchor, Memory, Operand, Use};
use super::flow::{self, Block};

/// Scalars that the code never mentions are left out.
pub fn scalar_order(body: &Body) -> Vec<SlotId> {
    let blocks = flow::blocks(body);
    let graph = Graph::new(&blocks);
    let mut order = Vec::new();
    let mut mentions: Vec<Vec<(usize, Use)>> = vec![Vec::new(); body.slots.len()];
    for block in graph.dominator_preorder() {
        for instruction in &body.code[blocks[block].code.clone()] {
            for (position, operand) in instruction.operands.iter().enumerate().rev() {
                if let Operand::Memory(Memory { anchor: Anchor::Slot(slot), .. }, _) = *operand
                    && body.slot(slot).area == Area::Scalar
                {
                    let mentions = &mut mentions[slot.0 as usize];
                    order.extend(mentions.is_empty().then_some(slot));
                    mentions.push((block, instruction.use_of(position)));
                }
            }
        }
    }
    if order.len() < 2 {
        return order;
    }
    let mut needs_phi = vec![false; body.slots.len()];
    for group in order.chunks(Set::BITS as usize) {
        program::interrupt::poll();
        let found =
            with_phi(&blocks, &graph, group.iter().map(|slot| &mentions[slot.0 as usize][..]));
        for (bit, slot) in group.iter().enumerate() {
            needs_phi[slot.0 as usize] = found >> bit & 1 != 0;
        }
    }
    order.sort_by_key(|slot| if needs_phi[slot.0 as usize] { slot.0 } else { u32::MAX });
    order
}

/// Variables are taken a word's worth at a time, so that memory grows only with the blocks.
type Set = u64;

/// The variables that are live where two of their definitions meet. Each is given by the block and
/// the kind of its every use.
fn with_phi<'a>(
    blocks: &[Block],
    graph: &Graph,
    variables: impl Iterator<Item = &'a [(usize, Use)]>,
) -> Set {
    let (mut defined, mut live) = (vec![0; blocks.len()], vec![0; blocks.len()]);
    for (index, mentions) in variables.enumerate() {
        for &(block, usage) in mentions {
            if usage != Use::Write {
                live[block] |= 1 << index & !defined[block];
            }
            if usage != Use::Read {
                defined[block] |= 1 << index;
            }
        }
    }
    spread_liveness(blocks, &graph.postorder, &defined, &mut live);
    graph.merges(&defined).into_iter().zip(live).fold(0, |all, (merged, live)| all | merged & live)
}

/// Grows `live` from what each block reads first to all that is live on entry to it.
fn spread_liveness(blocks: &[Block], postorder: &[usize], defined: &[Set], live: &mut [Set]) {
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in postorder {
            for &next in &blocks[block].successors {
                let passed_on = live[next] & !defined[block];
                changed |= add(&mut live[block], passed_on);
            }
        }
    }
}

/// Returns whether any was new.
fn add(set: &mut Set, more: Set) -> bool {
    let new = more & !*set;
    *set |= new;
    new != 0
}

struct Graph {
    postorder: Vec<usize>,
    /// As (from, to), in reverse postorder of the first.
    edges: Vec<(usize, usize)>,
    /// Each reachable block's immediate dominator; the entry is its own.
    dominators: Vec<usize>,
}

const UNREACHED: usize = usize::MAX;

impl Graph {
    fn new(blocks: &[Block]) -> Graph {
        let postorder = flow::postorder(blocks);
        let mut rank = vec![0; blocks.len()];
        for (position, &block) in postorder.iter().enumerate() {
            rank[block] = position;
        }
        let edges: Vec<_> = (postorder.iter().rev())
            .flat_map(|&from| blocks[from].successors.iter().map(move |&to| (from, to)))
            .collect();
        let mut dominators = vec![UNREACHED; blocks.len()];
        dominators[0] = 0;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &(from, to) in &edges {
                let (mut a, mut b) = (from, dominators[to]);
                while b != UNREACHED && a != b {
                    if rank[a] < rank[b] { a = dominators[a] } else { b = dominators[b] }
                }
                changed |= std::mem::replace(&mut dominators[to], a) != a;
            }
        }
        Graph { postorder, edges, dominators }
    }

    /// Blocks with the same dominator come in reverse postorder.
    fn dominator_preorder(&self) -> Vec<usize> {
        let count = self.dominators.len();
        let (mut first_child, mut next_sibling) = (vec![None; count], vec![None; count]);
        for &block in self.postorder.iter().filter(|&&block| block != 0) {
            next_sibling[block] = first_child[self.dominators[block]].replace(block);
        }
        let mut order = Vec::with_capacity(count);
        let mut waiting = vec![0];
        while let Some(block) = waiting.pop() {
            order.push(block);
            waiting.extend(next_sibling[block].into_iter().chain(first_child[block]));
        }
        order
    }

    /// The variables of which two definitions meet at each block: the iterated dominance frontier.
    fn merges(&self, defined: &[Set]) -> Vec<Set> {
        let mut merged = vec![0; defined.len()];
        let mut visited_for = vec![UNREACHED; self.dominators.len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            visited_for.fill(UNREACHED);
            for &(mut from, to) in &self.edges {
                while from != self.dominators[to] && visited_for[from] != to {
                    visited_for[from] = to;
                    let arriving = defined[from] | merged[from];
                    changed |= add(&mut merged[to], arriving);
                    from = self.dominators[from];
                }
            }
        }
        merged
    }
}
