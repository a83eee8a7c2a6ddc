//! The machine as a whole: making one, running it, and checkpoints.

use std::ops::Range;
use std::sync::Arc;

use program::object::{Language, Permissions};
use program::{FindingKind, Image, SharedMap, Target};

use crate::calls::{Call, Calls};
use crate::checks::convention::Convention;
use crate::checks::heap::BlockIndex;
use crate::checks::locals::Local;
use crate::checks::marks::Pending;
use crate::code::{Code, CodeShelf};
use crate::cpu::Cpu;
use crate::finding::{Detail, Fault, Findings};
use crate::memory::{Memory, Region, overlap};
use crate::notes::Notes;
use crate::objects::Objects;
use crate::observe::{Observer, Write};
use crate::word::{Tag, mask};
use crate::{cs107, x86};

/// Why a run stopped. It can go on after any of these; after a fault it meets the same again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    OutOfFuel,
    /// The next instruction has this `Mark::Host`. Do the work and call
    /// [`Machine::finish_host_call`] or [`Machine::set_pc`]; until then each run stops here again.
    Host(u32),
    /// The next instruction is `syscall`, or with `legacy` `int 0x80`. Go on as for [`Stop::Host`].
    SystemCall {
        legacy: bool,
    },
    Breakpoint,
    /// See [`Machine::set_depths`]. A breakpoint at the same step is given instead.
    Depth,
    /// The write is done, and so is its instruction unless the host made it.
    Watch(Box<Write>),
    /// The instruction has not been counted.
    Fault(Fault),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Stop {
        Stop::Fault(fault)
    }
}

/// A clone runs exactly as the original would. It copies only the pages that have changed since
/// [`Machine::share_pages`], and shares decoded code.
#[derive(Clone)]
pub struct Machine {
    pub(crate) cpu: Cpu,
    pub(crate) memory: Memory,
    pub(crate) objects: Objects,
    pub(crate) calls: Calls,
    pub(crate) locals: Vec<Local>,
    pub(crate) convention: Convention,
    pub(crate) pending: Pending,
    pub(crate) block_index: BlockIndex,
    pub(crate) findings: Arc<Findings>,
    pub(crate) observer: Observer,
    pub(crate) image: Arc<Image>,
    /// The tag of each global, by its address.
    pub(crate) globals: SharedMap<u64, Tag>,
    code: CodeShelf,
    pub(crate) target: Target,
    /// The size of a pointer.
    pub(crate) word: usize,
    pub(crate) steps: u64,
    /// That of the instruction running.
    pub(crate) language: Language,
    /// To blame when control goes astray.
    pub(crate) previous_pc: u64,
    pub(crate) host_call_done: bool,
    /// Whether control has moved since breakpoints were last looked for.
    pub(crate) has_arrived: bool,
}

impl Machine {
    /// The image is loaded, the stack is mapped with the stack pointer at its top, and the other
    /// registers and the program counter are zero.
    pub fn new(image: Arc<Image>) -> Machine {
        let target = image.target;
        let word = target.word() as usize;
        let mut machine = Machine {
            cpu: Cpu::default(),
            memory: Memory::new(word),
            objects: Objects::default(),
            calls: Calls::default(),
            locals: Vec::new(),
            convention: Convention::default(),
            pending: Pending::default(),
            block_index: BlockIndex::default(),
            findings: Arc::default(),
            observer: Observer::default(),
            image,
            globals: SharedMap::default(),
            code: CodeShelf::default(),
            target,
            word,
            steps: 0,
            language: Language::Library,
            previous_pc: 0,
            host_call_done: false,
            has_arrived: false,
        };
        let range = machine.stack_range();
        machine.set_stack_pointer(range.end);
        let permissions = Permissions { write: true, execute: false };
        machine.memory.map(Region { range, permissions, initialized: false });
        machine.load_modules(0);
        machine
    }

    pub fn image(&self) -> &Arc<Image> {
        &self.image
    }

    #[inline]
    pub fn target(&self) -> Target {
        self.target
    }

    /// How many instructions have run.
    #[inline]
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Runs exactly `fuel` instructions, unless something else stops it first.
    pub fn run(&mut self, fuel: u64) -> Stop {
        match self.run_to_host_call(fuel) {
            Ok(number) => Stop::Host(number),
            Err(stop) => *stop,
        }
    }

