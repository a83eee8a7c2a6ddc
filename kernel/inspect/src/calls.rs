//! The calls of a run, found by replaying it: their tree, and the depth of the stack over time.

use std::ops::Range;

use machine::{Call, Machine};

use crate::backtrace::arguments;
use crate::narration::callee_name;
use crate::travel::{Interrupted, Traveller};
use crate::value::Activation;

/// After this many calls the replay no longer stops at each, and the depth is only sampled.
const MOST_COUNTED: u64 = 1_000_000;
const CHART_POINTS: u64 = 500;

pub struct CallsRequest {
    pub from: u64,
    /// The calls under way at this step are marked.
    pub current: u64,
    pub most: usize,
    pub levels: usize,
}

#[derive(Debug, Default)]
pub struct CallTree {
    /// In the order of the calls.
    pub nodes: Vec<CallNode>,
    pub steps: Range<u64>,
    /// From each of these steps on, the most frames of the user's that were on the stack. A peak
    /// too brief to be seen is widened.
    pub depths: Vec<(u64, usize)>,
    pub deepest: usize,
    pub total: u64,
    /// Whether there were too many calls to count, so that every count is a lower bound.
    pub sampled: bool,
}

#[derive(Debug)]
pub enum CallNode {
    Call(ListedCall),
    /// Calls that are not listed, with those that they made.
    Folded {
        level: usize,
        count: u64,
    },
}

#[derive(Debug, Default)]
pub struct ListedCall {
    pub level: usize,
    pub function: String,
    pub arguments: Vec<String>,
    pub result: Option<String>,
    pub returned: bool,
    pub in_library: bool,
    pub is_current: bool,
    /// The step at which its `call` is next.
    pub step: u64,
}

/// A listed call that has not yet returned.
struct Open {
    call: Call,
    depth: usize,
    node: usize,
}

struct Gatherer<'a> {
    request: &'a CallsRequest,
    tree: CallTree,
    open: Vec<Open>,
    listed: usize,
    newest_call: Option<u64>,
    /// Where the innermost open call will have its parameters in place.
    awaited: Option<u64>,
}

pub fn calls(traveller: &mut Traveller, request: &CallsRequest) -> Result<CallTree, Interrupted> {
    let steps = request.from..traveller.run.last_step();
    let first_step = traveller.run.first_step();
    let spacing = ((steps.end - steps.start) / CHART_POINTS).max(1);
    let tree = CallTree { steps: steps.clone(), ..CallTree::default() };
    let mut gatherer =
        Gatherer { request, tree, open: Vec::new(), listed: 0, newest_call: None, awaited: None };
    let mut cursor = traveller.cursor(steps);
    loop {
        let awaited = gatherer.awaited;
        let machine = cursor.machine();
        gatherer.look(machine, spacing);
        if gatherer.awaited != awaited {
            machine.set_breakpoints(gatherer.awaited);
        }
        let sampled = gatherer.tree.sampled;
        let innermost = gatherer.open.last().map_or(0, |open| open.depth);
        machine.set_depths(Some(if sampled {
            innermost..=usize::MAX
        } else {
            machine.depth()..=machine.depth()
        }));
        if cursor.advance(if sampled { spacing } else { u64::MAX })?.is_none() {
            return Ok(gatherer.tree.counted_from(first_step));
        }
    }
}

impl CallTree {
    /// The live process's steps do not start from 0, but a run's as the user sees them do.
    fn counted_from(mut self, first_step: u64) -> CallTree {
        self.steps = self.steps.start - first_step..self.steps.end - first_step;
        self.depths.iter_mut().for_each(|(step, _)| *step -= first_step);
        for node in &mut self.nodes {
            if let CallNode::Call(call) = node {
                call.step = call.step.saturating_sub(first_step);
            }
        }
        self
    }
}

