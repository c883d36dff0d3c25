//! Runs the binary.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

#[derive(Debug)]
pub struct Ended {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ended {
    /// The output of a run that must have succeeded.
    #[track_caller]
    pub fn printed(self) -> String {
        assert_eq!(self.status, 0, "{self:?}");
        self.out
    }

    #[track_caller]
    pub fn assert_says(&self, status: i32, words: &str) {
        assert!(
            self.status == status && self.err.contains(words),
            "expected {status} and {words:?}: {self:?}"
        );
    }
}

pub fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pilewise"));
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn wait(child: Child) -> Ended {
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ended {
        status: output.status.code().expect("no signal ends it"),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

pub fn run(args: &[&str]) -> Ended {
    run_on(args, "")
}

pub fn run_on(args: &[&str], input: impl AsRef<[u8]>) -> Ended {
    let mut child = command(args).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    std::thread::scope(|scope| {
        // The command may refuse the input before it has read it all.
        scope.spawn(move || drop(stdin.write_all(input)));
        wait(child)
    })
}

/// Runs a script in which `pilewise` is the binary.
#[cfg(unix)]
pub fn shell(folder: &Path, script: &str) -> Ended {
    let script = format!("pilewise() {{ \"$0\" \"$@\"; }}; {script}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_pilewise")]).current_dir(folder);
    wait(shell.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
}

/// Sends the signal, and expects the child to say that it was interrupted and to die of it.
#[cfg(unix)]
#[track_caller]
pub fn interrupt(child: Child, signal: i32) {
    shell(Path::new("."), &format!("kill -{signal} {}", child.id())).printed();
    let output = child.wait_with_output().unwrap();
    assert_eq!(std::os::unix::process::ExitStatusExt::signal(&output.status), Some(signal), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("interrupted"), "{output:?}");
}

pub fn names_in(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).unwrap();
    let mut names: Vec<String> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// An empty folder of the test's own.
pub fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    if folder.exists() {
        std::fs::remove_dir_all(&folder).unwrap();
    }
    std::fs::create_dir_all(&folder).unwrap();
    folder
}
