//! Giving one handler to a run of operations, which saves the jumps between them.
//!
//! The operations stay as they are, each with a handler that could start from it. So a fused run
//! can still decline at any of its instructions, and counts steps exactly.

use std::any::TypeId;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::idioms;
use super::op::{Handler, Kind, Op};

pub struct Idiom {
    /// At least two.
    pub steps: Vec<TypeId>,
    pub handler: Handler,
}

/// By their first two steps.
type Idioms = FxHashMap<(TypeId, TypeId), Vec<Idiom>>;

fn idioms_for(word: usize) -> &'static Idioms {
    static TABLES: [OnceLock<Idioms>; 2] = [const { OnceLock::new() }; 2];
    TABLES[usize::from(word == 8)].get_or_init(|| {
        let mut table = Idioms::default();
        for idiom in if word == 8 { idioms::of_x86_64() } else { idioms::of_i386() } {
            table.entry((idiom.steps[0], idiom.steps[1])).or_default().push(idiom);
        }
        table
    })
}

/// Covers the trace with as few handlers as it can.
pub fn fuse(trace: &[(Kind, Op)], word: usize) -> Vec<Op> {
    let table = idioms_for(word);
    let ids: Vec<_> = trace.iter().map(|(kind, _)| kind.id).collect();
    let mut ops: Vec<_> =
        trace.iter().map(|&(kind, op)| Op { handler: kind.handler, ..op }).collect();
    let mut handlers_from = vec![0; ids.len() + 1];
    for start in (0..ids.len()).rev() {
        handlers_from[start] = 1 + handlers_from[start + 1];
        let candidates = ids.get(start + 1).and_then(|&second| table.get(&(ids[start], second)));
        for idiom in
            candidates.into_iter().flatten().filter(|it| ids[start..].starts_with(&it.steps))
        {
            let handlers = 1 + handlers_from[start + idiom.steps.len()];
            if handlers <= handlers_from[start] {
                (handlers_from[start], ops[start].handler) = (handlers, idiom.handler);
            }
        }
    }
    ops
}
