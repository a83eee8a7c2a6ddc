//! Turns a typed value into rows of cells, folding what is long and keeping what matters.

use std::collections::BTreeSet;
use std::ops::Range;

use machine::{Machine, overlap};
use program::types::{Record, RecordKind};

use super::{Cell, Row, RowKind, Value};
use crate::value::{Shape, Typed, character, memory};
use crate::wording::count;
use crate::{Detail, Limits};

/// Characters on one line in the stack, where room is short, and the most that need no second.
const LINE: u64 = 8;
const LONGEST_LINE: u64 = 12;
/// No more than this many bytes of an array are searched for a common value.
const MOST_COMPARED: u64 = 1 << 24;
const MOST_CELLS: usize = 4000;
const MOST_BYTES_SHOWN: u64 = 16;

/// Reads cells from one state, and compares them with an earlier one.
pub struct Reader<'a> {
    pub now: &'a Machine,
    pub before: Option<&'a Machine>,
    pub detail: Detail,
    pub limits: Limits,
    pub marks: &'a [Range<u64>],
    /// The latest stores since the earlier state.
    pub written: Vec<Range<u64>>,
    /// The stack taken since then, whose old content means nothing.
    pub claimed: Range<u64>,
    /// Addresses that folding must keep in sight.
    pub focus: BTreeSet<u64>,
    /// What the frames' pointers to numbers point at: characters there are shown as that number.
    pub views: Vec<Typed<'a>>,
    pub cells_read: std::cell::Cell<usize>,
}

/// Which elements of an array are drawn.
pub enum Run {
    Shown(u64),
    Hidden(Range<u64>),
}

struct Flattener<'r, 'a> {
    reader: &'r Reader<'a>,
    rows: Vec<Row>,
    /// Whether an array of numbers lies across, as a row of a table does.
    across: bool,
}

impl Reader<'_> {
    pub fn is_crowded(&self) -> bool {
        self.cells_read.get() > MOST_CELLS
    }

    /// How many elements of an array to show: few, once the picture is crowded.
    pub fn elements(&self) -> usize {
        if self.is_crowded() { self.limits.elements.min(3) } else { self.limits.elements }
    }

    pub fn rows(&self, value: &Typed, across: bool) -> Vec<Row> {
        let mut flattener = Flattener { reader: self, rows: Vec::new(), across };
        flattener.add(value, String::new());
        if flattener.rows.is_empty() {
            flattener.rows.push(self.remark(value.range(), count(value.size(), "byte")));
        }
        flattener.rows
    }

    /// A row of words about some bytes.
    pub fn remark(&self, range: Range<u64>, words: String) -> Row {
        self.row(RowKind::Value, self.blank_cell(range, Value::Remark(words)))
    }

    pub fn row(&self, kind: RowKind, cell: Cell) -> Row {
        Row { range: cell.range.clone(), kind, cells: vec![cell], ..Row::default() }
    }

    /// A cell whose content is not compared with before.
    pub fn blank_cell(&self, range: Range<u64>, value: Value) -> Cell {
        self.cells_read.update(|count| count + 1);
        let marked = self.marks.iter().any(|mark| overlap(mark, &range));
        Cell { range, value, marked, ..Cell::default() }
    }

    /// A cell whose value `read` gives, in either state.
    pub fn cell(&self, range: Range<u64>, read: impl Fn(&Machine) -> Value) -> Cell {
        let size = (range.end - range.start).min(MOST_BYTES_SHOWN);
        let bytes = memory::read(self.now, range.start, size).unwrap_or_default();
        let mut cell = self.blank_cell(range.clone(), read(self.now));
        if let Some(before) = self.before.filter(|_| cell.value != Value::Uninitialized) {
            let is_written = self.written.iter().any(|written| overlap(written, &range));
            let old = memory::read(before, range.start, size).unwrap_or_default();
            let is_new = self.claimed.contains(&range.start);
            if is_written || (old != bytes && !is_new) {
                cell.was = Some(match read(before) {
                    _ if is_new || old == bytes => Value::Uninitialized,
                    Value::Remark(_) => Value::Uninitialized,
                    value => value,
                });
            }
        }
        if self.detail == Detail::Bytes {
            cell.bytes = bytes;
        }
        cell
    }

    /// The first and the last, and those in focus, of `count` things of `stride` bytes.
    fn choose(&self, start: u64, count: u64, stride: u64, most: u64) -> Vec<Run> {
        if count <= most {
            return (0..count).map(Run::Shown).collect();
        }
        let range = start..start.saturating_add(count.saturating_mul(stride));
        let mut shown = BTreeSet::from([0, count - 1]);
        for address in self.focus.range(range) {
            if shown.len() as u64 > most.max(self.elements() as u64 / 2) {
                break;
            }
            shown.insert((address - start) / stride.max(1));
        }
        let mut first = 1..count;
        while (shown.len() as u64) < most * 2 / 3 {
            shown.extend(first.next());
        }
        runs(shown, count)
    }

    fn elided(&self, array: &Typed, hidden: &Range<u64>) -> Cell {
        let (first, last) = (array.element(hidden.start), array.element(hidden.end - 1));
        let range = first.address..last.range().end;
        let is_uniform =
            matches!(first.shape(), Shape::Scalar) && self.is_uniform(&range, first.size());
        let all = is_uniform.then(|| match element_value(self.now, &first) {
            Value::Uninitialized => Some("uninitialized".to_owned()),
            Value::Plain(text) => Some(text),
            Value::Pointer(pointer) if pointer.address == 0 => Some("NULL".to_owned()),
            _ => None,
        });
        self.blank_cell(
            range,
            Value::Elided { count: hidden.end - hidden.start, all: all.flatten() },
        )
    }

    fn is_uniform(&self, range: &Range<u64>, stride: u64) -> bool {
        range.end - range.start <= MOST_COMPARED && memory::repeats(self.now, range, stride)
    }
}

