//! The runtime as its callers see it. What libc's functions do is held against glibc in `tests/libc`.

mod archive;
mod build;
mod console;
mod findings;
mod history;
mod limits;
mod odd_calls;
mod system_calls;
