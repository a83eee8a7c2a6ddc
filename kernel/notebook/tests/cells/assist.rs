//! Completion, inspection and `is_complete`.

use notebook::{CellLanguage, Completeness, Session};

use crate::Transcriber;

fn session() -> Session {
    let mut session = Session::new(std::path::Path::new("."), CellLanguage::C);
    for code in ["int triple(int n) { return 3 * n; }", "%%asm\ntrivial: ret"] {
        session.execute(code, 1, &mut Transcriber::default()).unwrap();
    }
    session
}

#[test]
fn commands_options_and_names_complete() {
    let session = session();
    for (code, expected) in [
        ("%mem", &["%memory"][..]),
        ("%%a", &["%%asm"]),
        ("%set tar", &["target"]),
        ("%set target i", &["i386"]),
        ("%stack --de", &["--detail"]),
        ("%%c --detail b", &["bytes"]),
        ("%disasm trip", &["triple"]),
        ("// 栈\n1 + tri", &["triple", "trivial"]),
    ] {
        let completions = session.complete(code, code.len());
        assert_eq!(completions.matches, expected, "{code}");
        assert!(expected[0].starts_with(&code[completions.replaces]), "{code}");
    }
}

#[test]
fn a_name_shows_its_definition() {
    let session = session();
    for (code, expected) in
        [("triple(1", "3 * n"), ("trivial", "trivial: ret"), ("%memory", "address space")]
    {
        let bundle = session.inspect(code, code.len()).unwrap();
        assert!(bundle.data["text/plain"].as_str().unwrap().contains(expected), "{code}");
    }
}

#[test]
fn open_code_is_incomplete() {
    let session = session();
    for (code, expected) in [
        ("1 + 1", Completeness::Complete),
        ("int f(void) {", Completeness::Incomplete),
        ("%%asm\nnop", Completeness::Incomplete),
        ("%%asm\nnop\n", Completeness::Complete),
        ("%stak", Completeness::Invalid),
    ] {
        assert_eq!(session.is_complete(code), expected, "{code}");
    }
}
