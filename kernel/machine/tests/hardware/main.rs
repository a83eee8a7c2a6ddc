//! Every supported instruction form, on the emulator and on the host's own CPU.
//! `CASES` sets how many seeded cases each form gets, and `FORM` picks forms by name.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

mod compare;
mod emulated;
mod features;
mod forms;
mod native;
mod operands;
mod state;

use forms::Case;
use state::{MXCSR, ST0, XMM0, get};

const CASES_PER_BATCH: usize = 8192;

fn describe(Case { instruction, before, operand }: &Case) -> String {
    let vectors = (0..instruction.op_count()).map(|op| instruction.op_register(op));
    let values: Vec<u128> = vectors
        .filter_map(|register| match register {
            _ if register.is_xmm() => Some(get(&before.fxsave, XMM0 + 16 * register.number(), 16)),
            _ if register.is_st() => Some(get(&before.fxsave, ST0 + 16 * register.number(), 10)),
            _ if register.is_gpr() => {
                Some(before.registers[register.full_register().number()].into())
            }
            _ => None,
        })
        .collect();
    let [control, mxcsr, st0, st1] = [(0, 4), (MXCSR, 4), (ST0, 10), (ST0 + 16, 10)]
        .map(|(at, size)| get(&before.fxsave, at, size));
    format!(
        "{:?} `{instruction}` operands {values:x?} memory {:x} flags {:x} rax,rcx,rdx {:x?} \
         mxcsr {mxcsr:x} x87 {control:x} {st0:x} {st1:x}",
        instruction.code(),
        get(&before.data, *operand, instruction.memory_size().size().min(16)),
        before.flags,
        &before.registers[..3],
    )
}

fn check(bitness: u32, expected_forms: usize) {
    let count = std::env::var("CASES").map_or(40, |count| count.parse().unwrap());
    let wanted = std::env::var("FORM").unwrap_or_default();
    let mut forms = forms::forms(bitness);
    let total = forms.len();
    forms.retain(|code| format!("{code:?}").starts_with(&wanted));

    let (native, mut emulated) = (native::Native::build(bitness), emulated::Emulated::new(bitness));
    let mut random = operands::Random(0x5eed + u64::from(bitness));
    let mut failures = std::collections::BTreeMap::new();
    for batch in forms.chunks(CASES_PER_BATCH.div_ceil(count)) {
        let codes = batch.iter().flat_map(|&code| std::iter::repeat_n(code, count));
        let cases: Vec<Case> =
            codes.map(|code| forms::random_case(code, bitness, &mut random)).collect();
        for (case, real) in cases.iter().zip(native.step(cases.iter().map(|case| &case.before))) {
            let ours = emulated.step(&case.before);
            let mut differences = compare::differences(case, bitness, &real, &ours);
            // The fast path takes many runs to reach, so only some cases go there.
            if ours.signal == 0 && ours.pc != state::CODE && random.one_in(4) {
                let hot = emulated.step_when_hot(&case.before, ours.pc);
                let when_hot = compare::differences(case, bitness, &real, &hot);
                differences
                    .extend(when_hot.iter().map(|difference| format!("when hot, {difference}")));
            }
            if !differences.is_empty() {
                let report = || format!("{}\n    {}", describe(case), differences.join("; "));
                failures.entry(case.instruction.mnemonic()).or_insert_with(report);
            }
        }
    }
    let reports: Vec<String> = failures.into_values().collect();
    assert!(reports.is_empty(), "{} instructions differ:\n{}", reports.len(), reports.join("\n"));
    assert_eq!(total, expected_forms, "docs/cpu.md states the number of forms");
}

#[test]
fn agrees_with_the_cpu_in_64_bit_mode() {
    check(64, 1209);
}

#[test]
fn agrees_with_the_cpu_in_32_bit_mode() {
    check(32, 1039);
}
