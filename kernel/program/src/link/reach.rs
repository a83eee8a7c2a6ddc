//! What of a live process's image can still be reached, and the image without the rest.
//!
//! This follows names and relocations. The caller searches the process's memory and registers.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::room::live_addresses;
use super::users::Users;
use crate::image::{Image, Module, Placed, Site};
use crate::object::{Language, RelocationKind};

/// The newest modules stay whatever leads to them, since an address that a diagram showed may be
/// typed into a later cell.
pub const RECENT_MODULES: usize = 64;
/// A module of this many bytes goes as soon as it can, and not every number inside it holds it.
const LARGE: u64 = 256 << 10;
/// Addresses that differ only in this many bits are ruled out together.
const ZONE_BITS: u32 = 16;

pub struct Reach<'a> {
    image: &'a Image,
    addresses: Range<u64>,
    /// Whether a guess in each zone can lead to anything.
    zones: Vec<bool>,
    /// The modules that stay, if only to say where something happened.
    described: FxHashSet<usize>,
    /// The modules and sections whose bytes stay.
    kept: FxHashSet<(usize, usize)>,
    /// The sections whose relocations have been followed, and whether those of loose code too.
    followed: FxHashSet<(usize, usize, bool)>,
    /// The modules whose code may run again.
    runnable: FxHashSet<usize>,
    given_to_search: FxHashSet<Range<u64>>,
    referents: Vec<u64>,
    to_search: Vec<Range<u64>>,
}

fn is_large(module: &Module) -> bool {
    module.object.sections.iter().map(|section| section.size).sum::<u64>() >= LARGE
}

