//! A machine with its libc, files and console: everything that decides what happens next.

use std::sync::Arc;

use machine::{Machine, Stop};
use program::Image;
use program::object::Language;

use crate::call::{Call, Convention, Interrupt, Outcome};
use crate::ending::Ending;
use crate::libc::table::{Entry, Kind};
use crate::libc::{self, CELL_ENTRY, start};
use crate::malloc::MallocMode;
use crate::number::Precision;
use crate::system::{self, GuestFiles, Input, Note, System};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// All of `argv`, so the program's name is first.
    pub args: Vec<String>,
    pub malloc: MallocMode,
    /// Whether the standard streams are a terminal, and so are flushed by the line. Otherwise they
    /// are pipes, and a crash loses what stdout still holds.
    pub terminal: bool,
    /// The whole input. With none, the run asks for it.
    pub stdin: Option<Vec<u8>>,
}

/// A clone is a checkpoint.
#[derive(Clone)]
pub struct Process {
    pub(crate) machine: Machine,
    pub(crate) system: System,
    pub(crate) libc: libc::State,
    cell: Option<Cell>,
    initial_stack_pointer: u64,
}

/// How the live process knows that a cell is over.
#[derive(Clone, Copy)]
enum Cell {
    Call { stack_pointer: u64 },
    Instructions { end: u64 },
}

pub(crate) enum Halt {
    /// At the step or the effort that was asked for.
    Arrived,
    NeedsInput,
    Ended(Ending),
    /// A breakpoint, a watch or a change of depth.
    Noticed(Stop),
}

/// About what a call of libc costs the host, in instructions.
const CALL_WORK: u64 = 20;

impl Process {
    /// A whole program, about to run `_start`.
    pub fn start(image: Arc<Image>, options: &Options, files: GuestFiles) -> Process {
        let system = System::new(files, options.terminal, image.heap_start);
        let mut machine = Machine::new(image.clone());
        machine.set_pc(image.address_of("_start").unwrap_or(0));
        let libc = libc::State::new(options.malloc);
        let mut process = Process { machine, system, libc, cell: None, initial_stack_pointer: 0 };
        process.prepare(|call| start::prepare(call, &options.args));
        process.initial_stack_pointer = process.machine.stack_pointer();
        process.set_stdin(options.stdin.as_deref());
        let entry = image.address_of("_start").and_then(|start| image.site(start));
        if entry.is_some_and(|site| site.language() == Language::Library) && image.has_assembly() {
            process.fill_callee_saved_registers();
        }
        process
    }

    /// The notebook's live process, which runs nothing until it is given a cell.
    pub fn live(image: Arc<Image>, options: &Options, files: GuestFiles) -> Process {
        /// A fragment of a CS107 function finds its parameters zero, and has room to remove them.
        const ZEROS_ABOVE: [u8; 64] = [0; 64];
        let mut process = Process::start(image, options, files);
        if process.machine.target() == program::Target::Cs107 {
            let top = process.machine.stack_pointer() - ZEROS_ABOVE.len() as u64;
            process.machine.poke(top, &ZEROS_ABOVE);
            process.machine.set_stack_pointer(top);
            process.initial_stack_pointer = top;
        }
        process
    }

    /// Takes an image that has grown from the one loaded.
    pub fn load(&mut self, image: Arc<Image>) {
        self.machine.load_image(image);
        self.prepare(start::share_environment);
    }

    /// Between cells, lets go of the code and data that nothing leads to, but for the instructions
    /// at `code`. Gives how many bytes it searched.
    pub fn shed(&mut self, code: &[u64]) -> u64 {
        self.machine.shed(&self.libc.pointers(), code)
    }

    /// The next run calls this function on an aligned stack, and then puts the stack pointer back.
    /// The image must hold [`CELL_ENTRY`].
    pub fn call(&mut self, function: u64) {
        let entry = self.image().address_of(CELL_ENTRY).unwrap_or(0);
        self.begin_cell(Cell::Call { stack_pointer: self.machine.stack_pointer() }, entry);
        self.host(Convention::Step).set_scratch(function);
    }

    /// Gives each a value that no routine would leave there by chance, as it would a zero.
    pub fn fill_callee_saved_registers(&mut self) {
        let target = self.machine.target();
        for register in (0..16).map(machine::Register) {
            if register.is_callee_saved(target) && register != machine::Register::RBP {
                self.machine.set_register(register, 0x5a5a_5a5a_5a5a_5a00 + u64::from(register.0));
            }
        }
    }

    /// The next run starts at one address and ends on reaching the other.
    pub fn run_between(&mut self, start: u64, end: u64) {
        self.begin_cell(Cell::Instructions { end }, start);
    }

    fn begin_cell(&mut self, cell: Cell, pc: u64) {
        self.cell = Some(cell);
        self.machine.clear_findings();
        self.machine.clear_deepest_call();
        self.machine.set_pc(pc);
        self.libc.streams.forget_end_of_stdin();
        self.system.notes.clear();
    }

