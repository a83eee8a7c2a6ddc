//! Where things lie, known without running: a function's frame, and the bytes of a type.

mod frame;
mod record;

pub use frame::{FrameLayout, FrameSlot, SlotUse, frame_layouts};
pub use record::{Part, PartKind, TypeLayout, type_layout};
