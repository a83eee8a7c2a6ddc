//! Lays out a call tree: from the top down while that fits a page, and else as an outline.

use super::Node;
use crate::scene::{Anchor, Pen, Rect, Scene, Stroke};
use crate::{Fill, Ink, plain};

const WIDEST_TREE: i32 = 900;
const TALLEST_TREE: usize = 10;
const LONGEST_LABEL: i32 = 480;
const GAP: i32 = 10;
const EDGE: Stroke = Stroke::thin(Ink::Muted);
const RESULT: Pen = Pen::CODE.ink(Ink::Note);

/// `nodes` are in the order of their calls, so a node's parent is the last one a level up.
pub(super) fn draw(nodes: &[Node]) -> Scene {
    let mut scene = Scene::new();
    let mut right = 0;
    let fits = nodes.iter().all(|node| node.level < TALLEST_TREE) && {
        for subtree in subtrees(nodes) {
            top_down(&mut scene, subtree, right);
            right += span(subtree);
        }
        right <= WIDEST_TREE
    };
    if fits { scene } else { outline(nodes) }
}

pub(super) fn text(nodes: &[Node]) -> String {
    let row = |node: &Node| {
        vec![format!("{}{} {}", "  ".repeat(node.level), node.call, node.result), node.step.clone()]
    };
    plain::table(&nodes.iter().map(row).collect::<Vec<_>>())
}

fn subtrees(nodes: &[Node]) -> impl Iterator<Item = &[Node]> {
    nodes.chunk_by(|_, next| next.level > nodes[0].level)
}

fn box_width(node: &Node) -> i32 {
    Pen::CODE.width(&node.call).max(RESULT.width(&node.result)).max(Pen::REMARK.width(&node.step))
        + 12
}

fn children_span(tree: &[Node]) -> i32 {
    subtrees(&tree[1..]).map(span).sum()
}

fn span(tree: &[Node]) -> i32 {
    children_span(tree).max(box_width(&tree[0]) + GAP)
}

fn top_down(scene: &mut Scene, tree: &[Node], left: i32) -> Rect {
    let node = &tree[0];
    let (middle, width) = (left + span(tree) / 2, box_width(node));
    let rect = Rect::new(middle - width / 2, node.level as i32 * 76, width, 54);
    scene.panel(rect, node.fill);
    let lines = [(&node.call, Pen::CODE), (&node.result, RESULT), (&node.step, Pen::REMARK)];
    let lines: Vec<_> = lines.into_iter().filter(|(text, _)| !text.is_empty()).collect();
    let first = rect.center_y() - 8 * (lines.len() as i32 - 1);
    for ((text, pen), index) in lines.into_iter().zip(0..) {
        scene.text((middle, first + 16 * index), Anchor::Middle, text, pen);
    }

    let mut left = middle - children_span(tree) / 2;
    for child in subtrees(&tree[1..]) {
        let below = top_down(scene, child, left);
        scene.line(&[(middle, rect.bottom()), (below.center_x(), below.y)], EDGE);
        left += span(child);
    }
    rect
}

fn outline(nodes: &[Node]) -> Scene {
    let mut scene = Scene::new();
    let mut ancestors: Vec<Rect> = Vec::new();
    for (node, row) in nodes.iter().zip(0..) {
        let call = Pen::CODE.fit(&node.call, LONGEST_LABEL);
        let rect = Rect::new(node.level as i32 * 18, row * 26, Pen::CODE.width(&call) + 12, 22);
        let y = rect.center_y();
        scene.panel(rect, node.fill);
        scene.label(rect, &call, if node.fill == Fill::Unused { Pen::REMARK } else { Pen::CODE });
        scene.text((rect.right() + 8, y), Anchor::Start, &RESULT.fit(&node.result, 240), RESULT);
        scene.text((-16, y), Anchor::End, &node.step, Pen::REMARK);
        ancestors.truncate(node.level);
        if let Some(parent) = ancestors.last() {
            scene.line(&[(parent.x + 7, parent.bottom()), (parent.x + 7, y), (rect.x, y)], EDGE);
        }
        ancestors.push(rect);
    }
    scene
}
