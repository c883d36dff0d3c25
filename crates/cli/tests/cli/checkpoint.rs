//! `table --checkpoint`: killed at any moment, the same command resumes and prints the same.

use std::fs;
use std::io::Read;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::process::{command, names_in, run, scratch, wait};

fn table<'a>(game: &'a str, to: &'a str, file: &'a str) -> [&'a str; 8] {
    ["table", game, "--to", to, "--format", "bfile", "--checkpoint", file]
}

#[test]
fn killed_runs_resume() {
    let path = scratch("killed").join("officers");
    let file = path.to_str().unwrap();
    let size = || fs::metadata(&path).map_or(0, |metadata| metadata.len());
    for delay in [0, 3, 120] {
        let (before, began) = (size(), Instant::now());
        let mut child = command(&table("0.6", "10^9", file)).stdout(Stdio::null()).spawn().unwrap();
        while size() <= before && child.try_wait().unwrap().is_none() && began.elapsed().as_secs() < 60 {
            std::thread::sleep(Duration::from_millis(2));
        }
        std::thread::sleep(Duration::from_millis(delay));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(size() > before, "the run got no further than the one before it");
    }
    // The file has at least a byte a heap, so this goes past its end. The game is typed another way.
    let to = (size().min(60_000) + 3000).to_string();
    let resumed =
        run(&table("leave n - 1 if n > 1; leave i, n - 1 - i for i in 1..n - 2", &to, file)).printed();
    assert!(resumed == run(&table("0.6", &to, file)[..6]).printed());
}

#[test]
fn work_is_saved_when_the_time_is_up() {
    let path = scratch("timed-out").join("officers");
    let file = path.to_str().unwrap();
    run(&[&table("0.6", "10^9", file)[..], &["--timeout", "1"]].concat()).assert_says(3, "--timeout");
    let saved = fs::read(&path).unwrap();
    assert!(run(&table("0.6", "3", file)).printed().ends_with("2 1\n3 2\n"));
    assert!(fs::read(&path).unwrap() == saved, "a shorter table must not shorten the file");
}

#[cfg(unix)]
#[test]
fn work_is_saved_on_a_signal() {
    use std::os::unix::fs::MetadataExt;

    let saves_on = |signal| {
        let folder = scratch("signalled");
        let path = folder.join("officers");
        let mut child = command(&table("0.6", "10^9", path.to_str().unwrap())).spawn().unwrap();
        while !path.exists() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(2));
        }
        let first = fs::File::open(&path).unwrap();
        std::thread::sleep(Duration::from_millis(100));
        crate::process::interrupt(child, signal);
        assert_eq!(names_in(&folder), ["officers"]);
        let is_replaced = first.metadata().unwrap().nlink() == 0;
        is_replaced && run(&table("0.6", "3", path.to_str().unwrap())).printed().ends_with("3 2\n")
    };
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        // On a busy machine, the work may have got no further since the first save.
        assert!((0..10).any(|_| saves_on(signal)), "signal {signal}");
    }
}

#[test]
fn one_run_at_a_time_uses_a_checkpoint() {
    let folder = scratch("locked");
    let path = folder.join("kayles");
    let file = path.to_str().unwrap();
    // It has saved, and now waits for its output to be read.
    let mut first = command(&table("0.77", "10^5", file)).spawn().unwrap();
    first.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    run(&table("0.77", "3", file)).assert_says(2, "another run is using");
    assert_eq!(wait(first).status, 0);
    assert_eq!(run(&table("0.77", "3", file)).printed(), "0 0\n1 1\n2 2\n3 3\n");
    assert_eq!(names_in(&folder), ["kayles"]);
}

#[test]
fn endless_amounts_resume_past_where_they_were_listed() {
    let path = scratch("endless").join("squares");
    let file = path.to_str().unwrap();
    for to in ["300", "2000", "50"] {
        let arguments = table("take squares; last loses", to, file);
        assert_eq!(run(&arguments).printed(), run(&arguments[..6]).printed());
    }
    run(&table("take primes", "50", file)).assert_says(2, "another game");
}

#[test]
fn other_files_are_refused_and_kept() {
    let path = scratch("refused").join("file");
    let file = path.to_str().unwrap();
    run(&table("0.6", "99", file)).printed();
    let good = fs::read(&path).unwrap();
    let changed = |place: usize| [&good[..place], &[good[place] ^ 2], &good[place + 1..]].concat();
    for (game, bytes, words) in [
        ("0.77", good.clone(), "another game"),
        ("nim", good.clone(), "another game"),
        ("wythoff", good.clone(), "subtraction or octal"),
        ("0.6", changed(good.len() - 9), "damaged"),
        ("0.6", good[..good.len() - 1].to_vec(), "damaged"),
        ("0.6", changed(20), "version 3"),
        ("0.6", b"take 1 or 4\n".to_vec(), "not a checkpoint"),
    ] {
        fs::write(&path, &bytes).unwrap();
        run(&table(game, "200", file)).assert_says(2, words);
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
}
