//! The objects that pointers belong to: globals, heap blocks and locals whose address was taken.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use program::types::TypeId;

use crate::word::{ObjectId, Tag, Word};

/// A step of the run, and the user's instruction that was running or had called the library.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    pub step: u64,
    pub pc: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object {
    pub range: Range<u64>,
    pub origin: Origin,
    /// When it was allocated or, for a local, when its address was first taken.
    pub made: Moment,
    pub ended: Option<(End, Moment)>,
    /// For a heap block, what a `void *` to it was first converted to: the instruction that did
    /// so, and the type in that instruction's unit. Any other type takes the place of `char`.
    pub used_as: Option<(u64, TypeId)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A variable or a literal: indices into the image's modules and that module's symbols.
    Global {
        module: u32,
        symbol: u32,
    },
    /// A variable of the function that holds `Object::made.pc`, or with none `alloca`'s block.
    Local {
        variable: Option<u32>,
    },
    Heap {
        allocator: &'static str,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Freed,
    /// `realloc` moved it.
    Reallocated,
    /// Its function returned, or was left by `longjmp`.
    Returned,
    /// Control left the block that declares it.
    LeftBlock,
}

/// How many objects of a kind must end after one before its description is given up.
const REMEMBERED: usize = 4096;
const GROUP: usize = 128;

#[derive(Clone)]
struct Record {
    id: ObjectId,
    object: Object,
}

/// Changing what is behind an `Arc` takes an atomic operation each time, even for its only owner.
#[derive(Clone)]
enum Group {
    Own(Vec<Record>),
    Shared(Arc<[Record]>),
}

impl Group {
    fn records(&self) -> &[Record] {
        match self {
            Group::Own(records) => records,
            Group::Shared(records) => records,
        }
    }

    #[inline]
    fn records_mut(&mut self) -> &mut Vec<Record> {
        match self {
            Group::Own(records) => records,
            Group::Shared(records) => {
                *self = Group::Own(records.to_vec());
                self.records_mut()
            }
        }
    }
}

/// What a run needs to know of a live object at each access.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bounds {
    start: u64,
    size: u32,
    id: ObjectId,
}

/// Slot 0 is never used. Clones share the groups of records that neither has changed.
#[derive(Default)]
pub(crate) struct Objects {
    groups: Vec<Group>,
    /// The slots of ended locals and of freed blocks, oldest first.
    ended: [VecDeque<u32>; 2],
    /// The slots of forgotten objects.
    vacant: Vec<u32>,
    /// A cache of the records by slot, which a clone starts without.
    bounds: Vec<Bounds>,
}

impl Clone for Objects {
    fn clone(&self) -> Objects {
        let (ended, vacant) = (self.ended.clone(), self.vacant.clone());
        Objects { groups: self.groups.clone(), ended, vacant, bounds: Vec::new() }
    }
}

fn queue_of(origin: Origin) -> usize {
    usize::from(matches!(origin, Origin::Heap { .. }))
}

impl Objects {
    /// Whether the bytes are known at a glance to lie inside the tag's object, and that to be live.
    #[inline(always)]
    pub fn plainly_holds(&self, tag: Tag, address: u64, size: u32) -> bool {
        let Some(bounds) = self.bounds.get(tag.id().slot()) else { return false };
        let offset = address.wrapping_sub(bounds.start);
        let is_whole = tag == Tag::of(bounds.id);
        (is_whole || bounds.id == tag.id() && tag.part_holds(address, size.into()))
            && offset < bounds.size.into()
            && offset + u64::from(size) <= bounds.size.into()
    }

    /// None when it ended too long ago.
    pub fn get(&self, id: ObjectId) -> Option<&Object> {
        let index = id.slot().checked_sub(1)?;
        let record = self.groups.get(index / GROUP)?.records().get(index % GROUP)?;
        (record.id == id).then_some(&record.object)
    }

    pub fn cache_bounds(&mut self, id: ObjectId) {
        if let Some(Object { range, ended: None, .. }) = self.get(id) {
            self.set_bounds(id, range.clone());
        }
    }

    fn set_bounds(&mut self, id: ObjectId, range: Range<u64>) {
        if self.bounds.len() <= id.slot() {
            self.bounds.resize(id.slot() + 1, Bounds::default());
        }
        let size = u32::try_from(range.end - range.start).unwrap_or(u32::MAX);
        self.bounds[id.slot()] = Bounds { start: range.start, size, id };
    }

