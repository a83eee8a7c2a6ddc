//! The graph of a function's basic blocks, and the little tidying that gcc does even at -O0.

use std::ops::Range;

use asm::Label;
use iced_x86::Mnemonic;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::body::Body;
use super::code::{Form, Instruction};

pub struct Block {
    pub code: Range<usize>,
    pub successors: SmallVec<[usize; 2]>,
}

/// In the order of the code; the first is the entry.
pub fn blocks(body: &Body) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut block_of = FxHashMap::default();
    let mut start = 0;
    let mut close = |blocks: &mut Vec<Block>, end: usize| {
        if start < end {
            blocks.push(Block { code: start..end, successors: SmallVec::new() });
            start = end;
        }
    };
    for (index, instruction) in body.code.iter().enumerate() {
        match instruction.form {
            Form::Label(label) => {
                close(&mut blocks, index);
                block_of.insert(label, blocks.len());
            }
            Form::Jump(_) | Form::Branch(..) | Form::Dispatch(_) | Form::Fork(_) => {
                close(&mut blocks, index + 1)
            }
            _ => {}
        }
    }
    close(&mut blocks, body.code.len());

    let count = blocks.len();
    let mut anywhere = None;
    for (index, block) in blocks.iter_mut().enumerate() {
        let last = &body.code[block.code.end - 1].form;
        let (targets, falls_through) = match last {
            Form::Jump(label) => (std::slice::from_ref(label), false),
            Form::Branch(_, label) => (std::slice::from_ref(label), true),
            Form::Dispatch(table) if body.tables[*table as usize].label.is_none() => {
                anywhere = Some(&body.tables[*table as usize].targets);
                block.successors.push(count);
                continue;
            }
            Form::Dispatch(table) => (&body.tables[*table as usize].targets[..], false),
            Form::Fork(table) => (&body.tables[*table as usize].targets[..], true),
            _ => (&[][..], true),
        };
        for &target in targets.iter().filter_map(|label| block_of.get(label)) {
            block.successors.push(target);
        }
        if falls_through && index + 1 < count {
            // The edge for a true condition comes first: a loop's goes back, an `if`'s straight on.
            let skips_ahead =
                matches!(last, Form::Branch(..)) && block.successors.first() > Some(&index);
            block
                .successors
                .insert(if skips_ahead { 0 } else { block.successors.len() }, index + 1);
        }
    }
    // As under gcc, all computed `goto`s go through one empty block, so that edges stay few.
    if let Some(labels) = anywhere {
        let successors = labels.iter().filter_map(|label| block_of.get(label).copied()).collect();
        blocks.push(Block { code: 0..0, successors });
    }
    blocks
}

/// The blocks that can be reached, each after those that it leads to first.
pub fn postorder(blocks: &[Block]) -> Vec<usize> {
    let mut order = Vec::with_capacity(blocks.len());
    let mut seen = vec![false; blocks.len()];
    let mut path = vec![(0, 0)];
    seen[0] = true;
    while let Some((block, edge)) = path.pop() {
        let Some(&next) = blocks[block].successors.get(edge) else {
            order.push(block);
            continue;
        };
        path.push((block, edge + 1));
        if !std::mem::replace(&mut seen[next], true) {
            path.push((next, 0));
        }
    }
    order
}

pub fn simplify(body: &mut Body) {
    shorten_jump_chains(&mut body.code);
    drop_unreachable(body);
    drop_jumps_to_next(&mut body.code);
}

/// A jump that is a statement of its own stays in the chain, so that a step can stop at it.
fn shorten_jump_chains(code: &mut [Instruction]) {
    let mut onward: FxHashMap<Label, Label> = FxHashMap::default();
    let mut next_jump = None;
    for instruction in code.iter().rev() {
        match instruction.form {
            Form::Label(label) => onward.extend(next_jump.map(|target| (label, target))),
            Form::Position(_) => {}
            Form::Jump(target) if !instruction.starts_statement && instruction.reads == 0 => {
                next_jump = Some(onward.get(&target).copied().unwrap_or(target));
            }
            _ => next_jump = None,
        }
    }
    if onward.is_empty() {
        return;
    }
    for instruction in code {
        if let Form::Jump(target) | Form::Branch(_, target) = &mut instruction.form {
            *target = onward.get(target).copied().unwrap_or(*target);
        }
    }
}

fn drop_unreachable(body: &mut Body) {
    let blocks = blocks(body);
    let mut reached = vec![false; body.code.len()];
    for block in postorder(&blocks) {
        reached[blocks[block].code.clone()].fill(true);
    }
    let mut reached = reached.into_iter();
    body.code.retain(|instruction| {
        let needed = match instruction.form {
            Form::Label(_) | Form::Position(_) | Form::Reserve => true,
            Form::Keep => instruction.reads == 0,
            _ => false,
        };
        reached.next() == Some(true) || needed
    });
}

fn drop_jumps_to_next(code: &mut [Instruction]) {
    let mut labels_ahead = Vec::new();
    for instruction in code.iter_mut().rev() {
        match instruction.form {
            Form::Label(label) => labels_ahead.push(label),
            Form::Jump(target) if labels_ahead.contains(&target) => {
                instruction.form = Form::Keep;
                if instruction.starts_statement {
                    (instruction.form, instruction.mnemonic) = (Form::Read, Mnemonic::Nop);
                    labels_ahead.clear();
                }
            }
            _ if instruction.makes_code() => labels_ahead.clear(),
            _ => {}
        }
    }
}
