//! A notebook file: read, verified, executed, written and read again.

use notebook::{Document, Options};

use crate::cells::{STEPS, check_is_no_bug};

pub fn execute_and_verify(input: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("trial.ipynb");
    std::fs::write(&path, input).unwrap();
    let Ok(mut document) = Document::read(&path).map_err(|error| error.to_string()) else { return };
    let options = Options { limit: Some(STEPS), ..Options::default() };
    document.verify(&options);
    document.execute(&options).iter().for_each(|it| check_is_no_bug(&it.failure));
    document.write(&path).unwrap();
    Document::read(&path).unwrap();
}
