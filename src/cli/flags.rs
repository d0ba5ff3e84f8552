//! Adding the flags that an error points to, to the command that met it.

use clap::Command;
use peglab_engine::error::Setting;

/// The command of these `arguments` with `settings` added, as a line to paste into a shell.
/// Settings that its `subcommand` has no flag for are left out.
pub fn command_with(arguments: &[String], subcommand: &Command, settings: &[Setting]) -> String {
    let mut words = arguments.to_vec();
    for &setting in settings {
        let spelt = setting.on_command_line();
        let mut added = spelt.split(' ').map(String::from).peekable();
        let flag = added.next().unwrap_or_default();
        let long = flag.strip_prefix("--");
        if subcommand
            .get_arguments()
            .any(|known| known.get_long() == long)
        {
            remove_flag(&mut words, &flag, added.peek().is_some());
            words.push(flag);
            words.extend(added);
        }
    }
    let line = shlex::try_join(words.iter().map(String::as_str));
    format!("peglab {}", line.unwrap_or_default())
}

fn remove_flag(words: &mut Vec<String>, flag: &str, takes_value: bool) {
    words.retain(|word| !word.starts_with(&format!("{flag}=")));
    if let Some(at) = words.iter().position(|word| word == flag) {
        let end = at + 1 + usize::from(takes_value);
        words.drain(at..end.min(words.len()));
    }
}
