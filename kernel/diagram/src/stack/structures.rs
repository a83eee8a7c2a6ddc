//! Places the objects beside the stack so that their shape shows: a list runs across, a tree
//! spreads downwards, and a table has its rows to the right of its pointers.

use inspect::moment::{Moment, Object, Role, Row, Slot};

use super::objects::{self, HEADER_HEIGHT};
use super::rows::{Painter, ROW_HEIGHT, Setting};
use crate::scene::Point;
use crate::scene::router::snap;
use crate::{Pen, Rect};

/// Between boxes side by side: room for three arrows.
const ACROSS: i32 = 40;
const DOWN: i32 = 24;
const CAPTION_HEIGHT: i32 = 24;
/// A list starts a new line after this.
const WIDEST_LIST: i32 = 560;
/// Members with such names lead back towards the head or the root.
const BACKWARD_NAMES: [&str; 6] = ["pre", "pri", "parent", "back", "father", "up"];

#[derive(Default)]
pub struct Arrangement {
    /// Each object's index and box.
    pub boxes: Vec<(usize, Rect)>,
    /// With the left end of each one's middle line.
    pub captions: Vec<(Point, String)>,
    pub height: i32,
}

/// A pointer from one object to another.
#[derive(Clone, Copy)]
struct Edge {
    to: usize,
    /// Its position among the object's links, when it leads to a node of the same structure.
    link: Option<usize>,
    backward: bool,
    /// From the top of the object to the pointer's row.
    depth: i32,
}

/// Boxes placed relative to each other. The first is the root's.
#[derive(Default)]
struct Cluster(Vec<(usize, Rect)>);

impl Cluster {
    fn bounds(&self) -> Rect {
        self.0.iter().map(|&(_, rect)| rect).reduce(Rect::union).unwrap_or_default()
    }

    fn root(&self) -> Rect {
        self.0[0].1
    }

    /// Adds another cluster with the top left corner of its bounds at a point.
    fn add(&mut self, other: Cluster, (x, y): Point) -> Rect {
        let bounds = other.bounds();
        let by = (x - bounds.x, y - bounds.y);
        self.0.extend(other.0.into_iter().map(|(index, rect)| (index, rect.moved(by))));
        bounds.moved(by)
    }
}

struct Planner<'a> {
    objects: &'a [Object],
    sizes: Vec<Point>,
    edges: Vec<Vec<Edge>>,
    placed: Vec<bool>,
}

/// `sources` are the aims and heights of the stack's pointers; structures line up with them.
pub fn arrange(
    moment: &Moment,
    painter: &Painter,
    sources: &[(u64, i32)],
    stack_height: i32,
) -> Arrangement {
    let objects = &moment.objects[..];
    let mut planner = Planner {
        objects,
        sizes: objects.iter().map(|object| objects::size(object, painter)).collect(),
        edges: (0..objects.len()).map(|from| edges(objects, from, painter)).collect(),
        placed: vec![false; objects.len()],
    };
    let mut clusters: Vec<(Option<i32>, Cluster)> = Vec::new();
    for root in planner.roots() {
        if !planner.claim(root) {
            continue;
        }
        let cluster = planner.cluster(root);
        let is_aimed_at = |aim: u64| cluster.0.iter().any(|&(index, _)| objects[index].holds(aim));
        let source = sources.iter().find(|&&(aim, _)| is_aimed_at(aim)).map(|&(_, y)| y);
        clusters.push((source, cluster));
    }
    clusters.sort_by_key(|&(source, _)| source.unwrap_or(i32::MIN));

    let mut whole = Cluster::default();
    let mut arrangement = Arrangement::default();
    let mut remaining: i32 = clusters.iter().map(|(_, it)| it.bounds().height + 2 * DOWN).sum();
    let (mut y, mut last_caption) = (-CAPTION_HEIGHT, String::new());
    for (source, cluster) in clusters {
        let caption = objects::caption(&objects[cluster.0[0].0], &painter.words.style);
        let is_new = arrangement.captions.is_empty() || caption != last_caption;
        y += if is_new { CAPTION_HEIGHT } else { 0 };
        let level = source.map_or(0, |source| source - ROW_HEIGHT / 2 - HEADER_HEIGHT);
        y = y.max(snap(level.min(stack_height + 2 * DOWN - remaining)));
        remaining -= cluster.bounds().height + 2 * DOWN;
        if is_new {
            arrangement.captions.push(((0, y - 12), Pen::REMARK.fit(&caption, WIDEST_LIST)));
            last_caption = caption;
        }
        let gap = if cluster.0.len() > 1 { DOWN } else { DOWN - 8 };
        arrangement.height = whole.add(cluster, (0, y)).bottom();
        y = arrangement.height + gap;
    }
    let omissions = super::words::omissions(moment);
    if !omissions.is_empty() {
        arrangement.captions.push(((0, arrangement.height + DOWN), omissions));
        arrangement.height += DOWN + 8;
    }
    Arrangement { boxes: whole.0, ..arrangement }
}

