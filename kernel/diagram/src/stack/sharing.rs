//! From one picture of a series to the next, most slots stay as they were. Such twins are measured
//! and drawn once.

use std::hash::Hash;
use std::rc::Rc;
use std::sync::Arc;

use inspect::Memo;
use inspect::moment::{Moment, Slot};
use rustc_hash::FxHashMap;

use super::spots::Spot;
use crate::Scene;

/// The same for slots that are equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SlotId(usize);

/// By each slot's place in the host's memory, so the moments must stay where they are.
pub struct Twins(FxHashMap<*const Slot, SlotId>);

impl Twins {
    pub fn among(moments: &[&Moment]) -> Twins {
        let mut ids = FxHashMap::default();
        let slots = moments.iter().flat_map(|moment| moment.slots());
        let with_id = |slot| {
            let new = SlotId(ids.len());
            (std::ptr::from_ref(slot), *ids.entry(slot).or_insert(new))
        };
        Twins(slots.map(with_id).collect())
    }

    pub fn id(&self, slot: &Slot) -> SlotId {
        self.0[&std::ptr::from_ref(slot)]
    }
}

type Drawn<'a> = (Arc<Scene>, Rc<[Spot<'a>]>);

/// Slots as they were drawn, each under a key that holds all that its drawing depends on.
pub struct Drawings<'a, K>(Memo<K, Drawn<'a>>);

impl<'a, K: Hash + Eq> Drawings<'a, K> {
    pub fn new() -> Self {
        Drawings(Memo::default())
    }

    pub fn add(
        &self,
        key: K,
        (scene, spots): (&mut Scene, &mut Vec<Spot<'a>>),
        draw: impl FnOnce(&mut Scene, &mut Vec<Spot<'a>>),
    ) {
        let (part, own) = self.0.get(key, || {
            let (mut part, mut own) = Default::default();
            draw(&mut part, &mut own);
            (Arc::new(part), own.into())
        });
        scene.share(part);
        spots.extend_from_slice(&own);
    }
}