pub fn runs(shown: BTreeSet<u64>, count: u64) -> Vec<Run> {
    let (mut runs, mut next) = (Vec::new(), 0);
    for index in shown.into_iter().chain([count]) {
        match index - next {
            0 => {}
            1 => runs.push(Run::Shown(next)),
            _ => runs.push(Run::Hidden(next..index)),
        }
        runs.extend((index < count).then_some(Run::Shown(index)));
        next = index + 1;
    }
    runs
}

/// In an array, a character needs neither its number nor its quotes.
fn element_value(machine: &Machine, element: &Typed) -> Value {
    match element.raw_bits(machine) {
        Ok(0x20) if element.is_text() => Value::Plain("␣".to_owned()),
        Ok(byte @ (0 | 9 | 10 | 13 | 33..127)) if element.is_text() => {
            Value::Plain(character(byte as u8))
        }
        Ok(byte) if element.is_text() && !element.is_guess => {
            Value::Plain(format!("\\x{byte:02x}"))
        }
        _ => element.scalar(machine),
    }
}

impl Flattener<'_, '_> {
    fn is_full(&self) -> bool {
        self.rows.len() >= 4 * self.reader.elements()
    }

    fn add(&mut self, value: &Typed, path: String) {
        let reader = self.reader;
        match value.shape() {
            Shape::Scalar if value.size() == 0 => {}
            Shape::Scalar => {
                let mut cell = reader.cell(value.range(), |machine| value.scalar(machine));
                // A store to one bit-field rewrites its neighbours as they were.
                if value.bits.is_some()
                    && reader.before.is_some_and(|it| value.scalar(it) == cell.value)
                {
                    cell.was = None;
                }
                let ty = if path.is_empty() { String::new() } else { value.type_name() };
                let path = value.bits.map_or(path.clone(), |bits| format!("{path}:{}", bits.width));
                self.rows.push(Row { path, ty, ..reader.row(RowKind::Value, cell) });
            }
            Shape::Record(record) => self.add_record(value, record, &path),
            Shape::Array { stride: 0, .. } => {}
            Shape::Array { count, stride } => {
                let first = value.element(0);
                let is_number = first.types.is_arithmetic(first.ty);
                if first.is_text() {
                    self.add_text(value, count, &path);
                } else if is_number && (self.across || stride == 1 || path.ends_with(']')) {
                    let most = reader.elements() as u64 * 5 / 6;
                    let runs = reader.choose(value.address, count, stride, most.max(2));
                    for line in runs.chunks(LONGEST_LINE as usize) {
                        self.add_strip(value, line, &path);
                    }
                } else {
                    self.add_elements(value, count, stride, &path);
                }
            }
        }
    }

    fn add_record(&mut self, value: &Typed, record: &Record, path: &str) {
        let mut filled = value.address;
        for (index, member) in record.members.iter().enumerate() {
            let part = value.member(member);
            if self.is_full() {
                let (range, count) =
                    (part.address..value.range().end, (record.members.len() - index) as u64);
                let cell = self.reader.blank_cell(range, Value::Elided { count, all: None });
                return self.rows.push(self.reader.row(RowKind::Folded, cell));
            }
            self.add_padding(filled..part.address);
            let first = self.rows.len();
            self.add(
                &part,
                member.name.as_ref().map_or(path.to_owned(), |name| format!("{path}.{name}")),
            );
            let target = value.types.element(member.ty).unwrap_or(member.ty);
            let is_link = value
                .types
                .pointee(target)
                .is_some_and(|it| value.types.get(it) == value.types.get(value.ty));
            for row in &mut self.rows[first..] {
                row.link |= is_link && path.is_empty() && row.kind == RowKind::Value;
                row.overlays |= record.kind == RecordKind::Union && index > 0;
            }
            filled = filled.max(part.range().end);
        }
        self.add_padding(filled..value.range().end);
    }

