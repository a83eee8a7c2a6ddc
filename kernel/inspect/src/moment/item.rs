//! A slot that knows how to read its rows, so that it can read them again with a sharper focus.

use std::ops::Range;

use machine::Machine;

use super::rows::Reader;
use super::{Cell, Pointer, PointerKind, Role, Row, RowKind, Scope, Slot, Value};
use crate::Detail;
use crate::value::{Shape, Typed, guessed, memory};
use crate::wording::count;

pub struct Item<'a> {
    pub slot: Slot,
    pub content: Content<'a>,
    /// Whether it did not exist in the earlier state, so that it has no old values.
    pub is_new: bool,
    /// Marked bytes near it that belong to nothing.
    pub strays: Vec<Range<u64>>,
}

pub enum Content<'a> {
    Typed(Typed<'a>),
    /// An array whose numbers lie across, as a row of a table.
    Across(Typed<'a>),
    ReturnAddress,
    SavedFramePointer,
    /// A variadic function's copies of its argument registers.
    RegisterSaveArea,
    /// Bits that mean nothing as a number.
    Pattern,
    Words(String),
    /// This many things that are left out.
    Folded(u64),
}

impl<'a> Item<'a> {
    pub fn new(
        range: Range<u64>,
        role: Role,
        name: impl Into<String>,
        content: Content<'a>,
    ) -> Item<'a> {
        Item {
            slot: Slot { range, role, name: name.into(), ..Slot::default() },
            content,
            is_new: false,
            strays: Vec::new(),
        }
    }

    pub fn typed(role: Role, name: impl Into<String>, value: Typed<'a>) -> Item<'a> {
        let ty = value.type_name();
        let mut item = Item::new(value.range(), role, name, Content::Typed(value));
        item.slot.ty = ty;
        item
    }

    /// `12 bytes unused`.
    pub fn gap(range: Range<u64>, words: &str) -> Item<'a> {
        let words = format!("{} {words}", count(range.end - range.start, "byte"));
        Item::new(range, Role::Unused, "", Content::Words(words))
    }

    pub fn from(mut self, origin: impl Into<String>) -> Item<'a> {
        self.slot.origin = origin.into();
        self
    }

    pub fn read(&mut self, reader: &Reader) {
        let range = self.slot.range.clone();
        let word = |read: &dyn Fn(&Machine, u64) -> Value| {
            // `ret` leaves its address behind, though the checks then count it as unset.
            let is_always_set = matches!(self.content, Content::ReturnAddress);
            let read = |machine: &Machine| match machine
                .peek_integer(range.start, (range.end - range.start).min(8) as usize)
            {
                Some(word) if is_always_set || machine.is_initialized(range.start) => {
                    read(machine, word)
                }
                _ => Value::Uninitialized,
            };
            vec![reader.row(RowKind::Value, reader.cell(range.clone(), read))]
        };
        self.slot.rows = match &self.content {
            Content::Typed(value) => reader.rows(value, false),
            Content::Across(value) => reader.rows(value, true),
            Content::ReturnAddress => word(&|machine, it| return_address(machine, range.start, it)),
            Content::SavedFramePointer => word(&saved_frame_pointer),
            Content::Pattern => word(&|_, word| Value::Plain(format!("{word:#x}"))),
            Content::RegisterSaveArea => register_save_area(reader, range),
            Content::Words(words) => vec![reader.remark(range, words.clone())],
            &Content::Folded(count) => {
                vec![reader.row(
                    RowKind::Folded,
                    reader.blank_cell(range, Value::Elided { count, all: None }),
                )]
            }
        };
        self.add_outside(reader);
        let is_node = self.slot.role == Role::Heap && self.slot.is_node();
        if is_node && reader.detail != Detail::Bytes {
            self.slot
                .rows
                .retain(|row| row.kind != RowKind::Padding || row.outside || row.cells[0].marked);
        }
        for cell in self.slot.rows.iter_mut().flat_map(|row| &mut row.cells) {
            if matches!(self.slot.scope, Scope::Outside | Scope::Popped) {
                retire_pointer(cell);
            }
            if self.is_new {
                cell.was = cell.was.as_ref().map(|_| Value::Uninitialized);
            }
            // malloc keeps its own lists in freed blocks, which make no sense as the old type.
            if self.slot.scope == Scope::Freed
                && !cell.marked
                && !matches!(cell.value, Value::Remark(_) | Value::Elided { .. })
            {
                (cell.value, cell.was) = (Value::Remark("–".to_owned()), None);
            }
        }
    }

    /// Shows what does not fit in an object: members of a type too large for it, and stray bytes.
    fn add_outside(&mut self, reader: &Reader) {
        let (Content::Typed(value) | Content::Across(value)) = &self.content else { return };
        let (Range { start, end }, rows) = (self.slot.range.clone(), &mut self.slot.rows);
        for stray in &self.strays {
            if !rows.iter().any(|row| row.range.contains(&stray.start)) {
                let place = rows.partition_point(|row| row.range.start < stray.start);
                rows.splice(place..place, stray_rows(reader, value, stray));
            }
        }
        for row in rows.iter_mut() {
            row.outside = row.range.end > end || row.range.start < start;
            for cell in row
                .cells
                .iter_mut()
                .filter(|it| !it.marked && it.range.start >= end && row.kind == RowKind::Value)
            {
                cell.value = Value::Remark("no room".to_owned());
            }
        }
        if let Some(first) = rows.iter().position(|row| row.range.end > end) {
            let mut edge =
                reader.remark(end..end, format!("only {} long", count(end - start, "byte")));
            (edge.kind, edge.outside, edge.cells[0].marked) = (RowKind::Padding, true, false);
            rows.insert(first, edge);
        }
    }

    /// What lies in a popped frame is no longer news.
    pub fn retire(&mut self) {
        for cell in self.slot.rows.iter_mut().flat_map(|row| &mut row.cells) {
            cell.was = None;
            retire_pointer(cell);
        }
    }

    pub fn is_folded(&self) -> bool {
        self.slot.cells().any(|cell| matches!(cell.value, Value::Elided { .. }))
    }
}

