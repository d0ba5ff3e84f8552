//! The flag for each setting that the library's errors and notices can point to.

use clap::Command;
use peglab_engine::error::Setting;

pub fn spell(setting: Setting) -> &'static str {
    match setting {
        Setting::AllowExternal => "--allow-external",
        Setting::ExactAlways => "--exact always",
        Setting::ExactNever => "--exact never",
        Setting::Folder => "--out",
        Setting::Force => "--force",
        Setting::Games => "--games",
        Setting::Memory => "--memory",
        Setting::NoCharts => "--no-charts",
        Setting::WinsOnly => "enumerate --wins-only",
        Setting::NoEnumerate => "--no-enumerate",
        Setting::NoExplain => "--no-explain",
        Setting::Notation => "--notation",
        Setting::NotationFrom0 => "--notation from-0",
        Setting::NotationSlanted => "--notation slanted",
        Setting::Resume => "--resume",
        Setting::SaveGames => "--save-games",
        Setting::Walks => "--walks",
    }
}

/// The command of these `arguments` with `settings` added, as a line to paste into a shell.
/// Settings that its `subcommand` has no flag for are left out.
pub fn command_with(arguments: &[String], subcommand: &Command, settings: &[Setting]) -> String {
    let mut words = arguments.to_vec();
    for &setting in settings {
        let mut added = spell(setting).split(' ').map(String::from).peekable();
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
