//! Where each cell of a picture lies, and the lines that are drawn over several.

use inspect::moment::{Cell, Row};

use super::rows::ROW_HEIGHT;
use crate::scene::router::Port;
use crate::{High, Ink, Rect, Scene, Stroke};

/// Where a cell was drawn.
#[derive(Clone, Copy)]
pub struct Spot<'a> {
    pub cell: &'a Cell,
    pub holder: &'a Row,
    pub rect: Rect,
    pub row: Rect,
    pub in_strip: bool,
    pub on_stack: bool,
    /// In a strip, the height at which an arrow can pass under the other cells to reach this one.
    pub channel: Option<i32>,
    pub link: Option<Link>,
}

/// A pointer's part in a structure, which decides on which side its arrow leaves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    Next,
    Previous,
    Branch,
}

/// What arrows must know of a picture.
#[derive(Default)]
pub struct Spots<'a> {
    pub cells: Vec<Spot<'a>>,
    pub objects: Vec<(&'a inspect::moment::Object, Rect)>,
    pub registers: Vec<Vec<Port>>,
    pub obstacles: Vec<Rect>,
    pub high: High,
}

impl<'a> Spots<'a> {
    /// Each pointer that has an arrow, with the height at which the arrow starts.
    pub fn pointers(&self) -> impl Iterator<Item = (u64, i32)> {
        let source = |spot: &Spot| Some((spot.cell.pointer()?.aim()?, spot.row.y + ROW_HEIGHT / 2));
        self.cells.iter().filter_map(source)
    }

    /// Of a union's members, the one whose size is `size`, if there is one.
    pub fn holding(&self, address: u64, size: u64) -> Option<&Spot<'a>> {
        let holders = self.cells.iter().filter(|spot| spot.cell.range.contains(&address));
        holders.min_by_key(|spot| spot.cell.range.end - spot.cell.range.start != size)
    }
}

/// Draws a darker line between the elements of an array of structs. `spots` are the array's.
pub fn divide_elements(scene: &mut Scene, spots: &[Spot]) {
    let element = |spot: &Spot| Some(spot.holder.path.split_once("].")?.0.to_owned());
    let named: Vec<&Spot> = spots.iter().filter(|it| it.holder.path.starts_with('[')).collect();
    for pair in named.windows(2).filter(|pair| element(pair[0]) != element(pair[1])) {
        // Padding between two elements belongs to the one at the lower address.
        let (upper, lower) = (pair[0].row, pair[1].row);
        let y = if pair[0].cell.range.start > pair[1].cell.range.start {
            upper.bottom()
        } else {
            lower.y
        };
        scene.line(&[(upper.x, y), (upper.right(), y)], Stroke::thin(Ink::Muted));
    }
}

/// Outlines what has changed and what a finding is about. Neighbours in a strip share an outline.
pub fn draw_marks(scene: &mut Scene, spots: &[Spot]) {
    let stroke = |spot: &Spot| match spot.cell {
        Cell { marked: true, .. } => Some(Stroke::thick(Ink::Mistake).dashed()),
        Cell { was: Some(_), .. } => Some(Stroke::thick(Ink::Change)),
        _ => None,
    };
    let touch = |a: &Spot, b: &Spot| {
        a.rect == a.row && b.rect == b.row && a.row.bottom() == b.row.y && a.row.x == b.row.x
    };
    let runs = spots.chunk_by(|a, b| {
        stroke(a) == stroke(b) && (a.row == b.row || (a.cell.marked && touch(a, b)))
    });
    let (marked, changed): (Vec<_>, Vec<_>) = runs.partition(|run| run[0].cell.marked);
    for run in changed.into_iter().chain(marked) {
        if let Some(stroke) = stroke(&run[0]) {
            scene.outline(run[0].rect.union(run[run.len() - 1].rect), stroke);
        }
    }
}