    /// Replaces whatever input is unread by all that there will be; with `None`, runs ask for more.
    pub fn set_stdin(&mut self, whole: Option<&[u8]>) {
        if whole.is_some() {
            self.libc.streams.discard_stdin();
        }
        self.system.console.set_whole_input(whole);
    }

    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    pub fn image(&self) -> &Arc<Image> {
        self.machine.image()
    }

    /// How many instructions have run since the process was made.
    pub fn step(&self) -> u64 {
        self.machine.steps()
    }

    pub fn files(&self) -> &GuestFiles {
        &self.system.files
    }

    pub fn set_files(&mut self, files: GuestFiles) {
        self.system.files = files;
    }

    /// The heap reaches from the image's `heap_start` to here.
    pub fn program_break(&self) -> u64 {
        self.system.program_break
    }

    /// Where libc keeps its own variables.
    pub fn libc_data(&self) -> std::ops::Range<u64> {
        let start = libc::statics::start(self.machine.target());
        start..start + libc::statics::SIZE
    }

    /// Where the stack began: at `argc`, or in a live CS107 process below its zeros.
    pub fn initial_stack_pointer(&self) -> u64 {
        self.initial_stack_pointer
    }

    /// How many bytes this run has written to stdout and stderr.
    pub fn output_size(&self) -> usize {
        self.system.console.bytes_written
    }

    pub fn notes(&self) -> &[Note] {
        &self.system.notes
    }

    pub(crate) fn effort(&self) -> u64 {
        self.system.effort(&self.machine)
    }

    pub(crate) fn begin_run(&mut self) {
        self.system.console.begin_run();
        self.system.files.forget_host();
        if let Some(Cell::Instructions { end }) = self.cell {
            self.machine.set_breakpoints([end]);
        } else {
            self.machine.set_breakpoints([]);
        }
    }

    pub(crate) fn give(&mut self, input: &Input) {
        self.system.console.give(input);
    }

    fn host(&mut self, convention: Convention) -> Call<'_> {
        let Process { machine, system, libc, .. } = self;
        let precision = Precision::Double;
        Call { machine, system, libc, convention, precision, name: "", skips_an_argument: false }
    }

    /// Set-up can only fail in a process whose guest has made libc's memory read-only, and which
    /// will then meet the same fault itself.
    fn prepare(&mut self, work: impl FnOnce(&mut Call) -> Outcome) {
        work(&mut self.host(Convention::Step)).ok();
    }

    /// Runs up to a step, or to the first step at which the effort is reached.
    pub(crate) fn advance(&mut self, step: u64, effort: u64) -> Halt {
        loop {
            let allowed = step.saturating_sub(self.step());
            let fuel = allowed.min(effort.saturating_sub(self.effort()).max(1));
            let work = self.system.library_work;
            let outcome = match self.machine.run_to_host_call(fuel).map_err(|stop| *stop) {
                Ok(number) => self.call_library(number),
                Err(Stop::OutOfFuel) => return Halt::Arrived,
                Err(Stop::SystemCall { legacy }) => {
                    system::calls::perform(&mut self.host(Convention::System { legacy }), legacy)
                }
                Err(Stop::Fault(fault)) => Err(fault.into()),
                Err(other) => return Halt::Noticed(other),
            };
            self.system.library_work += CALL_WORK;
            match outcome {
                Ok(()) | Err(Interrupt::Failed(_)) => self.machine.finish_host_call(),
                Err(Interrupt::NeedsInput) => {
                    // The call is made again, and the clock must not tell how the input came.
                    self.system.library_work = work;
                    return Halt::NeedsInput;
                }
                Err(Interrupt::End(ending)) => return Halt::Ended(*ending),
            }
            if self.effort() >= effort {
                return self.advance(step.min(self.step() + 1), u64::MAX);
            }
        }
    }

    fn call_library(&mut self, number: u32) -> Outcome {
        let Some(Entry { kind, function, precision, .. }) = Entry::numbered(number) else {
            return Ok(());
        };
        let convention = match kind {
            Kind::CallsBack | Kind::Jumps | Kind::Step => Convention::Step,
            _ => Convention::Function,
        };
        let mut call = Call { precision, name: function.name, ..self.host(convention) };
        call.note_direction_flag();
        (function.body)(&mut call)?;
        call.leave();
        Ok(())
    }

    /// Shows what the cell has printed, and readies the stack for the next.
    pub(crate) fn finish_cell(&mut self) {
        libc::flush_all(&mut self.host(Convention::Step)).ok();
        if let Some(Cell::Call { stack_pointer }) = self.cell.take() {
            self.machine.set_stack_pointer(stack_pointer);
        }
    }

    /// The host memory that this process holds and `other` does not.
    pub(crate) fn bytes_beyond(&self, other: &Process) -> usize {
        size_of::<Process>()
            + self.machine.bytes_beyond(Some(&other.machine))
            + self.system.files.size_beyond(&other.system.files)
            + self.libc.streams.buffered_bytes()
    }
}
