//! The extensions that the emulator runs. The assembler's tests cover the same ones.

use iced_x86::CpuidFeature::{self, *};

#[rustfmt::skip]
pub const EMULATED: &[CpuidFeature] = &[
    INTEL8086, INTEL186, INTEL286, INTEL386, INTEL486, X64, CMOV, CX8, CMPXCHG16B, FPU, FPU287,
    FPU387, MMX, FXSR, SSE, SSE2, SSE3, SSSE3, SSE4_1, SSE4_2, POPCNT, LZCNT, BMI1, BMI2, ADX,
    MOVBE, MULTIBYTENOP, PAUSE, CET_IBT, CLFSH, PREFETCHW,
];
