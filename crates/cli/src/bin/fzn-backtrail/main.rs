//! `fzn-backtrail`, the program that MiniZinc runs.

fn main() -> std::process::ExitCode {
    backtrail_cli::run_solver(std::env::args_os()).into()
}
