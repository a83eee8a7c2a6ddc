//! Which kind of register each eight-byte piece of a value takes on x86-64. Where the ABI is silent
//! (packed records, arrays of length 0, bit-fields in unions), gcc decides.

use program::types::{Float, Length, Record, RecordKind, Type, TypeId, Types};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Padding,
    Vector,
    General,
    X87,
    /// The second piece of a `long double`.
    X87Upper,
}

/// `None` for a value that lives in memory.
pub fn classify(types: &Types, ty: TypeId) -> Option<[Kind; 2]> {
    classify_at(types, ty, 0)
}

/// Of a part that lies at `offset` in the whole, starting from the piece in which it starts.
fn classify_at(types: &Types, ty: TypeId, offset: u64) -> Option<[Kind; 2]> {
    let size = types.size(ty);
    let mut kinds = [Kind::Padding; 2];
    let covered = kinds.get_mut(..piece_count(offset, size))?;
    match types.get(ty) {
        Type::Array(_, Length::Unknown) => {}
        _ if covered.is_empty() => {}
        Type::Record(_) => merge_members(types, types.record(ty)?, offset, covered)?,
        Type::Array(element, _) => {
            let first = classify_at(types, element, offset)?;
            let period = piece_count(offset, types.size(element));
            covered.iter_mut().zip(first[..period].iter().cycle()).for_each(|(to, it)| *to = *it);
        }
        _ if !offset.is_multiple_of(size) => return None,
        Type::Float(Float::LongDouble) => kinds = [Kind::X87, Kind::X87Upper],
        Type::Float(_) => covered.fill(Kind::Vector),
        _ => covered.fill(Kind::General),
    }
    (kinds[1] != Kind::X87Upper || kinds[0] == Kind::X87).then_some(kinds)
}

fn piece_count(offset: u64, size: u64) -> usize {
    size.saturating_add(offset % 8).div_ceil(8).min(3) as usize
}

fn merge_members(types: &Types, record: &Record, offset: u64, kinds: &mut [Kind]) -> Option<()> {
    for member in record.members.iter().chain(&record.unnamed_bit_fields) {
        let start = offset + member.offset;
        let parts = match (member.bits, record.kind) {
            (None, _) => classify_at(types, member.ty, start)?,
            (Some(bits), RecordKind::Struct) if bits.width == 0 => continue,
            (Some(bits), RecordKind::Struct) if piece_count(start, bits.bytes()) > 1 => {
                [Kind::General; 2]
            }
            // It counts as the smallest integer that holds it.
            (Some(bits), RecordKind::Union)
                if !start.is_multiple_of(bits.bytes().next_power_of_two()) =>
            {
                return None;
            }
            (Some(_), _) => [Kind::General, Kind::Padding],
        };
        for (kind, part) in kinds.iter_mut().skip((start / 8 - offset / 8) as usize).zip(parts) {
            *kind = merged(*kind, part)?;
        }
    }
    Some(())
}

fn merged(one: Kind, other: Kind) -> Option<Kind> {
    match (one, other) {
        (Kind::Padding, kind) | (kind, Kind::Padding) => Some(kind),
        (Kind::General, _) | (_, Kind::General) => Some(Kind::General),
        _ => (one == other).then_some(one),
    }
}
