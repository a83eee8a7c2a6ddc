//! `run` and `layout`.

use serde_json::json;

use crate::Folder;

#[test]
fn files_of_each_language_are_built_together() {
    let folder = Folder::new();
    folder.write(
        "源/MAIN.C",
        "#include \"base.h\"\nint more(int);\nint main(void) { return more(BASE + STEP); }",
    );
    folder.write("headers/base.h", "#define BASE 10");
    folder.write("more.S", "#define ONE 1\n.globl more\nmore: pushl %ebp\nmovl 8(%esp), %eax\naddl $ONE, %eax\npopl %ebp\nret\n");
    assert_eq!(folder.run("run 源/MAIN.C more.S -Iheaders -DSTEP=5").status, 16);
}

#[test]
fn the_status_says_how_it_ended() {
    let folder = Folder::new();
    for (body, flags, status, words) in [
        ("return *(int *)0;", "", 139, "bad-address"),
        ("int zero = 0; return 1 / zero;", "", 136, "divide-by-zero"),
        ("void abort(void); abort();", "", 134, "Aborted"),
        ("for (;;) {}", " --limit 1000", 125, "limit"),
        ("return missing;", "", 125, "missing"),
        ("int nowhere(void); return nowhere();", "", 125, "undefined reference to `nowhere`"),
        ("return *(int *)0;", " --expect bad-address", 0, "bad-address"),
    ] {
        folder.write("a.c", format!("int main(void) {{ {body} }}"));
        let done = folder.run(&format!("run a.c{flags}"));
        assert_eq!(done.status, status, "{body}");
        assert!(done.stderr.contains(words), "{body}\n{}", done.stderr);
    }
}

#[test]
fn a_report_and_a_diagram_are_written() {
    let folder = Folder::new();
    folder.write("a.c", "int main(void) {\n  int unset, one = 1;\n  return unset ? one : one;\n}");
    assert_eq!(folder.run("run a.c --report r.json --svg a.svg").status, 1);
    let report = folder.json("r.json");
    let finding = &report["findings"][0];
    assert_eq!(
        json!([report["exit"], finding["kind"], finding["file"], finding["line"]]),
        json!([1, "uninitialized", "a.c", 3])
    );
    assert!(folder.read("a.svg").contains("unset"));
}

#[test]
fn layout_gives_offsets_as_json() {
    let folder = Folder::new();
    folder.write("a.c", "int f(int a) { char b = a; return b; }");
    let layout: serde_json::Value =
        serde_json::from_str(&folder.succeed("layout a.c --json --target i386")).unwrap();
    let variables = json!([
        {"name": "a", "type": "int", "offset": 8, "size": 4},
        {"name": "b", "type": "char", "offset": -1, "size": 1},
    ]);
    assert_eq!(layout, json!({"functions": [{"name": "f", "variables": variables}]}));
}

#[test]
fn strings_and_comments_in_gbk_keep_their_bytes() {
    let folder = Folder::new();
    // The GBK for 栈 is D5 BB, which happens to be UTF-8 too; that for 你, C4 E3, is not.
    let gbk = |text: &str| {
        text.as_bytes().split(|&it| it == b'@').collect::<Vec<_>>().join(&b"\xd5\xbb\xc4\xe3"[..])
    };
    for (name, text) in [
        ("a.c", "/* @ */ int main(void) { return \"@\"[3] + sizeof \"@\" - 5; } // @"),
        ("a.s", "# @\n.globl main\nmain: movzbl text+3(%rip), %eax\nret\ntext: .string \"@\"\n"),
        ("a.asm", "; @\nglobal main\nmain: movzx eax, byte [rel text+3]\nret\ntext: db '@'\n"),
    ] {
        folder.write(name, gbk(text));
        assert_eq!(folder.run(&format!("run {name}")).status, 0xe3, "{name}");
    }
}
