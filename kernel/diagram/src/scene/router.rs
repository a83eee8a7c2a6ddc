//! Finds ways for arrows between boxes, on a grid, with few bends and few crossings.

use std::collections::BinaryHeap;

use super::{Point, Rect};

/// Arrows run along the middles of squares of this size.
pub const PITCH: i32 = 8;

const STEP: u32 = 10;
const BEND: u32 = 45;
const CROSSING: u32 = 50;
/// For a bend right behind the head: a little better than two more bends.
const CRAMPED: u32 = 80;
/// For each square shared with an arrow that goes somewhere else: a last resort.
const OVERLAP: u32 = 300;
/// In each square beside another arrow, which spreads arrows out where there is room.
const CROWDING: u32 = 2;

/// After this many states, arrows take the first way that they find, even along each other.
const PATIENCE: usize = 400_000;
const MOST_SQUARES: usize = 2_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

impl Side {
    const ALL: [Side; 4] = [Side::Left, Side::Right, Side::Top, Side::Bottom];

    fn outwards(self) -> Point {
        [(-1, 0), (1, 0), (0, -1), (0, 1)][self as usize]
    }

    fn opposite(self) -> Side {
        Side::ALL[self as usize ^ 1]
    }

    fn across(self) -> Side {
        Side::ALL[self as usize ^ 2]
    }

    fn axis(self) -> usize {
        self as usize / 2
    }
}

/// A place on the edge of a box where an arrow may leave or arrive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Port {
    pub at: Point,
    pub side: Side,
}

impl Port {
    fn away(self, distance: i32) -> Point {
        let (dx, dy) = self.side.outwards();
        (self.at.0 + dx * distance, self.at.1 + dy * distance)
    }
}

pub struct Route {
    /// Indices of the ports chosen.
    pub from: usize,
    pub to: usize,
    /// From port to port.
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, Default)]
struct Square {
    blocked: bool,
    /// The bundle that runs through it across and down; 0 for none.
    bundles: [u16; 2],
}

pub struct Router {
    area: Rect,
    columns: i32,
    squares: Vec<Square>,
    /// For each square and heading: the least cost so far (0 if not reached), and the heading before.
    visits: Vec<(u32, u8)>,
    visited: Vec<usize>,
    effort: usize,
}

const STARTED_HERE: u8 = 4;

/// A state in the search's queue, as one number so that comparing takes no branch. The least
/// guess comes first, and of those the one that has come furthest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Waiting(u128);

impl Waiting {
    fn new(guess: u32, cost: u32, state: usize) -> Waiting {
        Waiting(u128::from(!guess) << 96 | u128::from(cost) << 64 | state as u128)
    }

    fn parts(self) -> (u32, u32, usize) {
        (!(self.0 >> 96) as u32, (self.0 >> 64) as u32, self.0 as usize)
    }
}

/// A step towards the end is mostly the next to be taken, so the best newcomer waits outside.
#[derive(Default)]
struct Queue {
    newcomer: Option<Waiting>,
    heap: BinaryHeap<Waiting>,
}

impl Queue {
    #[inline(always)]
    fn push(&mut self, mut waiting: Waiting) {
        let Some(newcomer) = &mut self.newcomer else { return self.newcomer = Some(waiting) };
        if waiting > *newcomer {
            std::mem::swap(newcomer, &mut waiting);
        }
        self.heap.push(waiting);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Waiting> {
        let Some(newcomer) = self.newcomer.take() else { return self.heap.pop() };
        match self.heap.peek_mut() {
            Some(mut best) if *best > newcomer => Some(std::mem::replace(&mut *best, newcomer)),
            _ => Some(newcomer),
        }
    }
}

impl Router {
    /// The area's edges must be multiples of the pitch. `None` if it is too large.
    pub fn new(area: Rect) -> Option<Router> {
        let columns = area.width / PITCH;
        let count = (columns as usize)
            .checked_mul((area.height / PITCH) as usize)
            .filter(|&it| it <= MOST_SQUARES)?;
        let squares = vec![Square::default(); count];
        let visits = vec![(0, 0); count * 4];
        Some(Router { area, columns, squares, visits, visited: Vec::new(), effort: 0 })
    }

