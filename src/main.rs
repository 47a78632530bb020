//! The `caponier` program.

fn main() -> std::process::ExitCode {
    caponier::cli::main()
}
