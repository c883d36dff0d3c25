//! `cargo install --git` with no package name looks in every folder that is not hidden, and refuses
//! a repository in which two packages have binaries.

use std::fs;
use std::path::{Path, PathBuf};

fn packages_with_binaries(folder: &Path) -> Vec<PathBuf> {
    let has_binary = fs::read_to_string(folder.join("Cargo.toml")).is_ok_and(|manifest| {
        manifest.contains("[[bin]]") || folder.join("src/main.rs").exists() || folder.join("src/bin").exists()
    });
    let is_searched = |entry: &fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        entry.file_type().unwrap().is_dir()
            && !name.starts_with('.')
            && name != "target"
            && name != "node_modules"
    };
    let inner = fs::read_dir(folder).unwrap().map(Result::unwrap).filter(is_searched);
    inner
        .flat_map(|entry| packages_with_binaries(&entry.path()))
        .chain(has_binary.then(|| folder.into()))
        .collect()
}

#[test]
fn only_this_package_has_a_binary() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    assert_eq!(packages_with_binaries(package.ancestors().nth(2).unwrap()), [package]);
}
