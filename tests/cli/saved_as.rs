//! Sources as editors really save them give the same result as clean ones, as files and as cells.

use crate::Folder;

/// A file's name, the line that starts such a cell, and a program that exits with 7.
const PROGRAMS: [(&str, &str, &str); 5] = [
    ("栈é.C", "%%c", "#define N \\\n    7\nint main(void) { // é\n    return N;\n}\n"),
    ("att.S", "%%asm", ".globl main\nmain: # é\n    MOVL $7, %EAX\n    RET\n"),
    (
        "intel.s",
        "%%asm",
        ".intel_syntax noprefix\n.globl main\nmain: # é\n    MOV EAX, 7\n    RET\n",
    ),
    ("NASM.ASM", "%%asm", "%define N 7\nGLOBAL main\nmain: ; é\n    MOV EAX, N\n    RET\n"),
    ("A.CS107", "%%cs107", "main: ; é\n    RV = 7\n    RET\n"),
];

fn savings(text: &str) -> [String; 7] {
    [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{feff}{text}"),
        text.replace("    ", "\t"),
        text.trim_end().to_owned(),
        format!("{}\u{1a}", text.trim_end()),
        format!("{text}\u{1a}\r\n"),
    ]
}

#[test]
fn files() {
    let folder = Folder::new();
    for (name, _, text) in PROGRAMS {
        let latin_1 = text.chars().map(|letter| letter as u8).collect();
        for bytes in savings(text).map(String::into_bytes).into_iter().chain([latin_1]) {
            folder.write(name, &bytes);
            let done = folder.run(&format!("run {name}"));
            assert_eq!((done.status, done.stderr.as_str()), (7, ""), "{}", bytes.escape_ascii());
        }
    }
}

#[test]
fn cells() {
    let folder = Folder::new();
    for (_, header, text) in PROGRAMS {
        let cells = savings(&format!("{header}\n{text}"));
        folder.notebook("栈.IPYNB", &cells.each_ref().map(String::as_str));
        folder.succeed("exec 栈.IPYNB -o out.ipynb --show off");
        assert_eq!(
            folder.read("out.ipynb").matches("Exit status 7").count(),
            cells.len(),
            "{text}"
        );
    }
}
