//! The calls of a run: their tree, and the depth of the stack over time.

mod chart;
mod tree;

use inspect::calls::{CallNode, CallTree};
use inspect::wording::{count, grouped};

use crate::scene::{Anchor, Pen, Scene};
use crate::{Figure, Fill, Page, Style};

const LEAST_CHART_WIDTH: i32 = 560;

/// One box of the tree.
struct Node {
    level: usize,
    call: String,
    result: String,
    step: String,
    fill: Fill,
}

pub fn calls(calls: &CallTree, style: &Style) -> Figure {
    let nodes: Vec<Node> = calls.nodes.iter().map(|node| label(node, style)).collect();
    let mut page = Page::new("Calls");
    page.corner = format!("steps {} to {}", grouped(calls.steps.start), grouped(calls.steps.end));
    let mut scene = tree::draw(&nodes);
    let mut text = tree::text(&nodes);
    if style.shows_values() {
        page.headline = headline(calls);
        let (left, top) = (scene.bounds().x, scene.bounds().bottom() + 24);
        let width = scene.bounds().width.max(LEAST_CHART_WIDTH);
        scene.text((left, top), Anchor::Start, "FRAMES ON THE STACK, BY STEP", Pen::HEADING);
        let mut below = Scene::new();
        chart::draw(&mut below, calls, width);
        scene.place(below, (left, top + 12));
        text += &format!("Frames over time: {}\n", chart::sparkline(calls));
    }
    for node in &nodes {
        let meaning = match node.fill {
            Fill::Highlight => "under way at the current moment",
            Fill::Code => "library function",
            Fill::Local => "call",
            _ => continue,
        };
        page.explain(node.fill, meaning);
    }
    page.figure(scene, &text)
}

fn headline(calls: &CallTree) -> String {
    let (made, deepest) = (count(calls.total, "call"), count(calls.deepest as u64, "frame"));
    let mut headline = match calls.sampled {
        false => format!("{made}; at its deepest the stack holds {deepest}."),
        true => {
            format!("Over {made}. After those, calls are not counted and the depth is sampled.")
        }
    };
    if calls.nodes.iter().any(|node| matches!(node, CallNode::Folded { .. })) {
        headline += " To see other calls, use --most, --depth or --from.";
    }
    headline
}

fn label(node: &CallNode, style: &Style) -> Node {
    match node {
        CallNode::Call(call) => {
            let values = |text: String| if style.shows_values() { text } else { "____".into() };
            let name = if style.shows_names() { &call.function } else { "____" };
            let arguments: Vec<String> = call.arguments.iter().cloned().map(values).collect();
            let result = match &call.result {
                _ if !call.returned => "did not return".to_owned(),
                Some(result) => format!("→ {}", values(result.clone())),
                None => String::new(),
            };
            let fill = match (call.is_current, call.in_library) {
                (true, _) => Fill::Highlight,
                (false, true) => Fill::Code,
                (false, false) => Fill::Local,
            };
            let (level, step) = (call.level, format!("step {}", call.step));
            Node { level, call: format!("{name}({})", arguments.join(", ")), result, step, fill }
        }
        &CallNode::Folded { level, count: calls } => {
            let (call, fill) = (count(calls, "more call"), Fill::Unused);
            Node { level, call, result: String::new(), step: String::new(), fill }
        }
    }
}
