//! The `peglab` program.

fn main() -> std::process::ExitCode {
    peglab::command_line()
}
