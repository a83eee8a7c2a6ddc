//! The vocabulary that every stage shares: targets, sources, diagnostics, C types, objects and
//! debug information; and the linker that makes an image of objects.

pub mod cs107;
pub mod debug;
pub mod diagnostic;
pub mod files;
pub mod finding;
pub mod image;
pub mod interrupt;
pub mod library;
pub mod link;
pub mod mark;
pub mod object;
pub mod pasted;
mod shared_map;
pub mod source;
pub mod target;
pub mod types;

pub use diagnostic::{Built, Diagnostic, Severity};
pub use files::{FileError, Files};
pub use finding::FindingKind;
pub use image::Image;
pub use mark::Mark;
pub use object::Object;
pub use shared_map::SharedMap;
pub use source::{Location, Source, Span};
pub use target::{Syntax, Target};
