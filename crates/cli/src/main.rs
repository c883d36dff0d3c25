//! The `pilewise` binary.

fn main() -> std::process::ExitCode {
    pilewise_cli::run(std::env::args_os()).into()
}