    fn record_mut(&mut self, slot: usize) -> &mut Record {
        &mut self.groups[(slot - 1) / GROUP].records_mut()[(slot - 1) % GROUP]
    }

    fn len(&self) -> usize {
        self.groups.last().map_or(0, |last| (self.groups.len() - 1) * GROUP + last.records().len())
    }

    pub fn is_full(&self) -> bool {
        self.len() + 1 == ObjectId::SLOTS
            && self.ended[1].len() <= REMEMBERED
            && self.vacant.is_empty()
    }

    /// The object goes unchecked when the table is full.
    pub fn add(&mut self, object: Object) -> Tag {
        let range = object.range.clone();
        let queue = &mut self.ended[queue_of(object.origin)];
        let used = if queue.len() > REMEMBERED { queue.pop_front() } else { self.vacant.pop() };
        let id = if let Some(slot) = used {
            let record = self.record_mut(slot as usize);
            *record = Record { id: record.id.next_use(), object };
            record.id
        } else {
            let count = self.len();
            if count + 1 == ObjectId::SLOTS {
                return Tag::NONE;
            }
            if count.is_multiple_of(GROUP) {
                self.groups.push(Group::Own(Vec::new()));
            }
            let id = ObjectId(count as u32 + 1);
            self.groups[count / GROUP].records_mut().push(Record { id, object });
            id
        };
        self.set_bounds(id, range);
        Tag::of(id)
    }

    /// The object must be live.
    pub fn end(&mut self, id: ObjectId, how: End, moment: Moment) {
        let object = &mut self.record_mut(id.slot()).object;
        object.ended = Some((how, moment));
        let queue = queue_of(object.origin);
        self.ended[queue].push_back(id.slot() as u32);
        if let Some(bounds) = self.bounds.get_mut(id.slot()) {
            bounds.size = 0;
        }
    }

    /// The object must be live.
    pub fn replace(&mut self, id: ObjectId, object: Object) {
        self.set_bounds(id, object.range.clone());
        self.record_mut(id.slot()).object = object;
    }

    /// Frees the slots of globals that have gone, and of ended objects that nothing will ask about.
    pub fn forget(&mut self, is_unwanted: impl Fn(ObjectId, &Object) -> bool) {
        let nothing = Object {
            range: 0..0,
            origin: Origin::Local { variable: None },
            made: Moment::default(),
            ended: Some((End::Returned, Moment::default())),
            used_as: None,
        };
        let unwanted = self.iter().filter(|&(id, it)| *it == nothing || is_unwanted(id, it));
        let slots: Vec<u32> = unwanted.map(|(id, _)| id.slot() as u32).collect();
        for &slot in &slots {
            let record = self.record_mut(slot as usize);
            if record.object != nothing {
                *record = Record { id: record.id.next_use(), object: nothing.clone() };
            }
        }
        for queue in &mut self.ended {
            queue.retain(|slot| slots.binary_search(slot).is_err());
        }
        (self.vacant, self.bounds) = (slots, Vec::new());
    }

    pub fn note_use(&mut self, pointer: Word, pc: u64, ty: TypeId) {
        let is_news = |object: &Object| {
            matches!(object.origin, Origin::Heap { .. })
                && object.range.start == pointer.value
                && object.used_as.is_none_or(|(_, known)| known == TypeId::CHAR && ty != known)
        };
        if self.get(pointer.tag.id()).is_some_and(is_news) {
            self.record_mut(pointer.tag.id().slot()).object.used_as = Some((pc, ty));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        self.groups.iter().flat_map(Group::records).map(|record| (record.id, &record.object))
    }

    /// Lets the clones that are made from now on share every record.
    pub fn share(&mut self) {
        for group in &mut self.groups {
            if let Group::Own(records) = group {
                *group = Group::Shared(std::mem::take(records).into());
            }
        }
    }

    pub fn bytes_beyond(&self, other: Option<&Objects>) -> usize {
        let is_shared = |index: usize| {
            let twin = other.and_then(|other| other.groups.get(index));
            twin.is_some_and(|twin| std::ptr::eq(twin.records(), self.groups[index].records()))
        };
        let own_groups = (0..self.groups.len()).filter(|&index| !is_shared(index)).count();
        own_groups * GROUP * size_of::<Record>()
            + size_of_val(&*self.groups)
            + size_of_val(&*self.bounds)
            + self.ended.iter().map(|queue| queue.len() * size_of::<u32>()).sum::<usize>()
    }
}
