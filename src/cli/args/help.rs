//! The layout of `--help`.

use clap::Command;

// A command's own flags come first, under clap's "Options". These follow, in the order in which its
// fields first name them.
pub const PROBLEM: &str = "Problem";
pub const RESULTS: &str = "Results";
pub const WORK: &str = "Work";

const GROUPS: [(&str, &[&str]); 4] = [
    (
        "Compare policies",
        &["run", "explain", "tune", "estimate", "train"],
    ),
    (
        "Study a board",
        &["enumerate", "solve", "hint", "replay", "play", "puzzles"],
    ),
    ("Manage experiments", &["init", "plot", "submit", "merge"]),
    ("Look things up", &["list", "completions"]),
];

const CLOSING: &str = "\
Begin with `peglab run keltch`, which compares some policies on the triangle.
`peglab help COMMAND` gives a command's flags, with examples.";

/// The help of the whole `program`. `clap` can list commands under only one heading.
pub fn template(program: &Command) -> String {
    let header = program.get_styles().get_header();
    let literal = program.get_styles().get_literal();
    let names = program.get_subcommands().map(Command::get_name);
    let width = names.map(str::len).max().unwrap_or_default();

    let mut text = String::from("{about}\n\n{usage-heading} {usage}\n\n");
    for (heading, names) in GROUPS {
        text += &format!("{header}{heading}:{header:#}\n");
        for name in names {
            let about = program.find_subcommand(name).and_then(Command::get_about);
            let about = about.expect("each name is that of a documented command");
            text += &format!("  {literal}{name:width$}{literal:#}  {about}\n");
        }
        text += "\n";
    }
    text + &format!("{header}Options:{header:#}\n{{options}}\n\n{CLOSING}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::args::definition;

    #[test]
    fn every_command_is_in_one_group() {
        let program = definition();
        let commands: Vec<&str> = program.get_subcommands().map(Command::get_name).collect();
        assert_eq!(commands, GROUPS.map(|(_, names)| names).concat());
        program.debug_assert();
    }
}
