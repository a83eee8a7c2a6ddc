//! `%heap`: malloc's chunks as a column, each with its size word, and the free lists below.

mod lists;
mod words;

use inspect::chunks::{Chunk, Heap, MallocMode, Row, State};

use self::words::Words;
use crate::{Anchor, Figure, Fill, High, Ink, Page, Pen, Rect, Scene, Stroke, Style, plain};

const LEAST_WIDTH: i32 = 230;
const MOST_WIDTH: i32 = 360;
const LONGEST_POINTERS: i32 = 240;
const BODY: i32 = 28;
const SIZE_WORD: i32 = 18;
const BYTES_LINE: i32 = 16;
const FOLD: i32 = 26;
/// Between the heap and the mappings above it.
const GAP: i32 = 18;
const FREE: Fill = Fill::Parameter;

const FLAGS_REMARK: &str = "A size word's low bits are flags. P: the chunk at the next lower \
    address is in use, or waits in the tcache or a fastbin. M: made by mmap.";

pub fn heap(heap: &Heap, style: &Style) -> Figure {
    let mut page = Page::new("Heap");
    let direction = style.direction();
    let mode = if heap.mode == MallocMode::Tcache { "tcache" } else { "fastbin" };
    page.corner = format!("{} · malloc {mode} · {direction} · not to scale", heap.target);
    page.description =
        "malloc's chunks in order of address, and its lists of free ones.".to_owned();
    (page.headline, page.alarming) = words::headline(heap, style);
    if heap.rows.is_empty() {
        return page.figure(Scene::new(), "");
    }

    let (mut scene, rows) = draw_column(heap, style, &mut page);
    let Rect { x: left, width, .. } = scene.bounds();
    if style.shows_machine() && style.shows_values() {
        scene.paragraph((left, scene.bounds().bottom() + 8), width, FLAGS_REMARK, Pen::REMARK);
    }
    scene.place(lists::draw(heap, style), (left, scene.bounds().bottom() + 16));
    page.figure(
        scene,
        &format!("{}\n{}", plain::table(&rows), plain::table(&lists::text(heap, style))),
    )
}

/// The widths that all rows share.
#[derive(Clone, Copy)]
struct Columns {
    letter: i32,
    chunk: i32,
}

fn draw_column(heap: &Heap, style: &Style, page: &mut Page) -> (Scene, Vec<Vec<String>>) {
    let worded = heap.rows.iter().map(|row| match row {
        Row::Chunk(chunk) => (row, Words::of(chunk, heap.target.word(), style)),
        Row::Folded(_) => (row, Words::default()),
    });
    let rows = style.top_down(worded.collect());
    let widest = |width: &dyn Fn(&Words) -> i32| {
        rows.iter().map(|(_, words)| width(words)).max().unwrap_or(0)
    };
    let letter = widest(&|words| Pen::CODE.width(&words.letter)) + 18;
    let needed =
        widest(&|words| Pen::CODE.width(&words.contents).max(Pen::SMALL_CODE.width(&words.bytes)));
    let columns = Columns { letter, chunk: (letter + needed + 8).clamp(LEAST_WIDTH, MOST_WIDTH) };

    let (mut scene, mut text, mut y, mut was_mapped) = (Scene::new(), Vec::new(), 0, None);
    for (row, words) in rows {
        match row {
            Row::Chunk(chunk) => {
                let is_mapped = chunk.header.is_mapped();
                y += if was_mapped.is_some_and(|was| was || is_mapped) { GAP } else { 0 };
                was_mapped = Some(is_mapped);
                y = draw_chunk(&mut scene, chunk, &words, y, columns, style);
                explain(page, chunk, style);
                let Words {
                    block_address,
                    letter,
                    contents,
                    bytes,
                    size_word,
                    pointers,
                    story,
                    ..
                } = words;
                let pointers =
                    if pointers.is_empty() { pointers } else { format!("<- {pointers}") };
                text.push(vec![block_address, letter, size_word, contents, bytes, pointers, story]);
            }
            Row::Folded(tally) => {
                let (rect, words) = (Rect::new(0, y, columns.chunk, FOLD), words::folded(*tally));
                let words = if style.shows_values() { words } else { "more chunks".to_owned() };
                for x in [rect.x, rect.right()] {
                    scene.line(&[(x, y), (x, rect.bottom())], Stroke::thin(Ink::Rule).dashed());
                }
                scene.label(rect, &words, Pen::REMARK.italic());
                text.push(vec![format!("... {words}")]);
                y = rect.bottom();
            }
        }
    }
    (scene, text)
}

