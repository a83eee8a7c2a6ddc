//! Guest bytes together with whether each was ever set.

use std::ops::Range;

use machine::Machine;
use program::target::PAGE_SIZE;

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

/// The parts of a range that lie in one page each.
fn pages(Range { start, end }: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    let starts = (start - start % PAGE_SIZE..end).step_by(PAGE_SIZE as usize);
    starts.map(move |page| page.max(start)..page.saturating_add(PAGE_SIZE).min(end))
}

/// Whether any byte has been set, before the first that is not mapped.
pub fn is_partly_set(machine: &Machine, range: Range<u64>) -> bool {
    let in_page = |part: Range<u64>| match machine.uniform_page(part.start) {
        Some(byte) => Some(byte.is_some()),
        None => {
            let is_set = machine.which_initialized(part.start, (part.end - part.start) as usize)?;
            Some(is_set.contains(&true))
        }
    };
    pages(range).map_while(in_page).any(|is_set| is_set)
}

/// Whether the range is one value of `stride` bytes over and over.
pub fn repeats(machine: &Machine, range: &Range<u64>, stride: u64) -> bool {
    let Some(first) = read(machine, range.start, stride) else { return false };
    let filler = first.first().copied().filter(|byte| first.iter().all(|other| other == byte));
    let goes_on = |part: Range<u64>| {
        let start = part.start.saturating_sub(stride).max(range.start);
        let count = (part.end - start) as usize;
        let Some(is_set) = machine.which_initialized(start, count) else { return false };
        let mut bytes = vec![0; count];
        machine.peek(start, &mut bytes);
        bytes.iter_mut().zip(&is_set).for_each(|(byte, &is_set)| *byte *= u8::from(is_set));
        let shift = count.min(stride as usize);
        bytes.starts_with(&bytes[shift..]) && is_set.starts_with(&is_set[shift..])
    };
    pages(range.clone()).all(|part| {
        (filler.is_some() && machine.uniform_page(part.start) == filler) || goes_on(part)
    })
}
