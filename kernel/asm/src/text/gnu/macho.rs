//! Makes assembly for macOS fit a Linux-like process.

use program::Object;
use program::object::Binding;

/// macOS's names for what glibc has too.
const GLIBC_NAMES: [(&str, &str); 5] = [
    ("__stdinp", "stdin"),
    ("__stdoutp", "stdout"),
    ("__stderrp", "stderr"),
    ("__error", "__errno_location"),
    ("__bzero", "bzero"),
];

/// The ELF section that stands for a Mach-O one; `None` if `segment` is not Mach-O's.
pub fn section_name(segment: &str, section: &str) -> Option<&'static str> {
    Some(match (segment, section) {
        ("__DWARF" | "__LD" | "__LLVM", _) | (_, "__eh_frame" | "__gcc_except_tab") => ".debug",
        ("__TEXT", "__text" | "__StaticInit" | "__textcoal_nt") => ".text",
        ("__TEXT" | "__DATA_CONST", _) | ("__DATA", "__const") => ".rodata",
        ("__DATA", "__bss" | "__common") => ".bss",
        ("__DATA", "__mod_init_func") => ".init_array",
        ("__DATA", "__mod_term_func") => ".fini_array",
        ("__DATA", "__thread_vars" | "__thread_data" | "__thread_bss") => ".tdata",
        ("__DATA", _) => ".data",
        _ => return None,
    })
}

pub fn is_hidden(name: &str) -> bool {
    name.starts_with('L') || name.starts_with("l_")
}

/// Takes the underscore off C's names, and hides the assembler's own labels.
pub fn rename_symbols(object: &mut Object) {
    for symbol in &mut object.symbols {
        if let Some(name) = symbol.name.strip_prefix('_') {
            // `_fopen$DARWIN_EXTSN` is a variant of `fopen`.
            let name = name.split('$').next().unwrap_or(name);
            let glibc = GLIBC_NAMES.iter().find(|&&(darwin, _)| darwin == name);
            symbol.name = glibc.map_or(name, |&(_, glibc)| glibc).to_owned();
        } else if is_hidden(&symbol.name) && symbol.binding == Binding::Local {
            symbol.name.insert_str(0, if symbol.name.starts_with('L') { "." } else { ".L" });
        }
    }
}
