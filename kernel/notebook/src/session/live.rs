//! The live processes, in which loose statements and instructions run: one for each target.

use std::sync::Arc;

use inspect::moment::Trail;
use program::link;
use program::object::Definition;
use program::{Built, Image, Target};
use runtime::{GuestFiles, Process};

use crate::definitions::{Gathered, Kind, Resident};
use crate::options::Options;

#[derive(Clone)]
pub struct Live {
    pub process: Process,
    pub held: cc::Held,
    /// What put each slot on the stack, once assembly has run.
    pub trail: Option<Trail>,
}

#[derive(Default)]
pub struct LiveProcesses([Option<Live>; Target::ALL.len()]);

impl LiveProcesses {
    pub fn get(&self, target: Target) -> Option<&Live> {
        self.0[target as usize].as_ref()
    }

    pub fn keep(&mut self, live: Live) {
        let target = live.process.image().target;
        self.0[target as usize] = Some(live);
    }

    pub fn resident(&self, target: Target) -> Resident<'_> {
        let live = self.get(target);
        Resident {
            image: live.map(|live| &**live.process.image()),
            held: live.map(|live| &live.held),
        }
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
        let linking = link::Options {
            linkage: options.link.unwrap_or_default(),
            later_replaces: true,
            roots: &[runtime::CELL_ENTRY],
        };
        let image = old.map_or(&empty, |process| process.image());
        let index = image.modules.len() + gathered.objects.len() - 1;
        link::extend(image, &gathered.objects, &runtime::Libc, linking).map(|image| {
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
            if let Kind::Instructions(code) = kind {
                process.run_between(addresses[code.start], addresses[code.end]);
            } else {
                let is_cell = |symbol: &program::object::Symbol| {
                    symbol.name == cc::LOOSE_FUNCTION && symbol.definition != Definition::Undefined
                };
                process.call(
                    own.symbols.iter().position(is_cell).map_or(0, |symbol| addresses[symbol]),
                );
            }
            process
        })
    }
}
