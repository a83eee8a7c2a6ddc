//! The emulator core: memory, CPUs, call tracking, checks and checkpoints.

pub mod float;
