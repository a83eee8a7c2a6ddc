//! What a user or a program writes stays text in every output that a browser reads as markup.

use notebook::Output;

use crate::{Collector, with_session};

const ODD: &str = "<odd x='1'>]]></script>&bad;$y$\u{1}\u{1b}\u{ffff}";

const VIEWS: &str = "%stack\n%stack --detail bytes\n%memory\n%heap\n%registers\n%calls\n%disasm\n\
    %symbols\n%sections\n%link\n%backtrace\n%goto start\n%step 2\n%play";

#[test]
fn strings_names_and_captions_stay_text() {
    let c = format!(
        "#include <stdio.h>\n#include <string.h>\n\
         void f(char *text) {{ puts(text); }} // @show {ODD} @note text: {ODD}\n\
         int main(void) {{ char $a$[] = \"{ODD}\"; f(\"{ODD}\"); strdup($a$); }}\n\
         %layout main"
    );
    let assembly = format!(
        "%%asm\n.section \"<odd>\", \"aw\"\ntext: .asciz \"{ODD}\"\n.text\n\
         main: leaq text(%rip), %rax # @show {ODD}\nxorl %eax, %eax\nret"
    );
    for code in [c, assembly] {
        let mut frontend = Collector::default();
        with_session(|session| {
            session.execute(&format!("{code}\n{VIEWS}"), 1, &mut frontend).unwrap();
        });
        let mut forms = Vec::new();
        for output in &frontend.outputs {
            if let Output::Display(bundle) = output {
                let markup = bundle.data.iter().filter(|(kind, _)| *kind != "text/plain");
                forms.extend(markup.filter_map(|(_, form)| form.as_str()));
            }
        }
        assert!(forms.iter().any(|form| form.contains("&lt;odd")));
        for form in forms {
            for raw in ["<odd", "]]>", "&bad;", "\u{1}", "\u{1b}", "\u{ffff}"] {
                assert!(!form.contains(raw), "{raw:?} in {form}");
            }
            assert_eq!(form.matches("<script").count(), form.matches("</script").count());
        }
    }
}
