//! The free lists, a row of linked boxes each.

use inspect::chunks::{Heap, List, ListEnd, Node};
use inspect::wording::count;

use super::words;
use crate::{Anchor, Fill, Ink, Pen, Rect, Scene, Stroke, Style};

const HEIGHT: i32 = 34;
const LINK: i32 = 24;
const ROW_GAP: i32 = 10;
/// How far below its row a cycle's arrow runs.
const LOOP: i32 = 14;

pub(super) fn draw(heap: &Heap, style: &Style) -> Scene {
    let mut scene = Scene::new();
    scene.text((0, 0), Anchor::Start, "FREE LISTS", Pen::HEADING);
    let names = heap.lists.iter().map(|list| Pen::CODE.width(&words::list_name(list.kind, style)));
    let head_width = names.max().unwrap_or(0) + 16;
    let mut y = 14;
    for list in &heap.lists {
        draw_list(&mut scene, list, Rect::new(0, y, head_width, HEIGHT), style);
        y = scene.bounds().bottom() + ROW_GAP;
    }
    scene.text((0, y + 4), Anchor::Start, &remark(heap), Pen::REMARK.italic());
    scene
}

fn remark(heap: &Heap) -> String {
    match heap.hidden_lists {
        _ if heap.lists.is_empty() => "all are empty".to_owned(),
        0 => String::new(),
        hidden => count(hidden as u64, "more list"),
    }
}

fn draw_list(scene: &mut Scene, list: &List, head: Rect, style: &Style) {
    scene.panel(head, Fill::Panel);
    scene.label(head, &words::list_name(list.kind, style), Pen::CODE);
    let is_double = words::is_doubly_linked(list.kind);
    let (mut x, mut boxes) = (head.right(), Vec::new());
    for node in &list.nodes {
        let [name, address] = words::node(node, style);
        let width = (Pen::CODE.width(&name).max(Pen::SMALL_CODE.width(&address)) + 12).max(44);
        let rect = Rect::new(x + LINK, head.y, width, HEIGHT);
        link(scene, (x, head.center_y()), is_double, Stroke::POINTER);
        let is_chunk = matches!(node, Node::Chunk { .. });
        scene.cell(rect, if is_chunk && style.shows_values() { super::FREE } else { Fill::Paper });
        let shift = if name.is_empty() || address.is_empty() { 0 } else { 7 };
        let pen = if is_chunk { Pen::CODE.bold() } else { Pen::REMARK.italic() };
        scene.label(rect.moved((0, -shift)), &name, pen);
        scene.label(rect.moved((0, shift)), &address, Pen::SMALL_CODE);
        boxes.push(rect);
        x = rect.right();
    }
    let (y, wrong) = (head.center_y(), Stroke::thick(Ink::Mistake));
    match list.end {
        _ if !style.shows_values() => {}
        ListEnd::Cycle(index) => {
            let (side, below, back) = (x + LINK / 2, head.bottom() + LOOP, boxes[index].center_x());
            let way = [(x, y), (side, y), (side, below), (back, below), (back, head.bottom())];
            scene.arrow(&way, wrong);
            scene.text((side + 8, y), Anchor::Start, "a cycle", Pen::REMARK.ink(Ink::Mistake));
        }
        end => {
            let is_proper = end == ListEnd::Proper;
            link(
                scene,
                (x, y),
                is_double && is_proper,
                if is_proper { Stroke::POINTER } else { wrong },
            );
            let pen = Pen::SMALL_CODE.ink(if is_proper { Ink::Muted } else { Ink::Mistake });
            scene.text((x + LINK + 5, y), Anchor::Start, &words::list_end(list, style), pen);
        }
    }
}

fn link(scene: &mut Scene, (x, y): (i32, i32), is_double: bool, stroke: Stroke) {
    let apart = if is_double { 6 } else { 0 };
    scene.arrow(&[(x, y - apart), (x + LINK, y - apart)], stroke);
    if is_double {
        scene.arrow(&[(x + LINK, y + apart), (x, y + apart)], stroke);
    }
}

pub(super) fn text(heap: &Heap, style: &Style) -> Vec<Vec<String>> {
    let row = |list: &List| {
        let arrow = if words::is_doubly_linked(list.kind) { " <-> " } else { " -> " };
        let nodes = list.nodes.iter().map(|node| words::short_name(node, style));
        let names = nodes.chain([words::list_end(list, style)]);
        let names: Vec<String> =
            names.map(|name| if name.is_empty() { "__".into() } else { name }).collect();
        vec![words::list_name(list.kind, style), names.join(arrow)]
    };
    let heading = vec![format!("free lists: {}", remark(heap))];
    std::iter::once(heading).chain(heap.lists.iter().map(row)).collect()
}