/// As the elements that they would be if the array went on.
fn stray_rows(reader: &Reader, value: &Typed, stray: &Range<u64>) -> Vec<Row> {
    const MOST: usize = 4;
    let element = match value.shape() {
        Shape::Array { .. } => value.element(0),
        _ => value.clone(),
    };
    let stride = element.size().max(1) as i64;
    let index_of = |address: u64| (address.wrapping_sub(value.address) as i64).div_euclid(stride);
    let rows = (index_of(stray.start)..=index_of(stray.end - 1)).take(MOST).flat_map(|index| {
        let part = element.other(element.ty, value.address.wrapping_add_signed(index * stride));
        let rows = reader
            .rows(&part, false)
            .into_iter()
            .filter(|row| row.cells.iter().any(|it| it.marked));
        rows.map(move |row| Row { path: format!("[{index}]{}", row.path), ..row })
    });
    rows.collect()
}

/// A pointer that can no longer be used gets no arrow.
fn retire_pointer(cell: &mut Cell) {
    if let Value::Pointer(pointer @ Pointer { address: 1.., .. }) = &mut cell.value {
        pointer.kind = PointerKind::Retired;
    }
}

fn return_address(machine: &Machine, slot: u64, address: u64) -> Value {
    let image = machine.image();

    let is_pushed = |call: &machine::Call| call.return_address == address;
    let is_entry = image.site(address).and_then(|site| site.symbol()).is_some_and(|it| it.1 == 0);
    if is_entry && !machine.calls().iter().any(is_pushed) {
        return guessed(machine, address as i64, machine.target().word());
    }
    // The instruction after a call may belong to the next line, or to the next function.
    // An address that has been changed follows no call, and means its own line.
    let calls = machine.calls();
    let own = calls.get(calls.partition_point(|call| call.return_slot > slot));
    let is_changed = own.is_some_and(|call| call.return_slot == slot && !is_pushed(call));
    let call = address.wrapping_sub(u64::from(!is_changed));
    let Some(site) = image.site(call).filter(|site| site.section.permissions.execute) else {
        return Value::Plain(format!("{address:#x}"));
    };
    let function = site.function().map(|(function, _)| function.name.as_str());
    let name = function.or(site.symbol().map(|(symbol, _)| symbol.name.as_str()));
    let name = name.unwrap_or(cc::LOOSE_FUNCTION);
    let name = match site.line().filter(|_| image.is_user_code(call)) {
        Some(line) => format!("{name}, line {}", line.location.line),
        None => name.to_owned(),
    };
    Value::Code { address, name }
}

fn saved_frame_pointer(machine: &Machine, address: u64) -> Value {
    match machine.stack_range().contains(&address) {
        true => Value::Pointer(Pointer {
            address,
            kind: PointerKind::Chain,
            name: String::new(),
            size: 0,
        }),
        false => guessed(machine, address as i64, machine.target().word()),
    }
}

fn register_save_area(reader: &Reader, range: Range<u64>) -> Vec<Row> {
    let integers = ["rdi", "rsi", "rdx", "rcx", "r8", "r9"].map(|name| (name.to_owned(), 8));
    let floats = (0..8).map(|number| (format!("xmm{number}"), 16));
    let (mut rows, mut address, mut unused) = (Vec::new(), range.start, range.start);
    for (path, size) in integers.into_iter().chain(floats) {
        let here = address..address + size;
        address = here.end;
        let read = |machine: &Machine| match memory::word(machine, here.start) {
            Some(bits) if size == 16 => Value::Plain(format!("{:?}", f64::from_bits(bits))),
            Some(bits) => guessed(machine, bits as i64, 8),
            None => Value::Uninitialized,
        };
        if here.end <= range.end && read(reader.now) != Value::Uninitialized {
            rows.extend(unused_rows(reader, unused..here.start));
            unused = here.end;
            rows.push(Row { path, ..reader.row(RowKind::Value, reader.cell(here.clone(), read)) });
        }
    }
    rows.extend(unused_rows(reader, unused..range.end));
    rows
}

/// Cut in two if the stack pointer lies within.
fn unused_rows(reader: &Reader, range: Range<u64>) -> impl Iterator<Item = Row> {
    let cut = reader.now.stack_pointer().min(range.end).max(range.start);
    [range.start..cut, cut..range.end].into_iter().filter_map(|part| unused_row(reader, part))
}

fn unused_row(reader: &Reader, range: Range<u64>) -> Option<Row> {
    let words = format!("{} unused", count(range.end.checked_sub(range.start)?, "byte"));
    (!range.is_empty()).then(|| Row { kind: RowKind::Padding, ..reader.remark(range, words) })
}
