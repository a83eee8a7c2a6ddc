//! Places the objects beside the stack so that their shape shows: a list runs across, a tree
//! spreads downwards, and a table has its rows to the right of its pointers.

use inspect::moment::{Moment, Object, Role, Row, Slot};

use super::objects::{self, Boxes, HEADER_HEIGHT};
use super::rows::{Painter, ROW_HEIGHT};
use crate::scene::Point;
use crate::scene::router::snap;
use crate::{Pen, Rect};

/// Between boxes side by side: room for three arrows.
const ACROSS: i32 = 40;
const DOWN: i32 = 24;
const CAPTION_HEIGHT: i32 = 24;
const HEADER: Rect = Rect { x: 0, y: 0, width: 0, height: HEADER_HEIGHT };
/// The room for structures beside the stack, and under it. A list starts a new line after this.
pub const ROOM_BESIDE: i32 = 600;
pub const ROOM_UNDER: i32 = 1040;

#[derive(Default)]
pub struct Arrangement {
    /// Each object's index and box.
    pub boxes: Vec<(usize, Rect)>,
    pub captions: Vec<(Rect, String)>,
    pub height: i32,
    pub width: i32,
    /// Whether a list did not fit on one line.
    pub is_wrapped: bool,
}

/// A pointer from one object to another.
#[derive(Clone, Copy)]
struct Edge {
    to: usize,
    aim: u64,
    /// Its position among the object's links, when it leads to a node of the same structure.
    link: Option<usize>,
    backward: bool,
    /// From the top of the object to the pointer's row.
    depth: i32,
    /// Whether that row is drawn above all the object's links.
    is_above_links: bool,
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

    /// `lift` is room for arrows to pass under it.
    fn caption(&mut self, text: &str, lift: i32) {
        let (text, Rect { x, y, .. }) = (Pen::REMARK.fit(text, ROOM_BESIDE), self.bounds());
        let width = snap(Pen::HEADING.width(&text));
        self.captions.push((Rect::new(x, y - lift - CAPTION_HEIGHT, width, CAPTION_HEIGHT), text));
    }

    fn gap_below(&self) -> i32 {
        if self.boxes.len() > 1 { DOWN } else { DOWN - 8 }
    }
}

struct Planner<'a> {
    objects: &'a [Object],
    painter: &'a Painter,
    room: i32,
    is_wrapped: bool,
    sizes: Vec<Point>,
    edges: Vec<Vec<Edge>>,
    placed: Vec<bool>,
}

