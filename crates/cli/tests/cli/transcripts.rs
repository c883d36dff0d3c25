//! The `console` blocks of the README and the docs. Each page runs in its own copy of
//! docs/examples. `TRYCMD=overwrite` rewrites the pages with what the commands print.

use std::fs;
use std::path::{Path, PathBuf};

use crate::process::scratch;

fn files(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect()
}

#[test]
fn transcripts_show_what_the_commands_print() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folder = scratch("transcripts");
    let copy_of = |page: &Path| folder.join(page.file_name().unwrap());
    let mut pages = [files(&root), files(&root.join("docs"))].concat();
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));

    let cases = trycmd::TestCases::new();
    cases.register_bin("pilewise", Path::new(env!("CARGO_BIN_EXE_pilewise")));
    #[cfg(unix)]
    cases.register_bin("cat", Path::new("/bin/cat"));
    for page in &pages {
        let (copy, examples) = (copy_of(page), copy_of(page).with_extension("in"));
        fs::copy(page, &copy).unwrap();
        fs::create_dir(&examples).unwrap();
        for example in files(&root.join("docs/examples")) {
            fs::copy(&example, examples.join(example.file_name().unwrap())).unwrap();
        }
        cases.case(copy);
    }
    cases.run();

    if std::env::var_os("TRYCMD").is_some_and(|mode| mode == "overwrite") {
        for page in &pages {
            fs::copy(copy_of(page), page).unwrap();
        }
    }
}
