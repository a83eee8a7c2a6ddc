//! The code that a run may have passed through, which in a long notebook is little of its image.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use program::image::Module;
use program::object::SectionKind;
use program::{Location, Source};
use runtime::Run;

/// Searching one module's lines takes as long as following about this many steps one by one.
const STEPS_A_MODULE: u64 = 20;

pub struct Visited<'a> {
    pub run: &'a Run,
    /// Oldest first.
    modules: Vec<&'a Module>,
}

impl<'a> Visited<'a> {
    /// For a run that is long beside its image, that is all of the image.
    pub fn of(run: &'a Run) -> Visited<'a> {
        let image = run.latest().image();
        if run.steps() > STEPS_A_MODULE * image.modules.count() as u64 {
            return Visited { run, modules: image.modules.iter().map(Arc::as_ref).collect() };
        }
        let mut replay = run.replay(run.first_step());
        let visit = |_| {
            let site = image.site(replay.process().machine().pc());
            replay.advance(1);
            site.map(|site| site.module_index)
        };
        let indices: BTreeSet<usize> = (0..=run.steps()).filter_map(visit).collect();
        Visited { run, modules: indices.into_iter().map(|index| &*image.modules[index]).collect() }
    }

    /// For each section of code, where its statements begin.
    pub fn statements(&self) -> impl Iterator<Item = impl Iterator<Item = (u64, &'a Location)>> {
        let sections =
            self.modules.iter().flat_map(|it| it.object.sections.iter().zip(&it.section_addresses));
        sections.filter(|(section, _)| section.kind == SectionKind::Text).map(|(section, start)| {
            let lines = section.lines.iter().filter(|line| line.starts_statement);
            lines.map(move |line| (start + u64::from(line.offset), &line.location))
        })
    }

    /// The cells and files that the code came from, each once.
    pub fn sources(&self) -> impl Iterator<Item = &'a Arc<Source>> {
        let mut seen = HashSet::new();
        let sources = self.statements().flatten().map(|(_, at)| &at.source);
        sources.filter(move |source| seen.insert(Arc::as_ptr(source)))
    }
}
