//! `%symbols`, `%sections` and `%link`.

mod calls;
mod merge;
mod sections;
mod symbols;

use inspect::linking::{Linked, PerObject};
use inspect::wording::{count, grouped};
use program::object::SectionKind;

pub use self::sections::sections;
pub use self::symbols::symbols;
use crate::{Anchor, Figure, Fill, Ink, Page, Pen, Scene, Style, plain};

/// Between the parts of a picture.
const GAP: i32 = 22;
const LONGEST_NAME: i32 = 280;

pub fn link(linked: &Linked, style: &Style) -> Figure {
    let mut page = page("From object files to a process", &linked.inputs);
    if style.shows_values() {
        page.headline.insert_str(0, "The linker puts sections of one kind side by side, gives every symbol an address, and fills in the fields that were waiting for one. The loader maps each segment onto whole pages. ");
    }
    page.corner += &format!(" · {} · not to scale", style.direction());
    let (mut scene, mut text) = merge::draw(linked, style);
    if style.shows_machine() {
        let width = scene.bounds().width;
        let patches = linked.patches.iter().map(|patch| calls::patch(patch, width, style));
        for (part, words) in patches.chain(calls::imports(linked, width, style)) {
            let bounds = scene.bounds();
            scene.place(part, (bounds.x, bounds.bottom() + GAP));
            text += &format!("\n{words}");
        }
    }
    page.figure(scene, &text)
}

fn page<T>(title: &str, objects: &PerObject<T>) -> Page {
    let mut page = Page::new(title);
    page.corner = objects.target.to_string();
    if objects.left_out > 0 {
        let earlier = count(objects.left_out as u64, "earlier object");
        page.headline = format!("Left out: {earlier}; --frames shows more.");
    }
    page
}

fn fill_of(kind: SectionKind, style: &Style) -> Fill {
    match kind {
        _ if !style.shows_names() => Fill::Paper,
        SectionKind::Text => Fill::Code,
        SectionKind::Rodata => Fill::ReadOnly,
        SectionKind::Data | SectionKind::Bss => Fill::Global,
    }
}

fn size_text(bytes: u64) -> String {
    format!("{} B", grouped(bytes))
}

fn when(shown: bool, text: impl Into<String>) -> String {
    if shown { text.into() } else { String::new() }
}

fn more(left_out: usize) -> String {
    when(left_out > 0, format!("… and {} more; --elements shows them", grouped(left_out as u64)))
}

/// An object's name, above what it holds. Returns the y below it.
fn draw_object_name(scene: &mut Scene, (x, y): (i32, i32), name: &str, width: i32) -> i32 {
    let pen = Pen::PROSE.bold();
    scene.text((x, y + 9), Anchor::Start, &pen.fit(name, width), pen);
    y + 22
}

/// Rows of text in columns that are as wide as they need.
struct Columns {
    pens: &'static [Pen],
    starts: Vec<i32>,
}

const PLAIN: Pen = Pen::SMALL_CODE.ink(Ink::Text);

impl Columns {
    fn new<'r>(
        left: i32,
        pens: &'static [Pen],
        rows: impl Iterator<Item = &'r Vec<String>> + Clone,
    ) -> Columns {
        let mut starts = vec![left];
        for (column, pen) in pens.iter().enumerate() {
            let widest =
                rows.clone().filter_map(|row| row.get(column)).map(|text| pen.width(text)).max();
            let width = widest
                .filter(|&width| width > 0)
                .map_or(0, |width| width.min(2 * LONGEST_NAME) + 18);
            starts.push(starts[column] + width);
        }
        Columns { pens, starts }
    }

    fn draw(&self, scene: &mut Scene, y: i32, row: &[String]) {
        for ((text, pen), &x) in row.iter().zip(self.pens).zip(&self.starts) {
            scene.text((x, y), Anchor::Start, &pen.fit(text, 2 * LONGEST_NAME), *pen);
        }
    }

    fn right(&self) -> i32 {
        self.starts[self.pens.len()]
    }
}

fn text_table(heading: &str, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let table = plain::table(&Vec::from_iter(rows));
    table.lines().fold(format!("{heading}\n"), |text, line| format!("{text}  {line}\n"))
}
