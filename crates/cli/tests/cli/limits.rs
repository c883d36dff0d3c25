//! Runs that must end early: at a limit, on Ctrl-C, or when nobody reads on.

use std::io::{BufRead, BufReader, Read, Write};

use wait4::Wait4;

use crate::process::{command, run, wait};

const ENDLESS: &str = "smallest n in 1.. where popcount(n * n) == 0";

#[test]
fn the_timeout_ends_a_question() {
    run(&["ask", "nim", ENDLESS, "--timeout", "0.2"]).assert_says(3, "the limit of 0.2 s");
}

#[cfg(unix)]
#[test]
fn the_watchdog_ends_work_that_cannot_look_at_the_clock() {
    // Nothing writes to the pipe, so the work stands still in a read.
    let mut child = command(&["verify", "/dev/stdin", "--timeout", "0.3"]).spawn().unwrap();
    let _open = child.stdin.take();
    wait(child).assert_says(3, "the limit of 0.3 s");
}

#[test]
fn time_spent_waiting_for_the_reader_does_not_count() {
    let children = [
        &["table", "nim", "--to", "50000", "--format", "bfile"][..],
        &["batch", "nim", "n", "--for", "n in 0..50000"],
        &["ask", "nim", "list n for n in 0..50000", "50000"],
    ]
    .map(|args| command(args).args(["--timeout", "2"]).spawn().unwrap());
    std::thread::sleep(std::time::Duration::from_secs(3));
    for child in children {
        assert!(wait(child).printed().ends_with("50000\n"));
    }
}

#[test]
fn memory_stays_within_a_fifth_over_the_limit() {
    let question = "size(list (n, n * 10^40) for n in 1..10^6)";
    let ended = command(&["ask", "nim", question, "--memory", "50M"]).spawn().unwrap().wait4().unwrap();
    assert_eq!(ended.status.code(), Some(3));
    // The peak of a child counts what its parent held when it started, which is far less.
    assert!(ended.rusage.maxrss <= 60 << 20, "{} bytes", ended.rusage.maxrss);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    for args in [
        &["table", "nim", "--to", "10^7", "--format", "bfile"][..],
        // To look at every value before the first is printed would take longer than the limit.
        &["table", "kayles", "--to", "10^10", "--timeout", "30"],
        &["batch", "nim", "n", "--for", "n in 1.."],
    ] {
        let mut child = command(args).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let ended = wait(child);
        assert_eq!((ended.status, &*ended.err), (0, ""));
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_answers_so_far_and_ends_the_process_by_its_signal() {
    let ask = ["ask", "nim", "7", ENDLESS, "--timeout", "none"];
    for args in [&ask[..], &["batch", "nim", "n", "--columns", "n"]] {
        let mut child = command(args).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        input.write_all(b"7\n").unwrap();
        let (mut output, mut line) = (BufReader::new(child.stdout.take().unwrap()), String::new());
        output.read_line(&mut line).unwrap();
        assert_eq!(line, "7\n");
        crate::process::interrupt(child, signal_hook::consts::SIGINT);
    }
}
