//! Guest bytes together with whether each was ever set.

use std::ops::Range;

use machine::Machine;

/// `None` for each byte that was never set; nothing if some byte is not mapped.
pub fn read(machine: &Machine, address: u64, count: u64) -> Option<Vec<Option<u8>>> {
    let is_set = machine.which_initialized(address, count as usize)?;
    let mut bytes = vec![0; count as usize];
    machine.peek(address, &mut bytes);
    Some(bytes.into_iter().zip(is_set).map(|(byte, is_set)| is_set.then_some(byte)).collect())
}

/// A pointer's worth of bytes, if all are set.
pub fn word(machine: &Machine, address: u64) -> Option<u64> {
    let size = machine.target().word();
    let is_set =
        machine.is_initialized(address) && machine.is_initialized(address.wrapping_add(size - 1));
    machine.peek_integer(address, size as usize).filter(|_| is_set)
}

/// Whether the range is one value of `stride` bytes over and over.
pub fn repeats(machine: &Machine, range: &Range<u64>, stride: u64) -> bool {
    const ELEMENTS_AT_ONCE: u64 = 1024;
    let Some(first) = read(machine, range.start, stride) else { return false };
    let chunk = (stride * ELEMENTS_AT_ONCE).min(range.end - range.start).max(1);
    let expected = first.repeat(chunk.div_ceil(stride.max(1)) as usize);
    range.clone().step_by(chunk as usize).all(|start| {
        read(machine, start, chunk.min(range.end - start))
            .is_some_and(|bytes| expected.starts_with(&bytes))
    })
}

pub fn overlap(a: &Range<u64>, b: &Range<u64>) -> bool {
    a.start < b.end && b.start < a.end
}
