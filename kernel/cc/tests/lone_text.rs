//! Text that is not a whole program: a question, a type name, and assembly to preprocess.

use program::files::NoFiles;
use program::types::{TypeId, Types};
use program::{Source, Target};

#[test]
fn a_question_has_its_types_resolved_and_its_names_left() {
    let check = |text, expected: &str| {
        let mut types = Types::new(Target::I386);
        types.alias("Count".into(), TypeId::LONG, None);
        let built = cc::query::parse(&Source::new("question", text), &mut types);
        let shown =
            format!("{:?}", built.value.ok_or_else(|| built.diagnostics[0].message.clone()));
        assert!(shown.contains(expected), "{text}: {shown}");
    };
    check("p->next", r#"Member(Deref(Name("p")), "next")"#);
    check("$rsp * n", r#"Binary(Multiply, Name("$rsp"), Name("n"))"#);
    check("(Count)-x", "Cast(");
    check("(count)-x", "Binary(Subtract");
    check("sizeof(Count) + sizeof(uint16_t)", "Integer(4, ");
    check("INT_MAX", "Integer(2147483647, ");
    check("x = 1", "cannot change the program");
    check("f(1)", "cannot call a function");
}

#[test]
fn a_type_name_is_written_back_as_c_writes_it() {
    for text in [
        "int",
        "const char *const *",
        "int (*[3])(void)",
        "size_t [2][3]",
        "struct tm *(*)(int, ...)",
    ] {
        let built = cc::remembered_type(
            &Source::new("type", text),
            &Default::default(),
            &Default::default(),
        );
        let (types, ty) = built.value.unwrap();
        assert_eq!(types.display(ty), text);
    }
}

#[test]
fn preprocessed_assembly_keeps_its_lines() {
    let text = "#define SIZE 8\n# it's a comment\n\nf:  subq $SIZE, %rsp /* room */\n#ifdef __x86_64__\n1:  jmp 1b\n#endif\n";
    let built = cc::preprocess_assembly(&Source::new("f.S", text), &Default::default(), &NoFiles);
    assert_eq!(built.value.unwrap().text, "\n\n\nf: subq $8, %rsp\n\n1: jmp 1b\n");
}
