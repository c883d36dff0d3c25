//! The files that commands write: whole or not at all, and never over an input.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use crate::process::{names_in, scratch, shell};

const RULES: &str = "take 1, 2\n";

/// Each is followed by the name of a file.
const WRITERS: [&str; 4] = [
    "plot my.game --to 99 --format svg -o",
    "explain my.game --certificate",
    "explain my.game --smt",
    "table my.game --to 99 --checkpoint",
];

fn folder_with_game(name: &str) -> std::path::PathBuf {
    let folder = scratch(name);
    fs::write(folder.join("my.game"), RULES).unwrap();
    folder
}

fn text(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = folder_with_game("failed-write");
    shell(&folder, "pilewise table 0.6 --to 9 --checkpoint out").printed();
    let old = fs::read(folder.join("out")).unwrap();
    for writer in [&WRITERS[..3], &["table 0.6 --to 999 --checkpoint"]].concat() {
        let ended = shell(&folder, &format!("trap '' XFSZ; ulimit -f 0; pilewise {writer} out"));
        ended.assert_says(2, "can't write `out`");
        assert_eq!(fs::read(folder.join("out")).unwrap(), old, "{writer}");
        assert_eq!(names_in(&folder), ["my.game", "out"], "{writer}");
    }
}

#[test]
fn the_game_is_not_overwritten_by_any_name() {
    let folder = folder_with_game("output-is-input");
    symlink("my.game", folder.join("soft")).unwrap();
    symlink(".", folder.join("here")).unwrap();
    fs::hard_link(folder.join("my.game"), folder.join("hard")).unwrap();
    for writer in WRITERS {
        for name in ["my.game", "./here/my.game", "soft", "hard", "/dev/fd/3 3>>my.game", "new >>my.game"] {
            shell(&folder, &format!("pilewise {writer} {name}")).assert_says(2, "the game's file");
        }
    }
    fs::rename(folder.join("hard"), folder.join("run.partial")).unwrap();
    shell(&folder, "pilewise table run.partial --to 9 --checkpoint run").assert_says(2, "the game's file");
    assert_eq!(text(folder.join("my.game")), RULES);
}

#[test]
fn two_outputs_do_not_share_a_file() {
    let folder = folder_with_game("two-outputs");
    symlink("proof", folder.join("link")).unwrap();
    for other in ["proof", "../two-outputs/proof", "link"] {
        shell(&folder, &format!("pilewise explain my.game --certificate proof --smt {other}"))
            .assert_says(2, "both the certificate and the SMT-LIB file");
    }
    assert_eq!(names_in(&folder), ["link", "my.game"]);
    shell(&folder, "pilewise table my.game --to 9 --checkpoint out > out").assert_says(2, "standard output");
    shell(&folder, "printf 'n\\n1\\n' > rows; pilewise batch nim n rows >> rows").assert_says(2, "of rows");
    assert_eq!(text(folder.join("rows")), "n\n1\n");
}

#[test]
fn links_and_permissions_are_kept() {
    let folder = folder_with_game("links");
    let (link, picture) = (folder.join("link.svg"), folder.join("picture"));
    let mode = || fs::metadata(&picture).unwrap().permissions().mode() & 0o777;
    symlink("picture", &link).unwrap();
    shell(&folder, "umask 022; pilewise plot my.game --to 9 -o link.svg").printed();
    assert_eq!(mode(), 0o644);
    shell(&folder, "chmod 660 picture; pilewise plot my.game --to 20 -o link.svg").printed();
    assert_eq!(mode(), 0o660);
    assert!(link.is_symlink());
    assert_eq!(text(picture), shell(&folder, "pilewise plot my.game --to 20 -o -").printed());
}

#[test]
fn streams_are_written_in_place() {
    let folder = folder_with_game("streams");
    let printed = |script| shell(&folder, script).printed();
    let explanation = printed("pilewise explain my.game --certificate proof");
    let proof = text(folder.join("proof"));
    for script in [
        "pilewise explain my.game --certificate /dev/stdout",
        "pilewise explain my.game --certificate /dev/stdout > out; cat out",
    ] {
        assert_eq!(printed(script), format!("{proof}{explanation}"), "{script}");
    }
    assert_eq!(
        printed("mkfifo pipe; pilewise explain my.game --certificate pipe > out & cat pipe; wait"),
        proof
    );
    assert!(!folder.join("pipe").is_file());
    shell(&folder, "pilewise table my.game --to 9 --checkpoint pipe").assert_says(2, "a regular file");
}
