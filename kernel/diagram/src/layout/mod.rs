//! `%layout`: a function's frame, or the bytes of a type.

mod frame;
mod record;

pub use frame::frame_layout;
pub use record::type_layout;
