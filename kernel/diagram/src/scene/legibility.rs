//! Finds what would make a scene hard to read.

use super::{Point, Rect, Scene, Shape};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("{0:?} overlaps {1:?}")]
    Overlap(String, String),
    #[error("{0:?} is cut by the edge of a box")]
    Cut(String),
    #[error("a line runs through {0:?}")]
    Crossed(String),
    #[error("an arrow found no way to its target")]
    LostArrow,
}

impl Scene {
    pub fn flaws(&self) -> Vec<Flaw> {
        let mut flaws = vec![Flaw::LostArrow; self.lost_arrows];
        let shapes = self.all_shapes();
        for (index, shape) in shapes.iter().enumerate() {
            let Shape::Text { rect: room, text, .. } = shape else { continue };
            for (other_index, other) in shapes.iter().enumerate() {
                flaws.extend(match other {
                    Shape::Text { rect, text: other, .. } if other_index > index => {
                        rect.overlaps(*room).then(|| Flaw::Overlap(text.clone(), other.clone()))
                    }
                    Shape::Box { rect, .. } => (rect.overlaps(*room) && !rect.contains(*room))
                        .then(|| Flaw::Cut(text.clone())),
                    Shape::Line { points, .. } => points
                        .windows(2)
                        .any(|ends| crosses(ends[0], ends[1], room.grown(1)))
                        .then(|| Flaw::Crossed(text.clone())),
                    Shape::Dot { center, .. } => crosses(*center, *center, room.grown(3))
                        .then(|| Flaw::Crossed(text.clone())),
                    _ => None,
                });
            }
        }
        flaws
    }
}

fn crosses(from: Point, to: Point, rect: Rect) -> bool {
    let side = |(x, y): Point| {
        let (dx, dy) = (i64::from(to.0 - from.0), i64::from(to.1 - from.1));
        (dx * i64::from(y - from.1) - dy * i64::from(x - from.0)).signum()
    };
    let (right, bottom) = (rect.right(), rect.bottom());
    let corners = [(rect.x, rect.y), (right, rect.y), (rect.x, bottom), (right, bottom)];
    let all_on_one_side = corners.map(side).iter().sum::<i64>().abs() == 4;
    Rect::between(from, to).overlaps(rect) && !all_on_one_side
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Anchor, Fill, Pen, Stroke};

    fn flaws_beside_text(draw: impl FnOnce(&mut Scene)) -> Vec<Flaw> {
        let mut scene = Scene::new();
        scene.text((0, 0), Anchor::Middle, "word", Pen::CODE);
        draw(&mut scene);
        scene.flaws()
    }

    #[test]
    fn each_kind_of_flaw_is_found() {
        let word = || "word".to_owned();
        let text = flaws_beside_text(|s| _ = s.text((9, 5), Anchor::Start, "x", Pen::CODE));
        assert_eq!(text, [Flaw::Overlap(word(), "x".into())]);
        let edge = flaws_beside_text(|s| s.cell(Rect::new(0, -20, 50, 40), Fill::Local));
        assert_eq!(edge, [Flaw::Cut(word())]);
        let arrow = flaws_beside_text(|s| s.arrow(&[(0, -30), (0, 30)], Stroke::POINTER));
        assert_eq!(arrow, [Flaw::Crossed(word())]);
    }

    #[test]
    fn a_slanted_line_may_pass_a_corner() {
        assert_eq!(flaws_beside_text(|s| s.line(&[(0, 60), (60, 0)], Stroke::POINTER)), []);
    }
}
