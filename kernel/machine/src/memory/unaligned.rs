//! Tags for 4-byte words at any address. CS107 pads nothing, so one `char` puts every pointer
//! below it on the stack out of line.

use super::{Memory, page, state};
use crate::word::Tag;

/// The states of such a word. It takes the tag slot of the aligned word that holds its first byte.
pub const STATES: [u8; 4] =
    [state::UNALIGNED_FIRST, state::UNALIGNED_REST, state::UNALIGNED_REST, state::UNALIGNED_REST];

impl Memory {
    /// For a word that has just been stored.
    pub fn tag_unaligned(&mut self, address: u64, tag: Tag) {
        if tag == Tag::NONE || tag.unset_bytes() != 0 {
            return;
        }
        self.change(address, 4, |page, within, among_all| {
            if among_all.start == 0 {
                page.shadow_mut().set_tag(address as usize % page::SIZE, 4, tag);
            }
            page.set_states(within, &STATES[among_all]);
        });
    }
}

pub fn is_tagged(states: u64) -> bool {
    states == u32::from_le_bytes(STATES).into()
}
