//! Joins each pointer and each note to the very thing that it means.

use std::sync::Arc;

use inspect::Memo;
use inspect::moment::{Pointer, PointerKind, Row, Subject};

use super::HEADINGS;
use super::aims::means_whole;
use super::notes::Placed;
use super::objects::HEADER_HEIGHT;
use super::rows::ROW_HEIGHT;
use super::spots::{Link, Spot, Spots};
use crate::scene::router::{PITCH, Port, Router, Side, snap};
use crate::scene::{Point, lanes};
use crate::{Anchor, High, Ink, Pen, Rect, Scene, Stroke};

/// Arrows may go this far round the outside of the objects.
const MARGIN: i32 = 32;
const MOST_LANES: i32 = 16;

/// All that the arrows' ways depend on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Maze {
    area: Rect,
    obstacles: Vec<Rect>,
    arrows: Vec<Arrow>,
}

/// Few steps of a series move a box or an arrow, so most find their ways here.
pub type Solved = Memo<Maze, Option<Arc<Scene>>>;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Arrow {
    sources: Vec<Port>,
    /// Each with the points that lead on from it, inside its box.
    targets: Vec<(Port, Vec<Point>)>,
    stroke: Stroke,
    rank: Rank,
}

/// The order in which arrows choose their ways.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Rank {
    Branch,
    Pointer,
    Note,
}

/// The room needed beside the stack, when only the stack has been drawn.
pub fn gutter_width(spots: &Spots) -> i32 {
    let within = |(aim, y)| Some((y, spots.holding(aim, 0)?.row.center_y()));
    let stretches: Vec<(i32, i32)> = spots.pointers().filter_map(within).collect();
    let inner = lanes(&stretches).into_iter().max().map_or(0, |lane| lane + 1);
    let outgoing = spots.pointers().count() - stretches.len();
    40 + PITCH * ((inner + outgoing.min(6)) as i32).min(MOST_LANES)
}

pub fn draw(scene: &mut Scene, spots: &Spots, notes: &[Placed], solved: &Solved) {
    let from_note = |note: &Placed| {
        let targets = match &note.note.subject {
            Subject::Memory(range) => {
                cell_targets(spots.holding(range.start, range.end - range.start)?)
            }
            Subject::Register(index) => plain(spots.registers.get(*index)?.clone()),
            Subject::Nothing => return None,
        };
        let sources = side_ports(note.rect, note.rect.y + ROW_HEIGHT / 2, false);
        Some(Arrow { sources, targets, stroke: Stroke::thin(note.ink), rank: Rank::Note })
    };
    let mut arrows: Vec<Arrow> = spots
        .cells
        .iter()
        .filter_map(|spot| from_pointer(spots, spot))
        .chain(notes.iter().filter_map(from_note))
        .collect();
    if arrows.is_empty() {
        return;
    }
    // Short arrows first: they take the inner lanes, and the long ones go round them.
    arrows.sort_by_key(|arrow| {
        let (from, to) = (arrow.sources[0].at, arrow.targets[0].0.at);
        (arrow.rank, from.0.abs_diff(to.0) + from.1.abs_diff(to.1))
    });

    let bounds = scene.bounds();
    let right = snap(bounds.right()).max(gutter_width(spots)) + MARGIN;
    let left = spots.objects.iter().map(|(_, rect)| snap(rect.x) - MARGIN).fold(PITCH, i32::min);
    let area = Rect::between((left, -HEADINGS), (right, snap(bounds.bottom()) + MARGIN));
    let maze = Maze { area, obstacles: spots.obstacles.clone(), arrows };
    match solved.get(maze.clone(), || solve(maze).map(Arc::new)) {
        Some(arrows) => scene.share(arrows),
        None => {
            let words = "The arrows are left out: the picture is too large for them.";
            scene.text((0, bounds.bottom() + MARGIN), Anchor::Start, words, Pen::REMARK.italic());
        }
    }
}

