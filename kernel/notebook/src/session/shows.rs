//! `@show` comments: a cell's own, and those in earlier cells' definitions.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use diagram::Figure;
use program::{Object, Source};

use crate::cell::markers::{MOST_SHOWS, Markers, Show};
use crate::error::CellError;
use crate::pictures::{Anchor, Camera, Shot, Visited, reached};
use crate::presenter::Presenter;

/// A cell's comments, each with the line that it belongs to.
pub struct Shows(Vec<(Show, Option<Anchor>)>);

impl Shows {
    pub fn new(shows: Vec<Show>, object: &Arc<Object>) -> Shows {
        let anchors = Anchor::of_each(&shows, [object]);
        Shows(shows.into_iter().zip(anchors).collect())
    }
}

/// By their text's address, which the weak pointer keeps from being used again. A cell's go once no
/// definition and no process holds its text.
#[derive(Default)]
pub struct RememberedShows(HashMap<usize, (Weak<Source>, Vec<Option<Anchor>>)>);

impl RememberedShows {
    pub fn add(&mut self, source: &Arc<Source>, shows: &Shows) {
        if shows.0.is_empty() {
            return;
        }
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, (source, _)| source.strong_count() > 0);
        }
        let anchors = shows.0.iter().map(|&(_, anchor)| anchor).collect();
        self.0.insert(Arc::as_ptr(source).addr(), (Arc::downgrade(source), anchors));
    }

    fn of(&self, source: &Arc<Source>) -> Option<Vec<(Show, Option<Anchor>)>> {
        let (_, anchors) = self.0.get(&Arc::as_ptr(source).addr())?;
        Some(Markers::of(source).shows.into_iter().zip(anchors.iter().copied()).collect())
    }

    /// Draws their moments, and those of a cell's own, in the order that they came. Says whether
    /// there were any.
    pub fn draw(
        &self,
        own: &Shows,
        camera: Camera,
        out: &mut Presenter,
    ) -> Result<bool, CellError> {
        if own.0.is_empty() && self.0.is_empty() {
            return Ok(false);
        }
        let visited = Visited::of(camera.run);
        let mut earlier: Vec<_> =
            visited.sources().filter_map(|it| self.of(it)).flatten().collect();
        if earlier.len() > 1 {
            let mut reached =
                reached(&visited, &earlier, &mut || out.frontend.interrupted())?.into_iter();
            earlier.retain(|_| reached.next() == Some(true));
        }
        let mut shots = Vec::new();
        for (index, (show, anchor)) in own.0.iter().chain(&earlier).enumerate() {
            match Shot::of_comment(&visited, show, *anchor, &mut || out.frontend.interrupted())? {
                Ok(_) if shots.len() == MOST_SHOWS => {
                    out.note(format!("A cell draws at most {MOST_SHOWS} @show comments."));
                    break;
                }
                Ok(shot) => shots.push(shot),
                Err(reason) if index < own.0.len() => out.note(reason),
                Err(_) => {}
            }
        }
        shots.sort_by_key(|shot| shot.step);
        let mut figures: Vec<Figure> = shots.iter().map(|shot| camera.stack(shot)).collect();
        if camera.options.beside == Some(true) && figures.len() > 1 {
            figures = vec![Figure::side_by_side(figures)];
        }
        figures.iter().try_for_each(|figure| out.draw(figure, camera.options))?;
        Ok(!figures.is_empty())
    }
}
