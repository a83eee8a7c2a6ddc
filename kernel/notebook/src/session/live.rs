//! The live processes, in which loose statements and instructions run: one for each target.

use std::sync::Arc;

use inspect::moment::Trail;
use program::link;
use program::{Built, Image, Object, Target};
use runtime::{GuestFiles, Process};

use crate::definitions::{Definitions, Gathered, Holdings, Kind, Resident};
use crate::options::Options;

/// About what the host keeps for a module beside its bytes: source, symbols and types.
const MODULE_WEIGHT: u64 = 4096;
/// A process is searched for what it can let go when it has gained a quarter of what the last
/// search looked at, which gives each cell the same share of the work; but within these bounds.
const LEAST_GAIN: u64 = 16 * MODULE_WEIGHT;
const MOST_GAIN: u64 = 8 << 20;

struct Live {
    process: Process,
    holdings: Holdings,
    /// As they were after its last cell.
    definitions: Definitions,
    trail: Option<Trail>,
    /// The weight at which its next search is due.
    next_search: u64,
}

/// What a cell that succeeded has left.
pub struct Survivor {
    pub process: Process,
    pub holdings: Holdings,
    /// What put each slot on the stack, once assembly has run.
    pub trail: Option<Trail>,
}

#[derive(Default)]
pub struct LiveProcesses([Option<Live>; Target::ALL.len()]);

fn weight(image: &Image) -> u64 {
    image.static_size() + MODULE_WEIGHT * image.modules.count() as u64
}

impl LiveProcesses {
    fn get(&self, target: Target) -> Option<&Live> {
        self.0[target as usize].as_ref()
    }

    pub fn trail(&self, target: Target) -> Option<&Trail> {
        self.get(target)?.trail.as_ref()
    }

    pub fn resident(&self, target: Target) -> Option<Resident<'_>> {
        self.get(target).map(|Live { process, holdings, definitions, .. }| Resident {
            image: process.image(),
            holdings,
            definitions,
        })
    }

    pub fn keep(&mut self, survivor: Survivor, definitions: Definitions) {
        let Survivor { mut process, holdings, trail } = survivor;
        let target = process.image().target;
        let first_search = link::RECENT_MODULES as u64 * MODULE_WEIGHT;
        let mut next_search = self.get(target).map_or(first_search, |live| live.next_search);
        if weight(process.image()) >= next_search {
            let code: Vec<u64> = trail.iter().flat_map(Trail::instructions).collect();
            let searched = process.shed(&code);
            let left = weight(process.image());
            next_search = left + ((left + searched) / 4).clamp(LEAST_GAIN, MOST_GAIN);
        }
        self.0[target as usize] = Some(Live { process, holdings, definitions, trail, next_search });
    }

    /// A copy of the process, with the cell linked in and about to run.
    pub fn with_cell(
        &self,
        gathered: &Gathered,
        kind: Kind,
        options: &Options,
        files: GuestFiles,
    ) -> Built<Process> {
        let own = &gathered.objects[gathered.objects.len() - 1];
        let old = self.get(own.target).map(|live| &live.process);
        let empty = Image::empty(own.target);
        let image = old.map_or(&empty, |process| process.image());
        let index = image.modules.next_index() + gathered.objects.len() - 1;
        let function = own.symbols.iter().position(|symbol| symbol.name == cc::LOOSE_FUNCTION);
        let runs_once = function.filter(|_| !gathered.objects.iter().any(|it| saves_a_place(it)));
        let linking = options.for_linking(&[runtime::CELL_ENTRY]);
        link::extend(image, &gathered.objects, runs_once, &runtime::Libc, linking).map(|image| {
            let (module, image) = (image.modules[index].clone(), Arc::new(image));
            let process_options = options.for_process(true);
            let mut process = match old.cloned() {
                Some(mut process) => {
                    process.load(image);
                    process.set_files(files);
                    process.set_stdin(process_options.stdin.as_deref());
                    process
                }
                None => Process::live(image, &process_options, files),
            };
            let addresses = &module.symbol_addresses;
            match kind {
                Kind::Instructions(code) => {
                    process.run_between(addresses[code.start], addresses[code.end])
                }
                _ => process.call(function.map_or(0, |symbol| addresses[symbol])),
            }
            process
        })
    }
}

/// Whether a later cell may jump back into it.
fn saves_a_place(object: &Object) -> bool {
    object.symbols.iter().any(|symbol| symbol.name.ends_with("setjmp"))
}