fn edges(objects: &[Object], from: usize, painter: &Painter) -> Vec<Edge> {
    let slot = &objects[from].slot;
    let setting = Setting::new(slot, false);
    let (mut edges, mut links, mut depth) = (Vec::new(), 0, HEADER_HEIGHT);
    for row in &slot.rows {
        let backward = leads_back(row);
        let aim = row.cells.first().and_then(|cell| cell.pointer()?.aim());
        let to = aim.and_then(|aim| objects.iter().position(|object| object.holds(aim)));
        // A global keeps its own place, whatever points to it.
        if let Some(to) = to.filter(|&to| to != from && objects[to].slot.role != Role::Global) {
            edges.push(Edge { to, link: row.link.then_some(links), backward, depth });
        }
        links += usize::from(row.link && !backward);
        depth += painter.height(&setting, row);
    }
    edges
}

/// One makes a list, and more a tree.
pub fn forward_links(slot: &Slot) -> usize {
    slot.rows.iter().filter(|row| row.link && !leads_back(row)).count()
}

pub fn leads_back(row: &Row) -> bool {
    let name = row.path.trim_start_matches('.').to_lowercase();
    row.link && BACKWARD_NAMES.iter().any(|start| name.starts_with(start))
}

impl Planner<'_> {
    /// Objects that nothing leads to, then the rest for the sake of cycles.
    fn roots(&self) -> Vec<usize> {
        let mut is_reached = vec![false; self.objects.len()];
        for edge in self.edges.iter().flatten().filter(|edge| !edge.backward) {
            is_reached[edge.to] = true;
        }
        let mut order: Vec<usize> = (0..self.objects.len()).collect();
        order.sort_by_key(|&index| is_reached[index]);
        order
    }

    fn claim(&mut self, index: usize) -> bool {
        !std::mem::replace(&mut self.placed[index], true)
    }

    fn claim_children(&mut self, parent: usize, linked: bool) -> Vec<Edge> {
        let mut edges = self.edges[parent].clone();
        edges.retain(|edge| edge.link.is_some() == linked && !edge.backward && self.claim(edge.to));
        edges
    }

    fn cluster(&mut self, root: usize) -> Cluster {
        match forward_links(&self.objects[root].slot) {
            0 => self.table(root),
            1 => self.list(root),
            _ => self.tree(root),
        }
    }

    fn alone(&self, index: usize) -> Cluster {
        Cluster(vec![(index, Rect::between((0, 0), self.sizes[index]))])
    }

    fn table(&mut self, root: usize) -> Cluster {
        let mut table = self.alone(root);
        let (x, mut y) = (self.sizes[root].0 + ACROSS, 0);
        let children = self.claim_children(root, false);
        let x = x + 8 * (children.len() as i32 / 2).min(6);
        for edge in children {
            let child = self.cluster(edge.to);
            let gap = if child.0.len() > 1 { DOWN } else { DOWN - 8 };
            y = table.add(child, (x, y.max(edge.depth - HEADER_HEIGHT))).bottom() + gap;
        }
        table
    }

    /// A node of a list or tree, with what it owns hanging below it.
    fn node(&mut self, index: usize) -> Cluster {
        let mut node = self.alone(index);
        for edge in self.claim_children(index, false) {
            let (child, y) = (self.cluster(edge.to), node.bounds().bottom() + DOWN);
            node.add(child, (0, y));
        }
        node
    }

    fn list(&mut self, head: usize) -> Cluster {
        let mut list = Cluster::default();
        let (mut x, mut y, mut next) = (0, 0, Some(head));
        while let Some(index) = next {
            next = self.claim_children(index, true).first().map(|edge| edge.to);
            let node = self.node(index);
            if x > 0 && x + node.bounds().width > WIDEST_LIST {
                (x, y) = (0, list.bounds().bottom() + ACROSS);
            }
            let is_double = self.edges[index].iter().any(|edge| edge.backward);
            x = list.add(node, (x, y)).right() + ACROSS + if is_double { 16 } else { 0 };
        }
        list
    }

    fn tree(&mut self, root: usize) -> Cluster {
        let edges = self.claim_children(root, true);
        let mut tree = self.node(root);
        let (width, top) = (self.sizes[root].0, tree.bounds().bottom() + DOWN + 8);
        // A child's middle lies clear of its parent's side, so that one bend reaches it.
        let reach = width / 2 + 16;
        let mut children = Cluster::default();
        let mut middles: Vec<i32> = Vec::new();
        for edge in &edges {
            let child = self.tree(edge.to);
            let inset = child.root().center_x() - child.bounds().x;
            let x = middles.last().map_or(0, |last| {
                let apart = if edges.len() == 2 { last + 2 * reach - inset } else { 0 };
                snap(apart.max(children.bounds().right() + ACROSS - 8))
            });
            children.add(child, (x, 0));
            middles.push(x + inset);
        }
        let middle = match (&middles[..], &edges[..]) {
            ([only], [Edge { link: Some(0), .. }]) => only + reach,
            ([only], _) => only - reach,
            ([first, .., last], _) => (first + last) / 2,
            ([], _) => return tree,
        };
        let x = snap(width / 2 - middle - 3);
        tree.add(children, (x, top));
        tree
    }
}