fn solve(Maze { area, obstacles, arrows }: Maze) -> Option<Scene> {
    let (mut scene, mut router) = (Scene::new(), Router::new(area)?);
    obstacles.into_iter().for_each(|rect| router.block(rect));
    let mut bundles: Vec<(Point, Stroke)> = Vec::new();
    for arrow in arrows {
        let (port, inside) = &arrow.targets[0];
        let key = (*inside.last().unwrap_or(&port.at), arrow.stroke);
        let bundle = bundles.iter().position(|&known| known == key).unwrap_or(bundles.len());
        bundles.push(key);
        let ports: Vec<Port> = arrow.targets.iter().map(|&(port, _)| port).collect();
        let Some(mut route) = router.route(&arrow.sources, &ports, bundle as u16) else {
            scene.report_lost_arrow();
            continue;
        };
        route.points.extend(&arrow.targets[route.to].1);
        if arrow.rank != Rank::Note {
            route.points[0].0 += if arrow.sources[route.from].side == Side::Left { 8 } else { -8 };
            scene.pointer(&route.points, arrow.stroke);
        } else {
            scene.arrow(&route.points, arrow.stroke);
        }
    }
    Some(scene)
}

fn from_pointer(spots: &Spots, spot: &Spot) -> Option<Arrow> {
    let pointer = spot.cell.pointer()?;
    let mut sources = side_ports(spot.row, spot.row.y + ROW_HEIGHT / 2, spot.on_stack);
    let mut targets = pointer_targets(spots, pointer)?;
    // A tree's branch leaves on the side of its child and comes down onto it.
    let top = targets.iter().map(|&(port, _)| port).find(|port| port.side == Side::Top);
    let branch = top.filter(|top| spot.link == Some(Link::Branch) && top.at.1 > spot.row.bottom());
    if let Some(top) = branch {
        sources.retain(|port| (port.side == Side::Left) == (top.at.0 < spot.row.center_x()));
        let (targets, rank) = (plain(vec![top]), Rank::Branch);
        return Some(Arrow { sources, targets, stroke: stroke(pointer), rank });
    }
    let out = if spot.link == Some(Link::Previous) { Side::Left } else { Side::Right };
    let is_in_list = matches!(spot.link, Some(Link::Next | Link::Previous));
    if is_in_list {
        sources.retain(|port| port.side == out);
    }
    let start = pointer.address;
    if let Some(&(object, rect)) = spots.objects.iter().find(|it| it.0.slot.range.start == start) {
        // The links of a doubly linked list run straight across, as books draw them.
        let is_double = is_in_list && object.slot.rows.iter().any(Row::leads_back);
        let is_twin = |it: &&Spot| it.link == spot.link && object.holds(it.cell.range.start);
        if let Some(twin) = spots.cells.iter().find(is_twin).filter(|_| is_double) {
            targets = plain(side_ports(rect, twin.row.y + ROW_HEIGHT / 2, false));
        }
        // An arrow that came in from behind would have to wind through the structure.
        let keeps_to_front = is_in_list || (spot.on_stack && object.slot.forward_links() < 2);
        if keeps_to_front && targets.iter().any(|(port, _)| port.side != out) {
            targets.retain(|(port, _)| port.side != out);
        }
    }
    Some(Arrow { sources, targets, stroke: stroke(pointer), rank: Rank::Pointer })
}

fn stroke(pointer: &Pointer) -> Stroke {
    match pointer.kind {
        PointerKind::Chain => Stroke::thick(Ink::Chain).dashed(),
        PointerKind::Dangling => Stroke::thick(Ink::Mistake).dashed(),
        PointerKind::PastEnd => Stroke::POINTER.dashed(),
        _ => Stroke::POINTER,
    }
}

/// The stack has names on its left, so only its right is open.
fn side_ports(rect: Rect, y: i32, on_stack: bool) -> Vec<Port> {
    let left = Port { at: (rect.x, y), side: Side::Left };
    let right = Port { at: (rect.right(), y), side: Side::Right };
    if on_stack { vec![right] } else { vec![left, right] }
}