impl Gatherer<'_> {
    fn look(&mut self, machine: &Machine, spacing: u64) {
        let is_over = |open: &mut Open| {
            machine.calls().get(open.depth - 1).is_none_or(|it| it.step != open.call.step)
        };
        while let Some(open) = self.open.pop_if(is_over) {
            self.awaited = None;
            let listed = self.listed_call(open.node);
            listed.returned = machine.pc() == open.call.return_address;
            listed.result = listed
                .returned
                .then(|| Activation::new(machine, Some(open.call), open.call.function).result())
                .flatten();
            let current = self.request.current;
            self.listed_call(open.node).is_current &= current < machine.steps();
        }
        if let Some(&call) =
            machine.calls().last().filter(|call| Some(call.step) > self.newest_call)
        {
            self.newest_call = Some(call.step);
            if call.is_user() || machine.image().is_user_code(call.call_site) {
                self.enter(machine, call);
            }
        }
        if self.awaited.take_if(|address| *address == machine.pc()).is_some()
            && let Some(node) = self.open.last().map(|open| open.node)
        {
            let arguments = arguments(&Activation::running(machine));
            self.listed_call(node).arguments =
                arguments.into_iter().map(|(_, value)| brief(&value)).collect();
        }
        self.note_depth(machine, spacing);
    }

    fn enter(&mut self, machine: &Machine, call: Call) {
        self.tree.total += 1;
        self.tree.sampled |= self.tree.total >= MOST_COUNTED;
        let level = self.open.len();
        if self.listed >= self.request.most || level >= self.request.levels {
            match self.tree.nodes.last_mut() {
                Some(CallNode::Folded { level: same, count }) if *same == level => *count += 1,
                _ => self.tree.nodes.push(CallNode::Folded { level, count: 1 }),
            }
            return;
        }
        self.listed += 1;
        self.open.push(Open { call, depth: machine.calls().len(), node: self.tree.nodes.len() });
        let function = machine.image().site(call.function).and_then(|site| site.function());
        self.awaited = function
            .map(|(function, start)| (start + u64::from(function.body.start)).max(machine.pc()));
        self.tree.nodes.push(CallNode::Call(ListedCall {
            level,
            function: callee_name(machine, call.function),
            arguments: if function.is_some() { Vec::new() } else { vec!["…".to_owned()] },
            in_library: !call.is_user(),
            is_current: call.step < self.request.current,
            step: call.step,
            ..ListedCall::default()
        }));
    }

    fn note_depth(&mut self, machine: &Machine, spacing: u64) {
        let depth = machine.calls().last().map_or(0, |call| call.user_depth as usize);
        self.tree.deepest = self.tree.deepest.max(depth);
        let (step, points) = (machine.steps(), &mut self.tree.depths);
        let start = step - (step - self.tree.steps.start) % spacing;
        // The last point is the present depth, which holds from the next interval on.
        let before = points.pop().map_or(depth, |(from, before)| {
            points.extend((from < start).then_some((from, before)));
            before
        });
        match points.last_mut() {
            Some((from, peak)) if *from == start => *peak = depth.max(*peak),
            _ => points.push((start, if step == start { depth } else { depth.max(before) })),
        }
        points.push(((start + spacing).min(self.tree.steps.end), depth));
    }

    fn listed_call(&mut self, node: usize) -> &mut ListedCall {
        match &mut self.tree.nodes[node] {
            CallNode::Call(call) => call,
            CallNode::Folded { .. } => unreachable!("only listed calls are opened"),
        }
    }
}

/// A pointer by what it points to, since a tree of addresses teaches nothing.
pub fn brief(value: &str) -> String {
    match value.strip_prefix("0x").and_then(|rest| rest.split_once(' ')) {
        Some((_, target)) if target.starts_with('"') => target.to_owned(),
        Some((_, target)) if target.starts_with('<') && !target.contains(' ') => {
            format!("→{}", target.trim_matches(['<', '>']))
        }
        _ => value.to_owned(),
    }
}
