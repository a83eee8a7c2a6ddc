//! Places the objects beside the stack so that their shape shows: a list runs across, a tree
//! spreads downwards, and a table has its rows to the right of its pointers.

use inspect::moment::{Moment, Object, Role, Row, Slot};

use super::objects::{self, HEADER_HEIGHT};
use super::rows::{Painter, ROW_HEIGHT, Setting};
use crate::scene::Point;
use crate::scene::router::snap;
use crate::{Pen, Rect, Style};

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
    pub captions: Vec<(Rect, String)>,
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
struct Cluster {
    boxes: Vec<(usize, Rect)>,
    captions: Vec<(Rect, String)>,
}

impl Cluster {
    fn bounds(&self) -> Rect {
        let rects = self.boxes.iter().map(|it| it.1).chain(self.captions.iter().map(|it| it.0));
        rects.reduce(Rect::union).unwrap_or_default()
    }

    fn root(&self) -> Rect {
        self.boxes[0].1
    }

    /// Adds another cluster with the top left corner of its bounds at a point.
    fn add(&mut self, other: Cluster, (x, y): Point) -> Rect {
        let bounds = other.bounds();
        let by = (x - bounds.x, y - bounds.y);
        self.boxes.extend(other.boxes.into_iter().map(|(index, rect)| (index, rect.moved(by))));
        self.captions.extend(other.captions.into_iter().map(|(rect, text)| (rect.moved(by), text)));
        bounds.moved(by)
    }

    fn caption(&mut self, text: &str) {
        let (text, Rect { x, y, .. }) = (Pen::REMARK.fit(text, WIDEST_LIST), self.bounds());
        let width = snap(Pen::HEADING.width(&text));
        self.captions.push((Rect::new(x, y - CAPTION_HEIGHT, width, CAPTION_HEIGHT), text));
    }

    fn gap_below(&self) -> i32 {
        if self.boxes.len() > 1 { DOWN } else { DOWN - 8 }
    }
}

struct Planner<'a> {
    objects: &'a [Object],
    style: Style,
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
        style: painter.words.style,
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
        let is_aimed_at =
            |aim: u64| cluster.boxes.iter().any(|&(index, _)| objects[index].holds(aim));
        let source = sources.iter().find(|&&(aim, _)| is_aimed_at(aim)).map(|&(_, y)| y);
        clusters.push((source, cluster));
    }
    // Globals come first, and blocks that nothing leads to last.
    let is_global = |cluster: &Cluster| objects[cluster.boxes[0].0].slot.role == Role::Global;
    clusters.sort_by_key(|(source, it)| {
        source.unwrap_or(if is_global(it) { i32::MIN } else { i32::MAX })
    });

    let mut whole = Cluster::default();
    let mut remaining: i32 = clusters.iter().map(|(_, it)| it.bounds().height + 2 * DOWN).sum();
    let (mut y, mut height, mut last_caption) = (-CAPTION_HEIGHT, 0, String::new());
    for (source, mut cluster) in clusters {
        let level = source.map_or(0, |source| source - ROW_HEIGHT / 2 - HEADER_HEIGHT);
        let mut level = snap(level.min(stack_height + 2 * DOWN - remaining));
        remaining -= cluster.bounds().height + 2 * DOWN;
        let caption = objects::caption(&objects[cluster.boxes[0].0], &painter.words.style);
        if caption != last_caption {
            cluster.caption(&caption);
            level -= CAPTION_HEIGHT;
            last_caption = caption;
        }
        let gap = cluster.gap_below();
        height = whole.add(cluster, (0, y.max(level))).bottom();
        y = height + gap;
    }
    let omissions = super::words::omissions(moment);
    if !omissions.is_empty() {
        whole.captions.push((Rect::new(0, height + 8, 0, CAPTION_HEIGHT), omissions));
        height += CAPTION_HEIGHT + 8;
    }
    Arrangement { boxes: whole.boxes, captions: whole.captions, height }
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
        Cluster {
            boxes: vec![(index, Rect::between((0, 0), self.sizes[index]))],
            captions: Vec::new(),
        }
    }

    fn table(&mut self, root: usize) -> Cluster {
        let mut table = self.alone(root);
        let (x, mut y) = (self.sizes[root].0 + ACROSS, 0);
        let children = self.claim_children(root, false);
        let x = x + 8 * (children.len() as i32 / 2).min(6);
        let mut last_element = None;
        for edge in children {
            let (mut child, object) = (self.cluster(edge.to), &self.objects[edge.to]);
            // The rows of a table differ only in length, and share a caption.
            let element = object.slot.ty.split('[').next();
            if object.slot.role == Role::Heap && object.fold.is_none() && last_element != element {
                child.caption(&objects::caption(object, &self.style));
                last_element = element;
            }
            let (gap, inset) = (child.gap_below(), child.root().y - child.bounds().y);
            y = table.add(child, (x, y.max(edge.depth - HEADER_HEIGHT - inset))).bottom() + gap;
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