    /// Keeps arrows out of a rectangle.
    pub fn block(&mut self, rect: Rect) {
        let covered = |from: i32, to: i32, origin: i32, length: i32| {
            let line = |at: i32| (at - origin).div_euclid(PITCH);
            line(from).max(0)..(line(to - 1) + 1).min(length / PITCH)
        };
        let Rect { x, y, width, height } = self.area;
        for row in covered(rect.y, rect.bottom(), y, height) {
            for column in covered(rect.x, rect.right(), x, width) {
                self.squares[(row * self.columns + column) as usize].blocked = true;
            }
        }
    }

    /// The best way from any of `sources` to any of `targets`. Arrows of one bundle may merge.
    pub fn route(&mut self, sources: &[Port], targets: &[Port], bundle: u16) -> Option<Route> {
        program::interrupt::poll();
        // An arrow runs straight for a little after its start, and if it can, longer before its head.
        let starts = self.doorsteps(sources, PITCH + PITCH / 2);
        let mut goals = self.doorsteps(targets, 2 * PITCH + PITCH / 2);
        goals.extend(self.doorsteps(targets, PITCH + PITCH / 2));
        let (mut state, to) = self.search(sources, &starts, targets, &goals, bundle + 1)?;
        let mut points = vec![targets[to].at];
        let mut heading = targets[to].side.opposite();
        loop {
            let (square, arrival) = (state / 4, Side::ALL[state % 4]);
            self.squares[square].bundles[heading.axis()] = bundle + 1;
            self.squares[square].bundles[arrival.axis()] = bundle + 1;
            if arrival != heading {
                points.push(self.center(square));
            }
            heading = arrival;
            match self.visits[state].1 {
                STARTED_HERE => break,
                before => state = self.beside(square, arrival.opposite())? * 4 + before as usize,
            }
        }
        let &(from, _) = starts.iter().find(|&&(_, square)| square == state / 4)?;
        points.push(sources[from].at);
        points.reverse();
        Some(Route { from, to, points })
    }

    /// A*, over squares and headings. Gives the last state and the index of the target reached.
    fn search(
        &mut self,
        sources: &[Port],
        starts: &[(usize, usize)],
        targets: &[Port],
        goals: &[(usize, usize)],
        bundle: u16,
    ) -> Option<(usize, usize)> {
        self.visited.drain(..).for_each(|state| self.visits[state] = (0, 0));
        let ends: Vec<Point> = goals.iter().map(|&(_, square)| self.center(square)).collect();
        let haste = if self.effort > PATIENCE { OVERLAP / STEP + 10 } else { 1 };
        let mut queue = Queue::default();
        for &(port, square) in starts {
            let (state, guess) =
                (square * 4 + sources[port].side as usize, estimate(self.center(square), &ends)?);
            if self.visit(state, STEP, STARTED_HERE, haste) {
                queue.push(Waiting::new(STEP + haste * guess, STEP, state));
            }
        }
        let mut best: Option<(u32, usize, usize)> = None;
        while let Some((guess, cost, state)) = queue.pop().map(Waiting::parts) {
            if best.is_some_and(|(least, ..)| least <= guess || haste > 1) {
                break;
            }
            if cost > self.visits[state].0 {
                continue;
            }
            let (square, heading) = (state / 4, Side::ALL[state % 4]);
            let bend = BEND + self.toll(square, heading.across(), bundle) - STEP;
            let turn = |side: Side| match side {
                _ if side == heading => Some(0),
                _ if side == heading.opposite() => None,
                _ => Some(bend),
            };
            for &(port, _) in goals.iter().filter(|&&(_, goal)| goal == square) {
                let is_cramped =
                    self.square_at(targets[port].away(PITCH + PITCH / 2)) == Some(square);
                let entry = cost + if is_cramped { CRAMPED } else { 0 };
                let total = turn(targets[port].side.opposite()).map(|turn| entry + turn);
                best = best.into_iter().chain(total.map(|total| (total, state, port))).min();
            }
            let (x, y) = self.center(square);
            for side in Side::ALL {
                let (dx, dy) = side.outwards();
                let at = (x + dx * PITCH, y + dy * PITCH);
                if let Some(next) = self.square_at(at).filter(|&next| !self.squares[next].blocked)
                    && let Some(turn) = turn(side)
                {
                    let (state, cost) =
                        (next * 4 + side as usize, cost + turn + self.toll(next, side, bundle));
                    if self.visit(state, cost, heading as u8, haste) {
                        queue.push(Waiting::new(cost + haste * estimate(at, &ends)?, cost, state));
                    }
                }
            }
        }
        best.map(|(_, state, port)| (state, port))
    }