impl<'a> Reach<'a> {
    /// Begins with what names lead to, and the newest modules.
    pub fn new(image: &'a Image) -> Reach<'a> {
        let addresses = live_addresses(image.target);
        let mut zones = vec![false; (addresses.end >> ZONE_BITS) as usize];
        for Placed { range, module, section } in image.placed.starting_in(addresses.clone()) {
            let module = &image.modules[*module];
            if !is_large(module) || module.object.sections[*section].permissions.execute {
                let zone = |address: u64| (address >> ZONE_BITS) as usize;
                zones[zone(range.start)..=zone(range.end - 1)].fill(true);
            }
        }
        let mut reach = Reach {
            image,
            addresses,
            zones,
            described: FxHashSet::default(),
            kept: FxHashSet::default(),
            followed: FxHashSet::default(),
            runnable: FxHashSet::default(),
            given_to_search: FxHashSet::default(),
            referents: Vec::new(),
            to_search: Vec::new(),
        };
        for &(index, symbol) in image.globals.values().chain(image.library_globals.values()) {
            let site = image.site(image.modules[index].symbol_addresses[symbol]);
            match site.filter(|site| site.module_index == index) {
                Some(site) => reach.hold(site),
                None => reach.hold_module(index),
            }
        }
        image.imports.iter().for_each(|import| reach.pointer(import.entry));
        let recent = image.modules.indices().rev().take(RECENT_MODULES);
        recent.filter(|&it| !is_large(&image.modules[it])).for_each(|it| reach.hold_module(it));
        reach
    }

    /// Keeps what a pointer leads to, or lies just past.
    #[inline]
    pub fn pointer(&mut self, address: u64) {
        if self.addresses.contains(&address) {
            self.pointer_into_image(address);
        }
    }

    fn pointer_into_image(&mut self, address: u64) {
        let (site, below) = (self.image.site(address), self.image.site(address - 1));
        if let Some(site) = site.or(below) {
            self.hold(site);
        }
        // Searching it too would lead from the start of each cell's data to the cell before.
        if let Some(below) = below.filter(|it| it.language() != Language::C || !is_large(it.module))
        {
            self.keep(below.module_index, below.section_index);
        }
    }

    /// The same for a number that is probably no pointer. Any array of numbers has some that lie
    /// inside a large variable, which would then never go.
    #[inline]
    pub fn guess(&mut self, number: u32) {
        if self.zones.get((number >> ZONE_BITS) as usize) == Some(&true) {
            self.guess_in_zone(number.into());
        }
    }

    fn guess_in_zone(&mut self, address: u64) {
        let counts = |site: &Site| {
            !is_large(site.module) || site.function().is_some_and(|(_, start)| start == address)
        };
        if let Some(site) = self.image.site(address).filter(counts) {
            self.hold(site);
        }
    }

    /// Keeps the means to say which line an instruction came from, though it will not run again.
    pub fn mention(&mut self, pc: u64) {
        self.described.extend(self.image.site(pc).map(|site| site.module_index));
    }

    /// More variables that have been reached, whose bytes the caller must search for pointers.
    pub fn next_to_search(&mut self) -> Option<Range<u64>> {
        while let Some(address) = self.referents.pop() {
            // Only loose code's own jump tables lead into it.
            let lasts = |site: &Site| !site.module.runs_once(site.section_index, site.offset);
            if let Some(site) = self.image.site(address).filter(lasts) {
                self.hold(site);
            }
        }
        self.to_search.pop()
    }

    /// C reaches one variable at a time. Assembly may go from any of its labels to any other.
    fn hold(&mut self, site: Site) {
        let Site { module_index, module, section_index, .. } = site;
        if site.language() != Language::C {
            return self.hold_module(module_index);
        }
        match module.global_at(site.address).filter(|_| site.section.permissions.write) {
            Some((variable, start)) => {
                self.keep(module_index, section_index);
                self.search(start..start + module.object.symbols[variable.symbol].size);
            }
            None => {
                let is_in_loose_code = module.runs_once(section_index, site.offset);
                self.hold_section(module_index, section_index, is_in_loose_code);
            }
        }
    }

    fn hold_module(&mut self, index: usize) {
        self.described.insert(index);
        for section in 0..self.image.modules[index].object.sections.len() {
            self.hold_section(index, section, true);
        }
    }

    fn hold_section(&mut self, index: usize, number: usize, with_loose_code: bool) {
        if !self.followed.insert((index, number, with_loose_code)) {
            return;
        }
        self.keep(index, number);
        let module = &self.image.modules[index];
        let section = &module.object.sections[number];
        let is_writable = section.permissions.write;
        for relocation in &section.relocations {
            let is_searched = is_writable && relocation.kind == RelocationKind::Absolute;
            if !is_searched && (with_loose_code || !module.runs_once(number, relocation.offset)) {
                self.referents.extend(module.referent(number, relocation));
                self.runnable.insert(index);
            }
        }
        if is_writable {
            self.search(module.section_range(number));
        }
    }

    fn keep(&mut self, module: usize, section: usize) {
        self.described.insert(module);
        self.kept.insert((module, section));
    }

    fn search(&mut self, range: Range<u64>) {
        if self.given_to_search.insert(range.clone()) {
            self.to_search.push(range);
        }
    }

    /// The image without what was not reached, and the sections that it has lost.
    pub fn finish(self) -> (Image, Vec<Placed>) {
        let stays = |placed: &Placed| {
            let section = &self.image.modules[placed.module].object.sections[placed.section];
            let may_go_alone = section.permissions.write && section.size >= LARGE;
            self.kept.contains(&(placed.module, placed.section))
                || self.described.contains(&placed.module) && !may_go_alone
        };
        let (placed, lost): (Vec<_>, Vec<_>) = self.image.placed.iter().cloned().partition(stays);
        let mut image = self.image.clone();
        image.modules.retain(|index| self.described.contains(&index));
        image.static_size = placed.iter().map(|placed| placed.range.end - placed.range.start).sum();
        image.placed = placed.into_iter().collect();
        let variables = self.image.variables.iter().copied();
        image.variables = variables.filter(|it| self.described.contains(&it.0.0.0)).collect();
        image.relinked.clear();
        image.users = Users::default();
        for index in self.image.modules.indices().filter(|index| self.runnable.contains(index)) {
            image.users.add(index, &self.image.modules[index]);
        }
        (image, lost)
    }
}
