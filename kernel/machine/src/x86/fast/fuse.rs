//! Giving one handler to a run of operations, which saves the jumps between them.
//!
//! The operations stay as they are, each with a handler that could start from it. So a fused run
//! can still decline at any of its instructions, and counts steps exactly.

use std::any::TypeId;
use std::marker::PhantomData;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::idioms;
use super::op::{Handler, Kind, Next, Op, Run, Step};
use crate::cpu::Register;

/// Register fields of an `Op`, as bits.
pub const FIRST: u8 = 1;
pub const SECOND: u8 = 2;
pub const BOTH: u8 = FIRST | SECOND;
pub const BASE: u8 = 4;
pub const INDEX: u8 = 8;

/// A step compiled for rax in those fields, so that a value can pass from one step to the next
/// without going through the register file.
pub struct OnRax<S, const FIELDS: u8>(PhantomData<S>);

impl<S: Step, const FIELDS: u8> Step for OnRax<S, FIELDS> {
    #[inline(always)]
    fn run(run: &mut Run, op: &Op) -> Option<Next> {
        if FIELDS == 0 {
            return S::run(run, op);
        }
        let first = if FIELDS & FIRST != 0 { Register::RAX } else { op.first };
        let second = if FIELDS & SECOND != 0 { Register::RAX } else { op.second };
        let base = if FIELDS & BASE != 0 { Register::RAX } else { op.base };
        let index = if FIELDS & INDEX != 0 { Register::RAX } else { op.index };
        S::run(run, &Op { first, second, base, index, ..*op })
    }
}

fn fields_on_rax(op: &Op) -> u8 {
    let fields = [(op.first, FIRST), (op.second, SECOND), (op.base, BASE), (op.index, INDEX)];
    fields.iter().filter(|(register, _)| *register == Register::RAX).map(|(_, field)| field).sum()
}

pub struct Idiom {
    /// At least two, each with the fields that must hold rax.
    pub steps: Vec<(TypeId, u8)>,
    pub handler: Handler,
}

impl Idiom {
    fn begins(&self, trace: &[(Kind, Op)]) -> bool {
        let matches = |(&(id, fields), (kind, op)): (&(TypeId, u8), &(Kind, Op))| {
            id == kind.id && fields & !fields_on_rax(op) == 0
        };
        self.steps.len() <= trace.len() && self.steps.iter().zip(trace).all(matches)
    }
}

/// By their first two steps.
type Idioms = FxHashMap<(TypeId, TypeId), Vec<Idiom>>;

fn idioms_for(word: usize) -> &'static Idioms {
    static TABLES: [OnceLock<Idioms>; 2] = [const { OnceLock::new() }; 2];
    TABLES[usize::from(word == 8)].get_or_init(|| {
        let mut table = Idioms::default();
        for idiom in if word == 8 { idioms::of_x86_64() } else { idioms::of_i386() } {
            table.entry((idiom.steps[0].0, idiom.steps[1].0)).or_default().push(idiom);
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
        for idiom in candidates.into_iter().flatten().filter(|it| it.begins(&trace[start..])) {
            let handlers = 1 + handlers_from[start + idiom.steps.len()];
            if handlers <= handlers_from[start] {
                (handlers_from[start], ops[start].handler) = (handlers, idiom.handler);
            }
        }
    }
    ops
}
