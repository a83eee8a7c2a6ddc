//! `<string.h>` and `<strings.h>`.

pub mod comparing;
pub mod copying;
pub mod searching;
pub mod splitting;
