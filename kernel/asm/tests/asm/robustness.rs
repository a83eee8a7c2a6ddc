//! Odd text never panics: our own programs, with seeded slips in them.

use asm::Options;

use crate::{Random, build};

const PROGRAMS: [&str; 5] = [
    include_str!("../../../../tests/asm/att32_libc_and_x87.s"),
    include_str!("../../../../tests/asm/att64_macros.s"),
    include_str!("../../../../tests/asm/intel64_variables.s"),
    include_str!("../../../../tests/asm/nasm32_cdecl.asm"),
    include_str!("../../../../tests/asm/nasm64_preprocessor.asm"),
];

const SLIPS: [&str; 32] = [
    "",
    "\n",
    " ",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "%",
    "$",
    "'",
    "\"",
    "`",
    "\\",
    ",",
    ":",
    ";",
    "-",
    "*",
    ".",
    "@",
    "é",
    "，",
    "/*",
    "0",
    "1e",
    "0x",
    "-9223372036854775808",
    "rax",
    "%%",
    "byte ",
];

#[test]
fn slips_give_messages_or_objects() {
    let mut random = Random(3);
    for round in 0..1000 {
        let mut text = PROGRAMS[round % PROGRAMS.len()].to_owned();
        for _ in 0..random.pick(&[1, 10, 100]) {
            let start = text.floor_char_boundary(random.next() as usize % text.len());
            let end = text.floor_char_boundary(start + random.pick(&[0, 0, 1, 4]));
            text.replace_range(start..end, random.pick(&SLIPS));
        }
        let built = build(&text, &Options { cell: round % 2 == 0, ..Options::default() });
        assert_eq!(built.value.is_none(), built.diagnostics.iter().any(|it| it.is_error()));
        assert!(built.diagnostics.iter().all(|it| !it.render(false).is_empty()));
    }
}