    /// As [`Machine::run`], in a form that fits in registers: a program may make a host call every
    /// few instructions, and a `Stop` is slow to hand from one function to the next.
    pub fn run_to_host_call(&mut self, fuel: u64) -> Result<u32, Box<Stop>> {
        let limit = self.steps.saturating_add(fuel);
        let mut code = self.code.take();
        let stop = self.run_until(&mut code, limit);
        self.code.keep(code);
        stop
    }

    #[inline(always)]
    fn run_until(&mut self, code: &mut Code, limit: u64) -> Result<u32, Box<Stop>> {
        loop {
            if let Some(write) = self.observer.watch_hit.take() {
                return Err(Box::new(Stop::Watch(write)));
            }
            if std::mem::take(&mut self.has_arrived) {
                if self.observer.breakpoints.binary_search(&self.cpu.pc).is_ok() {
                    return Err(Box::new(Stop::Breakpoint));
                }
                if self.observer.depths.as_ref().is_some_and(|range| !range.contains(&self.depth()))
                {
                    return Err(Box::new(Stop::Depth));
                }
            }
            if self.steps >= limit {
                return Err(Box::new(Stop::OutOfFuel));
            }
            let advanced = match self.target {
                Target::Cs107 => cs107::advance(self, code, limit),
                _ => x86::advance(self, code, limit),
            };
            match advanced {
                Ok(()) => {}
                Err(Stop::Host(number)) => return Ok(number),
                Err(stop) => return Err(Box::new(stop)),
            }
        }
    }

    /// Lets the instruction run that stopped with [`Stop::Host`] or [`Stop::SystemCall`].
    #[inline]
    pub fn finish_host_call(&mut self) {
        self.host_call_done = true;
    }

    /// Stops for an instruction's host call, unless that is done.
    pub(crate) fn await_host(&mut self, notes: &Notes) -> Result<(), Stop> {
        match notes.host {
            Some(number) if !self.host_call_done => Err(self.stop_for_host(number)),
            _ => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn stop_for_host(&mut self, number: u32) -> Stop {
        self.language = Language::Library;
        self.check_alignment();
        Stop::Host(number)
    }

    /// The fault of having come to an address that holds no code.
    pub(crate) fn refuse_fetch(&mut self) -> Fault {
        let to = std::mem::replace(&mut self.cpu.pc, self.previous_pc);
        self.language = self.language_at(self.previous_pc);
        let finding = self.finding(FindingKind::BadAddress, Detail::Jump { to });
        self.cpu.pc = to;
        self.fault_with(finding)
    }

    /// Call it before cloning for a checkpoint: the clone, and later ones, then share every page
    /// that has not changed in between. Gives how many pages had changed.
    pub fn share_pages(&mut self) -> usize {
        self.objects.share();
        self.memory.share()
    }

    /// As [`Machine::share_pages`], for a clone that stands alone: it takes far less time, and the
    /// clone has less in common with earlier ones.
    pub fn close_pages(&mut self) {
        self.objects.share();
        self.memory.close();
    }

    /// The host memory that this machine holds and `other` does not.
    pub fn bytes_beyond(&self, other: Option<&Machine>) -> usize {
        size_of::<Machine>()
            + self.memory.bytes_beyond(other.map(|other| &other.memory))
            + self.objects.bytes_beyond(other.map(|other| &other.objects))
            + self.calls.stack.len() * size_of::<Call>()
            + size_of_val(&*self.locals)
            + size_of_val(&*self.convention.kept)
    }

    /// For a machine that is kept only to be looked at: its clones need not decode the code again.
    pub fn hand_on_code(&mut self) {
        self.code.give_back();
    }

    pub(crate) fn forget_code(&mut self) {
        self.code = CodeShelf::default();
    }

    pub(crate) fn forget_code_in(&mut self, range: &Range<u64>) {
        let holds_code =
            |region: &Region| region.permissions.execute && overlap(&region.range, range);
        if self.regions().iter().any(holds_code) {
            self.forget_code();
        }
    }

    /// An address or a register's value, cut to the target's size.
    #[inline(always)]
    pub(crate) fn wrap(&self, value: u64) -> u64 {
        value & mask(self.word)
    }
}
