//! `<stdlib.h>`, but for malloc and exit.

pub mod environment;
pub mod getopt;
pub mod numbers;
pub mod random;
pub mod sort;
