//! Files: what guest code may read, and what `%save` may write.

use std::fs;

use crate::{check, check_in};

#[test]
fn files_stay_in_memory_until_saved() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.txt"), "precious").unwrap();
    check_in(
        folder.path(),
        r#"FILE *f = fopen("new.txt", "w"); fputs("12", f); fclose(f);
        f = fopen("old.txt", "w"); fclose(f);
        ==> Wrote new.txt, old.txt in memory
        ----
        #include <stdio.h>
        int main(void) { int n; FILE *f = fopen("new.txt", "r"); fscanf(f, "%d", &n); fclose(f); return n; }
        ==> Exit status 12.
        ----
        %save old.txt
        ==> error UsageError: `old.txt` was not saved: a different file of that name exists
        ----
        %save new.txt
        %save new.txt"#,
    );
    assert_eq!(fs::read_to_string(folder.path().join("old.txt")).unwrap(), "precious");
    assert_eq!(fs::read_to_string(folder.path().join("new.txt")).unwrap(), "12");
}

#[test]
fn a_file_cell_can_be_included() {
    check(
        r#"%%file answer.h
        #define ANSWER 42
        ----
        #include "answer.h"
        ANSWER
        ==> result 42;"#,
    );
}

#[cfg(unix)]
#[test]
fn no_path_leads_out_of_the_folder() {
    let outer = tempfile::tempdir().unwrap();
    let (folder, secret) = (outer.path().join("work"), outer.path().join("secret.h"));
    fs::create_dir(&folder).unwrap();
    fs::write(&secret, "hidden_words").unwrap();
    std::os::unix::fs::symlink(&secret, folder.join("link.h")).unwrap();
    std::os::unix::fs::symlink(outer.path(), folder.join("up")).unwrap();
    for path in ["../secret.h", "link.h", "up/secret.h", secret.to_str().unwrap()] {
        let included = [
            r#"#include "PATH""#,
            "%%asm\n.include \"PATH\"",
            "%%asm\n.incbin \"PATH\"",
            "%%asm\n%include \"PATH\"",
        ];
        for code in included {
            let code = code.replace("PATH", path);
            check_in(
                &folder,
                &format!("{code}\n==> error CompileError\n==> outside\n=/> hidden_words"),
            );
        }
        check_in(&folder, &format!("fopen(\"{path}\", \"r\") == NULL\n==> result 1;"));
        check_in(
            &folder,
            &format!("%%file {path}\nnew\n----\n%save {path} --replace\n==> error UsageError"),
        );
    }
    assert_eq!(fs::read_to_string(secret).unwrap(), "hidden_words");
}
