//! The runtime as its callers see it. `tests/libc` holds libc's functions against glibc.

mod agreement;
mod archive;
mod build;
mod console;
mod conventions;
mod fast_path;
mod findings;
mod history;
mod limits;
mod odd_calls;
mod system_calls;