fn role(chunk: &Chunk) -> (Fill, &'static str) {
    match chunk.state {
        State::InUse => (Fill::Heap, "in use"),
        State::ForLibc(_) => (Fill::Code, "libc's own"),
        State::Free(_) => (FREE, "free"),
        State::InUseAndFree(_) => (Fill::Mistake, "damaged"),
        State::Top => (Fill::Unused, "not handed out"),
    }
}

fn explain(page: &mut Page, chunk: &Chunk, style: &Style) {
    if style.shows_values() {
        let (fill, meaning) = role(chunk);
        page.explain(fill, meaning);
        if chunk.header.is_damaged {
            page.explain(Fill::Mistake, "damaged");
        }
    }
}

/// Returns the y below it.
fn draw_chunk(
    scene: &mut Scene,
    chunk: &Chunk,
    words: &Words,
    y: i32,
    columns: Columns,
    style: &Style,
) -> i32 {
    let bytes_height = if words.bytes.is_empty() { 0 } else { BYTES_LINE };
    let (body_y, size_y) = match style.high {
        High::Top => (y, y + BODY + bytes_height),
        High::Bottom => (y + SIZE_WORD, y),
    };
    let body = Rect::new(0, body_y, columns.chunk, BODY + bytes_height);
    let size_word = Rect::new(0, size_y, columns.chunk, SIZE_WORD);
    let is_damaged = chunk.header.is_damaged && style.shows_values();
    scene.cell(body, if style.shows_values() { role(chunk).0 } else { Fill::Paper });
    scene.cell(size_word, if is_damaged { Fill::Mistake } else { Fill::Panel });
    scene.outline(body.union(size_word), Stroke::thick(Ink::Muted));

    let (line, size_line, beside) = (body.y + BODY / 2, size_word.center_y(), columns.chunk + 10);
    let is_value = chunk.state == State::InUse && chunk.value.is_some() && style.shows_machine();
    let pen = if is_value { Pen::CODE } else { Pen::PROSE };
    let contents = pen.fit(&words.contents, columns.chunk - columns.letter - 6);
    scene.text((-8, line), Anchor::End, &words.block_address, Pen::SMALL_CODE.ink(Ink::Text));
    scene.text((8, line), Anchor::Start, &words.letter, Pen::CODE.bold());
    scene.text((columns.letter, line), Anchor::Start, &contents, pen);
    scene.text(
        (columns.letter, line + BYTES_LINE + 1),
        Anchor::Start,
        &words.bytes,
        Pen::SMALL_CODE,
    );
    scene.text((-8, size_line), Anchor::End, &words.size_address, Pen::SMALL_CODE);
    scene.text(
        (columns.letter, size_line),
        Anchor::Start,
        &words.size_word,
        Pen::SMALL_CODE.ink(Ink::Text),
    );
    let ink = if is_damaged { Ink::Mistake } else { Ink::Muted };
    scene.text((beside, size_line), Anchor::Start, &words.size_meaning, Pen::REMARK.ink(ink));

    let mut story_x = beside;
    if !words.pointers.is_empty() {
        let is_dangling = matches!(chunk.state, State::Free(_) | State::Top);
        let stroke = if is_dangling { Stroke::thick(Ink::Muted).dashed() } else { Stroke::POINTER };
        scene.arrow(&[(beside + 16, line), (columns.chunk, line)], stroke);
        let pen = Pen::CODE.bold().ink(stroke.ink);
        let names = pen.fit(&words.pointers, LONGEST_POINTERS);
        story_x = scene.text((beside + 22, line), Anchor::Start, &names, pen).right() + 10;
    }
    scene.text((story_x, line), Anchor::Start, &words.story, Pen::REMARK.ink(Ink::Text));
    body.union(size_word).bottom()
}
