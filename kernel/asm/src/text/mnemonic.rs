//! The names that assemblers give instructions, beyond iced's own.

use iced_x86::Mnemonic;
use program::Syntax;

use crate::encode::tables::{mnemonic_named, mnemonic_names};

/// An instruction's name, taken apart.
#[derive(Clone, Copy)]
pub struct Name {
    pub mnemonic: Mnemonic,
    /// The operand size that a suffix gives, or 0.
    pub size: u16,
    pub family: Family,
}

/// What is still to be done once the operands are known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Plain,
    /// `movabs`
    Absolute,
    /// `movzbl`: the source has this size.
    Extend(u8),
    /// `movs`, `stos` and the like: the mnemonic is the one for bytes.
    String,
    /// `cmpltsd`: the last operand is this number.
    Compare(u8),
    /// `pushf`, which means the target's own size.
    WordSized,
}

const ALIASES: [(&str, &str); 21] = [
    ("cbtw", "cbw"),
    ("cwtl", "cwde"),
    ("cltq", "cdqe"),
    ("cwtd", "cwd"),
    ("cltd", "cdq"),
    ("cqto", "cqo"),
    ("fwait", "wait"),
    ("fcompi", "fcomip"),
    ("fucompi", "fucomip"),
    ("fcmovnae", "fcmovb"),
    ("fcmovna", "fcmovbe"),
    ("fcmovae", "fcmovnb"),
    ("fcmova", "fcmovnbe"),
    ("loopz", "loope"),
    ("loopnz", "loopne"),
    ("retn", "ret"),
    ("lret", "retf"),
    ("xlat", "xlatb"),
    ("ud2a", "ud2"),
    ("icebp", "int1"),
    ("int03", "int3"),
];

const CONDITIONS: [(&str, &str); 14] = [
    ("z", "e"),
    ("nz", "ne"),
    ("c", "b"),
    ("nae", "b"),
    ("nc", "ae"),
    ("nb", "ae"),
    ("na", "be"),
    ("nbe", "a"),
    ("nge", "l"),
    ("nl", "ge"),
    ("ng", "le"),
    ("nle", "g"),
    ("pe", "p"),
    ("po", "np"),
];

const COMPARISONS: [&str; 8] = ["eq", "lt", "le", "unord", "neq", "nlt", "nle", "ord"];

/// Each string instruction for 1, 2, 4 and 8 bytes.
pub const STRINGS: [(&str, [Mnemonic; 4]); 7] = {
    use Mnemonic::*;
    [
        ("movs", [Movsb, Movsw, Movsd, Movsq]),
        ("cmps", [Cmpsb, Cmpsw, Cmpsd, Cmpsq]),
        ("stos", [Stosb, Stosw, Stosd, Stosq]),
        ("lods", [Lodsb, Lodsw, Lodsd, Lodsq]),
        ("scas", [Scasb, Scasw, Scasd, Scasq]),
        ("ins", [Insb, Insw, Insd, Insd]),
        ("outs", [Outsb, Outsw, Outsd, Outsd]),
    ]
};

/// `name` is in lower case. GNU as takes AT&T's names in Intel syntax too.
pub fn resolve(name: &str, syntax: Syntax) -> Option<Name> {
    match unsuffixed(name) {
        None if syntax != Syntax::Nasm => extension(name).or_else(|| suffixed(name)),
        None if matches!(name, "pushfw" | "popfw" | "pushaw" | "popaw" | "iretw" | "retq") => {
            suffixed(name)
        }
        found => found,
    }
}

pub fn similar(name: &str, syntax: Syntax) -> Option<&'static str> {
    const SUFFIXED: [&str; 12] = [
        "movl", "movq", "addl", "addq", "subl", "subq", "pushq", "pushl", "popq", "popl", "leaq",
        "cmpl",
    ];
    let suffixed = if syntax == Syntax::Att { &SUFFIXED[..] } else { &[] };
    let stem = name
        .strip_suffix(['b', 'w', 'l', 'q'])
        .and_then(|stem| mnemonic_names().find(|&it| it == stem));
    stem.or_else(|| {
        program::diagnostic::did_you_mean(name, suffixed.iter().copied().chain(mnemonic_names()))
    })
}

