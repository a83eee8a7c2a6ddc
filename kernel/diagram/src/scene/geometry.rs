//! Points and rectangles, in whole pixels, with y growing downwards.

pub type Point = (i32, i32);

pub fn moved((x, y): Point, (dx, dy): Point) -> Point {
    (x + dx, y + dy)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    pub fn new(x: i32, y: i32, width: i32, height: i32) -> Rect {
        Rect { x, y, width, height }
    }

    pub fn between(a: Point, b: Point) -> Rect {
        Rect::new(a.0.min(b.0), a.1.min(b.1), (a.0 - b.0).abs(), (a.1 - b.1).abs())
    }

    pub fn right(self) -> i32 {
        self.x + self.width
    }

    pub fn bottom(self) -> i32 {
        self.y + self.height
    }

    pub fn center_x(self) -> i32 {
        self.x + self.width / 2
    }

    pub fn center_y(self) -> i32 {
        self.y + self.height / 2
    }

    pub fn moved(self, (dx, dy): Point) -> Rect {
        Rect { x: self.x + dx, y: self.y + dy, ..self }
    }

    /// Larger by this much on every side.
    pub fn grown(self, by: i32) -> Rect {
        Rect::new(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)
    }

    pub fn union(self, other: Rect) -> Rect {
        let far = (self.right().max(other.right()), self.bottom().max(other.bottom()));
        Rect::between((self.x.min(other.x), self.y.min(other.y)), far)
    }

    /// Touching is not overlapping.
    pub fn overlaps(self, other: Rect) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }

    pub fn contains(self, other: Rect) -> bool {
        self.union(other) == self
    }
}
