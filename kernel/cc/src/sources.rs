//! Small spans: every source of a compilation has its own range of one numbering.

use std::sync::Arc;

use program::{Location, Source, Span};

/// Some bytes of one of the [`Sources`]. What a macro made has the extent of the macro's use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    pub start: u32,
    pub end: u32,
}

impl Extent {
    /// From the start of this one to the end of a later one.
    pub fn to(self, last: Extent) -> Extent {
        Extent { start: self.start, end: last.end.max(self.end) }
    }

    /// The empty extent just after this one.
    pub fn after(self) -> Extent {
        Extent { start: self.end, end: self.end }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// Each source after the number of its first byte.
    entries: Vec<(u32, Arc<Source>)>,
}

impl Sources {
    /// Returns the number of the source's first byte.
    pub fn add(&mut self, source: &Arc<Source>) -> u32 {
        if let Some((base, _)) = self.entries.iter().find(|(_, it)| Arc::ptr_eq(it, source)) {
            return *base;
        }
        let base = self.entries.last().map_or(0, |(base, it)| base + it.text.len() as u32 + 1);
        self.entries.push((base, source.clone()));
        base
    }

    /// The source that holds the extent's start, after the number of its first byte.
    pub fn entry(&self, extent: Extent) -> &(u32, Arc<Source>) {
        &self.entries[self.entries.partition_point(|(base, _)| *base <= extent.start) - 1]
    }

    pub fn span(&self, extent: Extent) -> Span {
        let (base, source) = self.entry(extent);
        let end = ((extent.end - base) as usize).min(source.text.len());
        Span::new(source, (extent.start - base) as usize..end)
    }

    /// The line on which it starts.
    pub fn location(&self, extent: Extent) -> Location {
        let (base, source) = self.entry(extent);
        Location { source: source.clone(), line: source.line_of((extent.start - base) as usize) }
    }

    pub fn text(&self, extent: Extent) -> &str {
        let (base, source) = self.entry(extent);
        source.text.get((extent.start - base) as usize..(extent.end - base) as usize).unwrap_or("")
    }
}
