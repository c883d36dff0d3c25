use crate::process::{run, run_on, scratch};

#[test]
fn plot_writes_the_format_that_the_file_name_asks_for() {
    let folder = scratch("plot");
    for (name, start) in [("kayles.svg", &b"<svg"[..]), ("kayles.png", b"\x89PNG")] {
        let path = folder.join(name);
        run(&["plot", "kayles", "--to", "200", "-o", path.to_str().unwrap()]).printed();
        assert!(std::fs::read(path).unwrap().starts_with(start), "{name}");
    }
}

#[test]
fn play_reads_piped_moves_and_an_illegal_one_costs_nothing() {
    let ended = run_on(&["play", "take 1 or 4", "6"], "take 2\ntake 1\ntake 4\n");
    let said = ended.printed();
    assert!(said.contains("You take 1, leaving 5.") && said.contains("Game over: you win."), "{said}");
}
