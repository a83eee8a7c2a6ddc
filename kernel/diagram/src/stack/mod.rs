//! The stack diagram: frames on the left, what they point to on the right, the code below.

mod aims;
mod arrows;
mod code;
mod column;
mod notes;
mod objects;
mod reduce;
mod registers;
mod rows;
mod sharing;
mod spots;
mod structures;
mod text;
mod words;

use inspect::moment::{Moment, Subject};

use crate::scene::router::{PITCH, snap};
use crate::{Figure, Page, Rect, Scene, Style};
use column::Column;
use objects::Boxes;
use rows::Painter;
use spots::Spots;
use structures::{Arrangement, ROOM_BESIDE, ROOM_UNDER};
use words::Words;

/// Room above the boxes, for the columns' headings.
const HEADINGS: i32 = 24;

/// The words around a moment. Any may be empty.
#[derive(Clone, Debug, Default)]
pub struct Caption {
    /// The teacher's own words, or a finding's name. Without it the title is the place in the code.
    pub title: String,
    /// What has just happened, or a finding's explanation. A worksheet leaves it out.
    pub headline: String,
    /// Whether this is a picture of a mistake.
    pub alarming: bool,
    /// `step 9 of 14`.
    pub progress: String,
    pub has_steps_to_come: bool,
}

pub fn figure(moment: Moment, caption: Caption, style: &Style) -> Figure {
    series(vec![(moment, caption)], style).remove(0)
}

/// Figures of one size, in which columns, rows and panels keep their places.
pub fn series(mut steps: Vec<(Moment, Caption)>, style: &Style) -> Vec<Figure> {
    steps.iter_mut().for_each(|(moment, caption)| reduce::apply(moment, caption, style));
    let moments: Vec<&Moment> = steps.iter().map(|(moment, _)| moment).collect();
    let painter = Painter::new(Words::new(&moments, *style), &moments);
    let bodies = draw_bodies(&moments, &painter);

    let mut room = bodies.iter().map(Scene::bounds).reduce(Rect::union).unwrap_or_default();
    let mut pages: Vec<Page> =
        steps.iter().map(|(moment, caption)| words::page(moment, caption)).collect();
    let code = code::Panel::measure(&moments, room.width);
    room.width = pages.iter().map(|page| page.width_around(code.width)).max().unwrap_or(0);
    let headline_lines = pages.iter().map(|page| page.wrapped_headline(room.width).len()).max();
    let legend = words::legend(&moments, style);
    for page in &mut pages {
        page.headline_lines = headline_lines.unwrap_or(0);
        page.legend = legend.clone();
    }
    let lines = text::SlotLines::default();
    let finish = |((mut scene, page), moment): ((Scene, Page), &Moment)| {
        scene.reserve(room);
        code.draw(&mut scene, moment, room);
        page.figure(scene, &text::form(moment, &painter, &lines))
    };
    bodies.into_iter().zip(pages).zip(moments).map(finish).collect()
}

/// Places the objects, and says whether they go under the stack: they do when they are too wide
/// to stand beside it, or when that keeps a list on one line below a short stack.
fn arrange(
    moments: &[&Moment],
    drawn: &[(Scene, Spots)],
    column: &Column,
    boxes: &Boxes,
) -> (Vec<Arrangement>, bool) {
    const SHORT_STACK: i32 = 320;
    // In a series, objects ignore what points to them, or they would move with it.
    let beside = |(moment, (_, spots)): (&&Moment, &(Scene, Spots))| {
        let sources = if moments.len() == 1 { spots.pointers().collect() } else { Vec::new() };
        structures::arrange(moment, boxes, &sources, column.height, ROOM_BESIDE)
    };
    let beside: Vec<Arrangement> = moments.iter().zip(drawn).map(beside).collect();
    let is_cramped = |it: &Arrangement| {
        it.width > ROOM_BESIDE + 100 || (it.is_wrapped && column.height < SHORT_STACK)
    };
    if !beside.iter().any(is_cramped) {
        return (beside, false);
    }
    let under =
        |moment: &&Moment| structures::arrange(moment, boxes, &[], column.height, ROOM_UNDER);
    (moments.iter().map(under).collect(), column.height > 0)
}

/// The origin is the top right corner of the stack.
fn draw_bodies<'a>(moments: &[&'a Moment], painter: &'a Painter) -> Vec<Scene> {
    let column = Column::measure(moments, painter);
    let mut drawn: Vec<(Scene, Spots)> = Vec::new();
    for moment in moments {
        let (mut scene, mut spots) =
            (Scene::new(), Spots { high: painter.words.style.high, ..Spots::default() });
        column.draw(&mut scene, &mut spots, moment);
        drawn.push((scene, spots));
    }
    let gutter = drawn.iter().map(|(_, spots)| arrows::gutter_width(spots)).max().unwrap_or(0);
    let notes_width = moments.iter().map(|moment| notes::width(moment)).max().unwrap_or(0);
    let left = gutter + notes_width;

    let boxes = Boxes::new(painter);
    let (arrangements, is_under) = arrange(moments, &drawn, &column, &boxes);
    let objects_bottom =
        arrangements.iter().map(|it| it.height).max().filter(|_| !is_under).unwrap_or(0);
    let table = registers::Table::measure(moments);
    let is_noted =
        |moment: &&Moment| moment.notes.iter().any(|it| matches!(it.subject, Subject::Register(_)));
    let under_stack = column.height + 2 * HEADINGS;
    let table_corner = match objects_bottom {
        0 => (left, 0),
        // No arrow can reach under the stack.
        _ if column.height > 0
            && under_stack < objects_bottom
            && table.width < 400
            && !moments.iter().any(is_noted) =>
        {
            (-table.width, under_stack)
        }
        _ => (left, snap((objects_bottom + 2 * HEADINGS).max(column.height - table.height))),
    };

    // Under the stack, with room above and on the left for the arrows that lead there.
    let top = snap(column.height.max(table.height) + 3 * HEADINGS);
    let objects_corner = if is_under { (snap(column.bars) + 32, top) } else { (left, 0) };

    let (mut bodies, solved) = (Vec::new(), arrows::Solved::default());
    for (((mut scene, mut spots), arrangement), moment) in
        drawn.into_iter().zip(arrangements).zip(moments)
    {
        if is_under {
            let stack = scene.bounds();
            let corner = (stack.x - 2 * HEADINGS, -HEADINGS);
            spots.obstacles.push(Rect::between(corner, (PITCH, stack.bottom() + PITCH)));
        }
        boxes.draw(&mut scene, &mut spots, moment, &arrangement, objects_corner);
        table.draw(&mut scene, &mut spots, moment, table_corner);
        let notes = notes::draw(&mut scene, &mut spots, moment, gutter);
        arrows::draw(&mut scene, &spots, &notes, &solved);
        bodies.push(scene);
    }
    bodies
}