/// `sources` are the aims and heights of the stack's pointers; structures line up with them.
pub fn arrange(
    moment: &Moment,
    boxes: &Boxes,
    sources: &[(u64, i32)],
    stack_height: i32,
    room: i32,
) -> Arrangement {
    let (objects, painter) = (&moment.objects[..], boxes.painter);
    let mut planner = Planner {
        objects,
        painter,
        room,
        is_wrapped: false,
        sizes: objects.iter().map(|object| boxes.size(object)).collect(),
        edges: (0..objects.len()).map(|from| edges(objects, from, painter)).collect(),
        placed: vec![false; objects.len()],
    };
    let mut clusters: Vec<(Option<Point>, Cluster)> = Vec::new();
    for root in planner.roots() {
        if !planner.claim(root) {
            continue;
        }
        let cluster = planner.cluster(root);
        let is_aimed_at =
            |aim: u64| cluster.boxes.iter().any(|&(index, _)| objects[index].holds(aim));
        let level = |&(aim, y): &(u64, i32)| {
            y - planner.entry(root, aim) - (cluster.root().y - cluster.bounds().y)
        };
        let source = sources.iter().find(|&&(aim, _)| is_aimed_at(aim)).map(|it| (it.1, level(it)));
        clusters.push((source, cluster));
    }
    // Globals come first, and blocks that nothing leads to last.
    let is_global = |cluster: &Cluster| objects[cluster.boxes[0].0].slot.role == Role::Global;
    clusters.sort_by_key(|(source, it)| {
        source.map_or(if is_global(it) { i32::MIN } else { i32::MAX }, |(y, _)| y)
    });

    let lift = if room == ROOM_UNDER && stack_height > 0 { DOWN } else { 0 };
    let mut whole = Cluster::default();
    let mut remaining: i32 = clusters.iter().map(|(_, it)| it.bounds().height + 2 * DOWN).sum();
    let (mut y, mut height, mut last_caption) = (-CAPTION_HEIGHT, 0, String::new());
    for (source, mut cluster) in clusters {
        let level = source.map_or(0, |(_, level)| level);
        let mut level = snap(level.min(stack_height + 2 * DOWN - remaining));
        remaining -= cluster.bounds().height + 2 * DOWN;
        let caption = objects::caption(&objects[cluster.boxes[0].0], &painter.words.style);
        if caption != last_caption {
            cluster.caption(&caption, lift);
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
    let width = whole.boxes.iter().map(|(_, rect)| rect.right()).max().unwrap_or(0);
    let Cluster { boxes, captions } = whole;
    Arrangement { boxes, captions, height, width, is_wrapped: planner.is_wrapped }
}

fn edges(objects: &[Object], from: usize, painter: &Painter) -> Vec<Edge> {
    let slot = &objects[from].slot;
    let (mut edges, mut is_above_links) = (Vec::new(), true);
    for (row, Rect { y: depth, .. }) in painter.rows_under(slot, HEADER) {
        is_above_links &= !row.link;
        let is_earlier =
            |other: &&Row| other.link && !other.leads_back() && other.range.start < row.range.start;
        let backward = row.leads_back();
        let aim = row.cells.first().and_then(|cell| cell.pointer()?.aim());
        let to = aim.and_then(|aim| objects.iter().position(|object| object.holds(aim)));
        // A global keeps its own place, whatever points to it.
        let is_led = |&(_, to): &(u64, usize)| to != from && objects[to].slot.role != Role::Global;
        if let Some((aim, to)) = aim.zip(to).filter(is_led) {
            let link = row.link.then(|| slot.rows.iter().filter(is_earlier).count());
            edges.push(Edge { to, aim, link, backward, depth, is_above_links });
        }
    }
    edges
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

    /// From the top of an object to where an arrow to this address comes in.
    fn entry(&self, index: usize, aim: u64) -> i32 {
        let slot = &self.objects[index].slot;
        if slot.is_node() {
            // Level with the first row, the arrow has only a short step up to the header.
            return HEADER_HEIGHT + ROW_HEIGHT / 2;
        }
        let holder =
            self.painter.rows_under(slot, HEADER).find(|(row, _)| row.range.contains(&aim));
        holder.map_or(HEADER_HEIGHT, |(_, rect)| rect.y) + ROW_HEIGHT / 2
    }

    fn claim(&mut self, index: usize) -> bool {
        !std::mem::replace(&mut self.placed[index], true)
    }

    fn claim_children(&mut self, parent: usize, linked: bool) -> Vec<Edge> {
        let mut edges = self.edges[parent].clone();
        edges.sort_by_key(|edge| edge.link);
        edges.retain(|edge| edge.link.is_some() == linked && !edge.backward && self.claim(edge.to));
        edges
    }

    fn cluster(&mut self, root: usize) -> Cluster {
        match self.objects[root].slot.forward_links() {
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
        let objects = self.objects;
        // The rows of a table differ only in length, and share a caption.
        let kind = |edge: &Edge| {
            let Object { slot, fold } = &objects[edge.to];
            (slot.role == Role::Heap && fold.is_none()).then(|| slot.ty.split('[').next())
        };
        for alike in children.chunk_by(|a, b| kind(a) == kind(b)) {
            let slots: Vec<&Slot> = alike.iter().map(|edge| &objects[edge.to].slot).collect();
            for (position, edge) in alike.iter().enumerate() {
                let mut child = self.cluster(edge.to);
                if position == 0 && kind(edge).is_some() {
                    let caption = objects::shared_caption(&slots, &self.painter.words.style);
                    child.caption(&caption, 0);
                }
                let entry = child.root().y - child.bounds().y + self.entry(edge.to, edge.aim);
                let (gap, level) = (child.gap_below(), edge.depth + ROW_HEIGHT / 2 - entry);
                y = table.add(child, (x, y.max(level))).bottom() + gap;
            }
        }
        table
    }

    /// A node with what it owns. That hangs below; but links in both directions leave no way
    /// past them, and there it stands on the side away from them.
    fn node(&mut self, index: usize, is_double: bool) -> Cluster {
        let mut node = self.alone(index);
        for edge in self.claim_children(index, false) {
            let (child, bounds) = (self.cluster(edge.to), node.bounds());
            let y = match is_double && edge.is_above_links {
                true => bounds.y - DOWN - 8 - child.bounds().height,
                false => bounds.bottom() + DOWN,
            };
            node.add(child, (0, y));
        }
        node
    }

    fn list(&mut self, head: usize) -> Cluster {
        let (mut lines, mut line) = (Vec::new(), Cluster::default());
        let (mut x, mut next) = (0, Some(head));
        while let Some(index) = next {
            next = self.claim_children(index, true).first().map(|edge| edge.to);
            let is_double = self.objects[index].slot.rows.iter().any(Row::leads_back);
            let node = self.node(index, is_double);
            let bounds = node.bounds();
            if x > 0 && x + bounds.width > self.room {
                lines.push(std::mem::take(&mut line));
                (x, self.is_wrapped) = (0, true);
            }
            x = line.add(node, (x, bounds.y)).right() + ACROSS + if is_double { 8 } else { 0 };
        }
        let (mut list, mut y) = (Cluster::default(), 0);
        for line in lines.into_iter().chain([line]) {
            y = list.add(line, (0, y)).bottom() + ACROSS;
        }
        list
    }

    /// Whether links that are no part of any tree's shape must find their way among the nodes.
    fn is_graph(&self) -> bool {
        let mut is_reached = vec![false; self.objects.len()];
        let links = self.edges.iter().flatten().filter(|it| it.link.is_some() && !it.backward);
        links
            .filter(|it| self.objects[it.to].fold.is_none())
            .any(|edge| std::mem::replace(&mut is_reached[edge.to], true))
    }

    fn tree(&mut self, root: usize) -> Cluster {
        let edges = self.claim_children(root, true);
        let mut tree = self.node(root, false);
        let lanes = if self.is_graph() { ACROSS } else { 0 };
        let (width, top) = (self.sizes[root].0, tree.bounds().bottom() + DOWN + 8 + lanes);
        // A child's middle lies clear of its parent's side, so that one bend reaches it.
        let reach = width / 2 + 16;
        let mut children = Cluster::default();
        let mut middles: Vec<i32> = Vec::new();
        for edge in &edges {
            let child = self.tree(edge.to);
            let inset = child.root().center_x() - child.bounds().x;
            let x = middles.last().map_or(0, |last| {
                let apart = if edges.len() == 2 { last + 2 * reach - inset } else { 0 };
                snap(apart.max(children.bounds().right() + ACROSS - 8 + lanes))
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
