//! The emulator core: memory, CPUs, call tracking, checks and checkpoints. It knows no libc and no
//! text. Everything is a method of [`Machine`]:
//!
//! | File | For |
//! |---|---|
//! | `machine.rs` | making, running and cloning a machine; host calls |
//! | `load.rs` | growing its image; mapping memory |
//! | `inspect.rs` | registers and memory, unchecked |
//! | `calls.rs` | the call stack |
//! | `observe.rs` | breakpoints, watches and events, for replay |
//! | `finding.rs` | mistakes and faults |
//! | `checks/access.rs`, `checks/ranges.rs` | checked reads and writes, for the library |
//! | `checks/heap.rs` | heap blocks and leaks |
//! | `checks/convention.rs` | arguments, and the registers that a call destroys |
//!
//! An x86 instruction runs in one of two ways. The careful path (`x86/mod.rs`) can run any, and
//! makes every finding. The fast path (`x86/fast`) does the usual cases of hot code.

mod calls;
mod checks;
mod code;
mod cpu;
mod cs107;
mod finding;
pub mod float;
mod inspect;
mod load;
mod machine;
mod memory;
mod notes;
mod objects;
mod observe;
mod shed;
mod word;
mod x86;

pub use calls::{Call, Deepest};
pub use checks::access::Reading;
pub use checks::convention::SPOILED;
pub use checks::heap::Freeing;
pub use cpu::Register;
pub use finding::{
    AnyRegister, BadAccess, BadInstruction, BadSubscript, Detail, Fault, Finding, Operator,
};
pub use machine::{Machine, Stop};
pub use memory::{Region, overlap};
pub use objects::{End, Moment, Object, Origin};
pub use observe::{Event, Write};
pub use word::{Word, mask, sign_extend};
pub use x86::flags::{AUXILIARY, CARRY, DIRECTION, OVERFLOW, PARITY, SIGN, ZERO};
