//! The bytes of a variable with static storage.

use program::types::{BitField, TypeId};

use super::Checker;
use crate::context::Outcome;
use crate::sources::Extent;
use crate::tree::*;

/// How far into their variables all initializers may reach. Zeros after that cost nothing.
const MAX_INITIALIZED_SIZE: u128 = 64 << 20;

impl Checker<'_> {
    /// The inner `Err` is a value that is not constant.
    pub(super) fn data(
        &mut self,
        ty: TypeId,
        initializer: &Initializer,
        at: Extent,
    ) -> Outcome<Result<Data, Extent>> {
        if let Initializer::Parts(parts) = initializer {
            let reach = parts.iter().map(|part| self.covered(part).end.div_ceil(8)).max();
            self.initialized_bytes += reach.unwrap_or(0);
            if self.initialized_bytes > MAX_INITIALIZED_SIZE {
                return self.fail(at, "initializers can give values to only 64 MiB of variables");
            }
        }
        let mut data = Data { size: self.initialized_size(ty, initializer), ..Data::default() };
        let written = self.write_initializer(&mut data, 0, initializer);
        if data.addresses.is_empty() && data.bytes.iter().all(|&byte| byte == 0) {
            data.bytes.clear();
        }
        data.addresses.sort_by_key(|&(offset, _)| offset);
        Ok(written.map(|()| data))
    }

    fn write_initializer(
        &self,
        data: &mut Data,
        start: u64,
        initializer: &Initializer,
    ) -> Result<(), Extent> {
        let parts = match initializer {
            Initializer::Value(value) => {
                return self.write_value(data, start, value).ok_or(value.extent);
            }
            Initializer::Parts(parts) => parts,
        };
        for Part { offset, value } in parts {
            let offset = start + offset;
            match value {
                PartValue::Value(value) => {
                    self.write_value(data, offset, value).ok_or(value.extent)?
                }
                PartValue::Bits(bits, value) => {
                    write_bits(data, offset, *bits, value.as_integer().ok_or(value.extent)?)
                }
                PartValue::Bytes(bytes) => {
                    room(data, offset, bytes.len() as u64).copy_from_slice(bytes)
                }
            }
        }
        Ok(())
    }

    fn write_value(&self, data: &mut Data, offset: u64, value: &Expr) -> Option<()> {
        let size = self.types.size(value.ty);
        let bits = match &value.kind {
            ExprKind::Float(bits) => *bits,
            ExprKind::CompoundLiteral(_, inner) => {
                return self.write_initializer(data, offset, inner).ok();
            }
            _ if self.types.record(value.ty).is_some() => {
                let (source, start) = self.constant_data(value)?;
                let bytes = source.bytes.get(start as usize..).unwrap_or_default();
                let bytes = &bytes[..bytes.len().min(size as usize)];
                room(data, offset, bytes.len() as u64).copy_from_slice(bytes);
                let inside =
                    source.addresses.iter().filter(|(at, _)| (start..start + size).contains(at));
                data.addresses.extend(inside.map(|&(at, address)| (at - start + offset, address)));
                return Some(());
            }
            _ => match self.constant_address(value)? {
                (None, number) => number as u128,
                (Some(base), addend) => {
                    room(data, offset, size).fill(0);
                    let addend =
                        self.wrapped(addend, self.types.ptrdiff_t(), value.extent).as_integer()?;
                    data.addresses.push((offset, Address { base, addend }));
                    return Some(());
                }
            },
        };
        room(data, offset, size).copy_from_slice(&bits.to_le_bytes()[..size as usize]);
        Some(())
    }
}

/// The bytes to write, with any address that was in them forgotten.
fn room(data: &mut Data, offset: u64, size: u64) -> &mut [u8] {
    let range = offset as usize..(offset + size) as usize;
    if data.addresses.last().is_some_and(|&(last, _)| last >= offset) {
        data.addresses.retain(|(at, _)| !(offset..offset + size).contains(at));
    }
    data.bytes.resize(data.bytes.len().max(range.end), 0);
    &mut data.bytes[range]
}

fn write_bits(data: &mut Data, offset: u64, bits: BitField, value: i64) {
    let mask = ((1u128 << bits.width) - 1) << bits.shift;
    let value = (value as u128) << bits.shift & mask;
    let changes = mask.to_le_bytes().into_iter().zip(value.to_le_bytes());
    for (byte, (mask, value)) in room(data, offset, bits.bytes()).iter_mut().zip(changes) {
        *byte = *byte & !mask | value;
    }
}