fn unsuffixed(name: &str) -> Option<Name> {
    let named = |mnemonic, family| Some(Name { mnemonic, size: 0, family });
    if let Some(mnemonic) = mnemonic_named(name) {
        use Mnemonic::{Iret, Popa, Popf, Pusha, Pushf};
        let is_word_sized = matches!(mnemonic, Pushf | Popf | Pusha | Popa | Iret);
        return named(mnemonic, if is_word_sized { Family::WordSized } else { Family::Plain });
    }
    if name == "movabs" {
        return named(Mnemonic::Mov, Family::Absolute);
    }
    if let Some((_, sizes)) = STRINGS.iter().find(|(stem, _)| *stem == name) {
        return named(sizes[0], Family::String);
    }
    if let Some((_, usual)) = ALIASES.iter().find(|(alias, _)| *alias == name) {
        return named(mnemonic_named(usual)?, Family::Plain);
    }
    conditional(name).map_or_else(|| comparison(name), |mnemonic| named(mnemonic, Family::Plain))
}

fn conditional(name: &str) -> Option<Mnemonic> {
    ["j", "set", "cmov"].into_iter().find_map(|stem| {
        let condition = name.strip_prefix(stem)?;
        let (_, usual) = CONDITIONS.iter().find(|(alias, _)| *alias == condition)?;
        mnemonic_named(&format!("{stem}{usual}"))
    })
}

fn comparison(name: &str) -> Option<Name> {
    let (start, rest) = name.split_once("cmp")?;
    let (relation, kind) = rest.split_at_checked(rest.len().checked_sub(2)?)?;
    let number = COMPARISONS.iter().position(|&it| it == relation)?;
    let mnemonic = mnemonic_named(&format!("{start}cmp{kind}"))?;
    Some(Name { mnemonic, size: 0, family: Family::Compare(number as u8) })
}

fn integer_size(suffix: u8) -> Option<u8> {
    b"bwlq".iter().position(|&letter| letter == suffix).map(|power| 1 << power)
}

/// `movzbl`, `movslq`, and `movzb` or `movzxb` with the destination's size left out.
fn extension(name: &str) -> Option<Name> {
    let (mnemonic, sizes) = match name.strip_prefix("mov")?.as_bytes() {
        [b'z', b'x', sizes @ ..] | [b'z', sizes @ ..] => (Mnemonic::Movzx, sizes),
        [b's', b'x', sizes @ ..] | [b's', sizes @ ..] => (Mnemonic::Movsx, sizes),
        _ => return None,
    };
    let (from, to) = match *sizes {
        [from] if name != "movsl" => (integer_size(from)?, 0),
        [from, to] => (integer_size(from)?, integer_size(to)?),
        _ => return None,
    };
    let is_real = (to == 0 || from < to) && (from < 4 || mnemonic == Mnemonic::Movsx);
    is_real.then_some(Name { mnemonic, size: to.into(), family: Family::Extend(from) })
}

fn suffixed(name: &str) -> Option<Name> {
    let with = |stem: &str, size: u8| Some(Name { size: size.into(), ..unsuffixed(stem)? });
    if name.starts_with('f') {
        // The suffix of these gives an operand size, as it does on an integer instruction.
        let is_state = ["env", "save", "rstor"].iter().any(|part| name.contains(part));
        let is_integer = name.starts_with("fi") || is_state;
        let sizes: &[(&str, u8)] = match is_integer {
            true => &[("ll", 8), ("q", 8), ("l", 4), ("s", 2)],
            false => &[("s", 4), ("l", 8), ("t", 10), ("w", 2)],
        };
        return sizes.iter().find_map(|&(suffix, size)| with(name.strip_suffix(suffix)?, size));
    }
    let (stem, suffix) = name.split_at_checked(name.len().checked_sub(1)?)?;
    with(stem, integer_size(suffix.as_bytes()[0])?)
}