    /// Says whether this way to a state is worth following.
    #[inline(always)]
    fn visit(&mut self, state: usize, cost: u32, before: u8, haste: u32) -> bool {
        let known = self.visits[state].0;
        let is_better = known == 0 || (cost < known && haste == 1);
        if is_better {
            self.visits[state] = (cost, before);
            self.visited.push(state);
            self.effort += 1;
        }
        is_better
    }

    #[inline(always)]
    fn toll(&self, square: usize, heading: Side, bundle: u16) -> u32 {
        let is_other = |square: usize, axis: usize| {
            let used = self.squares.get(square).map_or(0, |square| square.bundles[axis]);
            u32::from(used != 0 && used != bundle)
        };
        let axis = heading.axis();
        let across = if axis == 0 { self.columns as usize } else { 1 };
        let neighbours =
            is_other(square + across, axis) + is_other(square.wrapping_sub(across), axis);
        STEP + OVERLAP * is_other(square, axis)
            + CROSSING * is_other(square, 1 - axis)
            + CROWDING * neighbours
    }

    /// Each usable port's index, and the square at this distance in front of it.
    fn doorsteps(&self, ports: &[Port], distance: i32) -> Vec<(usize, usize)> {
        let free = |point| self.square_at(point).filter(|&square| !self.squares[square].blocked);
        let doorstep = |(index, port): (usize, &Port)| {
            free(port.away(PITCH + PITCH / 2))?;
            Some((index, free(port.away(distance))?))
        };
        ports.iter().enumerate().filter_map(doorstep).collect()
    }

    fn square_at(&self, (x, y): Point) -> Option<usize> {
        let Rect { x: left, y: top, width, height } = self.area;
        let is_inside = (left..left + width).contains(&x) && (top..top + height).contains(&y);
        let squares = |length: i32| length as usize / PITCH as usize;
        is_inside.then(|| squares(y - top) * self.columns as usize + squares(x - left))
    }

    fn center(&self, square: usize) -> Point {
        let (column, row) = (square as i32 % self.columns, square as i32 / self.columns);
        (self.area.x + column * PITCH + PITCH / 2, self.area.y + row * PITCH + PITCH / 2)
    }

    fn beside(&self, square: usize, side: Side) -> Option<usize> {
        self.square_at(Port { at: self.center(square), side }.away(PITCH))
    }
}

/// A little over the true distance, which makes the search much shorter and hardly worse.
#[inline(always)]
fn estimate((x, y): Point, ends: &[Point]) -> Option<u32> {
    let to = |&(end_x, end_y): &Point| {
        let bend = if x != end_x && y != end_y { BEND } else { 0 };
        (x.abs_diff(end_x) + y.abs_diff(end_y)) / PITCH as u32 * (STEP + 1) + bend
    };
    ends.iter().map(to).min()
}

/// The next multiple of the pitch.
pub fn snap(length: i32) -> i32 {
    (length + PITCH - 1).div_euclid(PITCH) * PITCH
}