fn plain(ports: Vec<Port>) -> Vec<(Port, Vec<Point>)> {
    ports.into_iter().map(|port| (port, Vec::new())).collect()
}

/// The line of the grid nearest to x.
fn on_grid(x: i32) -> i32 {
    x.div_euclid(PITCH) * PITCH + PITCH / 2
}

fn pointer_targets(spots: &Spots, pointer: &Pointer) -> Option<Vec<(Port, Vec<Point>)>> {
    let aim = pointer.aim()?;
    let spot = spots.holding(aim, pointer.size);
    let is_whole_strip = |spot: &Spot| means_whole(spot.holder, (aim, pointer.size));
    let row_ports = |spot: &Spot| match spot.in_strip {
        true => plain(side_ports(spot.row, spot.row.y + ROW_HEIGHT / 2, spot.on_stack)),
        false => cell_targets(spot),
    };
    if let Some(&(object, rect)) = spots.objects.iter().find(|(object, _)| object.holds(aim)) {
        let is_part = spot.is_some_and(|spot| {
            aim != object.slot.range.start
                || (1..=spot.cell.range.end - aim).contains(&pointer.size)
        });
        if object.fold.is_some() || !is_part {
            let mut header = side_ports(rect, rect.y + HEADER_HEIGHT - PITCH / 2, false);
            header.push(Port { at: (on_grid(rect.center_x()), rect.y), side: Side::Top });
            // With high addresses on top, an object starts in its last row. A node is meant as a
            // whole, and its header has its address.
            let rows = &object.slot.rows;
            let is_node = object.slot.is_node() && !rows.iter().any(|row| row.outside);
            let start = spot.filter(|spot| !is_node && spot.row.y > rect.y + HEADER_HEIGHT);
            return Some(start.map_or(plain(header), row_ports));
        }
    }
    if is_whole_strip(spot?) {
        return Some(row_ports(spot?));
    }
    let mut targets = cell_targets(spot?);
    if pointer.kind == PointerKind::PastEnd {
        move_to_end(&mut targets, spot?, spots);
    }
    Some(targets)
}

fn cell_targets(spot: &Spot) -> Vec<(Port, Vec<Point>)> {
    let Spot { rect, row, on_stack, .. } = *spot;
    if let Some(y) = spot.channel {
        let inside = vec![(rect.center_x(), y), (rect.center_x(), rect.bottom())];
        return side_ports(row, y, on_stack)
            .into_iter()
            .map(|port| (port, inside.clone()))
            .collect();
    }
    if spot.in_strip {
        let mut ports = side_ports(rect, rect.y + 20, false);
        ports.retain(|port| port.at.0 == row.x || port.at.0 == row.right());
        return plain(ports);
    }
    // The middle of a pointer's row is taken by its own arrow.
    let is_source = spot.cell.pointer().and_then(Pointer::aim).is_some();
    let y = rect.y + if is_source { ROW_HEIGHT - PITCH / 2 } else { ROW_HEIGHT / 2 };
    plain(side_ports(rect, y, on_stack))
}

/// Makes arrows to an array's last element end at its far edge.
fn move_to_end(targets: &mut Vec<(Port, Vec<Point>)>, last: &Spot, spots: &Spots) {
    if last.in_strip {
        if last.channel.is_none() && last.rect.right() == last.row.right() {
            targets.retain(|(port, _)| port.side == Side::Right);
        }
        let inside = targets.iter_mut().flat_map(|(_, inside)| inside);
        inside.for_each(|point| point.0 = last.rect.right() - 4);
        return;
    }
    let rises = spots.high == High::Top;
    let y = if rises { last.row.y + PITCH / 2 } else { last.row.bottom() - PITCH / 2 };
    targets.iter_mut().for_each(|(port, _)| port.at.1 = y);
}