    fn add_padding(&mut self, range: Range<u64>) {
        if !range.is_empty() {
            let words = format!("{} of padding", count(range.end - range.start, "byte"));
            self.rows.push(Row { kind: RowKind::Padding, ..self.reader.remark(range, words) });
        }
    }

    fn add_elements(&mut self, array: &Typed, count: u64, stride: u64, path: &str) {
        let elements = self.reader.elements() as u64;
        let weight =
            array.types.record(array.element(0).ty).map_or(1, |it| it.members.len() as u64);
        let most = (elements * 3 / 2 / weight.max(1)).clamp(elements.min(3), elements);
        for run in self.reader.choose(array.address, count, stride, most) {
            match run {
                Run::Shown(index) if self.is_full() => {
                    return self.add_fold(array, index..count, path);
                }
                Run::Shown(index) => self.add(&array.element(index), format!("{path}[{index}]")),
                Run::Hidden(hidden) => self.add_fold(array, hidden, path),
            }
        }
    }

    fn add_fold(&mut self, array: &Typed, hidden: Range<u64>, path: &str) {
        let path = format!("{path}[{}…{}]", hidden.start, hidden.end - 1);
        let cell = self.reader.elided(array, &hidden);
        self.rows.push(Row { path, ..self.reader.row(RowKind::Folded, cell) });
    }

    /// In lines, of which those after the end of the string usually fold into one.
    fn add_text(&mut self, array: &Typed, count: u64, path: &str) {
        let reader = self.reader;
        let line = match reader.now.stack_range().contains(&array.address) {
            true if count > LONGEST_LINE => LINE,
            _ => 2 * LINE,
        };
        let lines = count.div_ceil(line);
        let most = (reader.elements() as u64 / 2).max(2);
        let tail = |used: u64| array.address + used * line..array.range().end;
        let is_idle = |&used: &u64| {
            reader.focus.range(tail(used)).next().is_none() && reader.is_uniform(&tail(used), 1)
        };
        let runs = match (1..=most.min(lines.saturating_sub(2))).find(is_idle) {
            Some(used) => runs((0..used).collect(), lines),
            None => reader.choose(array.address, lines, line, most),
        };
        for run in runs {
            match run {
                Run::Shown(index) => {
                    let cells = (index * line..count.min((index + 1) * line)).map(Run::Shown);
                    self.add_strip(array, &cells.collect::<Vec<_>>(), path);
                }
                Run::Hidden(hidden) => {
                    self.add_fold(array, hidden.start * line..count.min(hidden.end * line), path);
                }
            }
        }
    }

    fn widen(&self, cells: &mut Vec<Cell>, view: &Typed) {
        let Range { start, end } = view.range();
        let first = cells.iter().position(|cell| cell.range.start == start);
        let last = cells.iter().position(|cell| cell.range.end == end);
        let Some((first, last)) =
            first.zip(last).filter(|(first, last)| first + view.size() as usize == last + 1)
        else {
            return;
        };
        let index = format!("{}–{}: {}", cells[first].index, cells[last].index, view.type_name());
        let cell = self.reader.cell(view.range(), |machine| view.scalar(machine));
        cells.splice(first..=last, [Cell { index, widened: last - first, ..cell }]);
    }

    fn add_strip(&mut self, array: &Typed, runs: &[Run], path: &str) {
        let cell = |run: &Run| match run {
            Run::Shown(index) => {
                let element = array.element(*index);
                let cell =
                    self.reader.cell(element.range(), |machine| element_value(machine, &element));
                Cell { index: index.to_string(), ..cell }
            }
            Run::Hidden(hidden) => self.reader.elided(array, hidden),
        };
        let mut cells: Vec<Cell> = runs.iter().map(cell).collect();
        if array.element(0).size() == 1 {
            self.reader.views.iter().for_each(|view| self.widen(&mut cells, view));
        }
        if let (Some(first), Some(last)) = (cells.first(), cells.last()) {
            let (range, ty) = (first.range.start..last.range.end, array.type_name());
            self.rows.push(Row {
                range,
                kind: RowKind::Strip,
                path: path.to_owned(),
                ty,
                cells,
                ..Row::default()
            });
        }
    }
}
