//! What a pointer points to, and whether it still may.

use machine::{Machine, Origin};

use super::Typed;
use super::places::{self, Place};
use crate::moment::{Pointer, PointerKind};

/// `home` is where the pointer is stored: the machine may know from which object it was made.
pub fn classify(
    machine: &Machine,
    address: u64,
    target: Option<&Typed>,
    home: Option<u64>,
) -> Pointer {
    let size = target.map_or(0, Typed::size);
    let pointer = |kind, name| Pointer { address, kind, name, size };
    if address == 0 {
        return pointer(PointerKind::Null, String::new());
    }
    let origin = home.and_then(|home| machine.pointer_origin(home));
    if origin.is_some_and(|object| object.ended.is_some()) {
        return pointer(PointerKind::Dangling, String::new());
    }
    if origin.is_some_and(|it| it.range.end == address && !it.range.is_empty()) {
        let name = places::at(machine, address - 1, origin).map(|place| past_end(&place, size));
        return pointer(PointerKind::PastEnd, name.unwrap_or_default());
    }
    if machine.permissions(address).is_none() {
        return pointer(PointerKind::Wild, String::new());
    }
    if origin.is_some_and(|object| matches!(object.origin, Origin::Heap { .. })) {
        return pointer(PointerKind::Valid, String::new());
    }
    let place = places::at(machine, address, origin).filter(|place| !place.name.is_empty());
    pointer(PointerKind::Valid, place.map(|place| name(&place, address, size)).unwrap_or_default())
}

fn name(place: &Place, address: u64, size: u64) -> String {
    if place.value.is_guess {
        return match address - place.value.address {
            0 => format!("&{}", place.name),
            past => format!("&{}+{past}", place.name),
        };
    }
    match place.value.path_to(address, size) {
        (path, part) if part.address == address => format!("&{}{path}", place.name),
        (path, part) => format!("(char *)&{}{path} + {}", place.name, address - part.address),
    }
}

fn past_end(place: &Place, size: u64) -> String {
    match place.value.size().checked_div(size) {
        _ if place.name.is_empty() => String::new(),
        Some(count) if place.value.types.element(place.value.ty).is_some() => {
            format!("&{}[{count}]", place.name)
        }
        _ => format!("&{} + 1", place.name),
    }
}
