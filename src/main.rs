//! The `peglab` program.

fn main() -> std::process::ExitCode {
    peglab::front::command_line()
}
