//! The order in which gcc gives slots to scalars whose address is not taken.
//!
//! It is that of their first SSA names. gcc makes names first for the variables that need a phi
//! node, in order of declaration, and then for the rest as a walk of the dominator tree meets
//! them. So a loop's counter lies above a variable that was declared before it.

use super::body::{Area, Body, SlotId};
use super::code::{Anchor, Operand, Use};
use super::flow::{self, Block};

/// Scalars that the code never mentions are left out.
pub fn scalar_order(body: &Body) -> Vec<SlotId> {
    let blocks = flow::blocks(body);
    let graph = Graph::new(&blocks);
    let mut defined = Sets::new(blocks.len(), body.slots.len());
    let mut live = Sets::new(blocks.len(), body.slots.len());
    let mut order = Vec::new();
    let mut met = vec![false; body.slots.len()];
    for block in graph.dominator_preorder() {
        for instruction in &body.code[blocks[block].code.clone()] {
            for (position, operand) in instruction.operands.iter().enumerate().rev() {
                let Operand::Memory(memory, _) = operand else { continue };
                let Anchor::Slot(slot) = memory.anchor else { continue };
                if body.slot(slot).area != Area::Scalar {
                    continue;
                }
                let usage = instruction.use_of(position);
                if usage != Use::Write && !defined.contains(block, slot) {
                    live.insert(block, slot);
                }
                if usage != Use::Read {
                    defined.insert(block, slot);
                }
                if !std::mem::replace(&mut met[slot.0 as usize], true) {
                    order.push(slot);
                }
            }
        }
    }
    if order.len() > 1 {
        spread_liveness(&blocks, &graph.postorder, &defined, &mut live);
        let merged = graph.merges(&defined);
        let mut with_phi = Sets::new(1, body.slots.len());
        for (index, (merged, live)) in merged.words.iter().zip(&live.words).enumerate() {
            with_phi.words[index % with_phi.width] |= merged & live;
        }
        order.sort_by_key(|&slot| if with_phi.contains(0, slot) { slot.0 } else { u32::MAX });
    }
    order
}

/// Grows `live` from what each block reads first to all that is live on entry to it.
fn spread_liveness(blocks: &[Block], postorder: &[usize], defined: &Sets, live: &mut Sets) {
    let width = live.width;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in postorder {
            for &next in &blocks[block].successors {
                for word in 0..width {
                    let at = block * width + word;
                    changed |= live.add(at, live.words[next * width + word] & !defined.words[at]);
                }
            }
        }
    }
}

/// A set of slots for each block.
struct Sets {
    width: usize,
    words: Vec<u64>,
}

impl Sets {
    fn new(blocks: usize, slots: usize) -> Sets {
        let width = slots.div_ceil(64);
        Sets { width, words: vec![0; blocks * width] }
    }

    fn contains(&self, block: usize, slot: SlotId) -> bool {
        self.words[block * self.width + slot.0 as usize / 64] >> (slot.0 % 64) & 1 != 0
    }

    fn insert(&mut self, block: usize, slot: SlotId) {
        self.add(block * self.width + slot.0 as usize / 64, 1 << (slot.0 % 64));
    }

    /// Returns whether any bit was new.
    fn add(&mut self, word: usize, bits: u64) -> bool {
        let new = bits & !self.words[word];
        self.words[word] |= new;
        new != 0
    }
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
    fn merges(&self, defined: &Sets) -> Sets {
        let width = defined.width;
        let mut merged = Sets { width, words: vec![0; defined.words.len()] };
        let mut visited_for = vec![UNREACHED; self.dominators.len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            visited_for.fill(UNREACHED);
            for &(mut from, to) in &self.edges {
                while from != self.dominators[to] && visited_for[from] != to {
                    visited_for[from] = to;
                    for word in 0..width {
                        let at = from * width + word;
                        changed |=
                            merged.add(to * width + word, defined.words[at] | merged.words[at]);
                    }
                    from = self.dominators[from];
                }
            }
        }
        merged
    }
}
