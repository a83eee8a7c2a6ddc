//! Plain data about a run, laid out as a scene and drawn through plotters as SVG, with a text form.
//!
//! A view fills a [`Scene`], frames it with a [`Page`], and returns a [`Figure`].

pub mod calls;
pub mod chunks;
mod export;
mod figure;
pub mod layout;
pub mod linking;
pub mod listing;
pub mod memory;
mod page;
pub mod plain;
pub mod player;
pub mod registers;
pub mod scene;
pub mod stack;
mod style;
mod svg;
mod theme;

pub use export::ExportError;
pub use figure::Figure;
pub use page::Page;
pub use scene::{Anchor, Flaw, Pen, Rect, Scene, Stroke};
pub use style::{Blank, Detail, High, Limits, Style};
pub use svg::Chart;
pub use theme::{Fill, Ink, Theme};
