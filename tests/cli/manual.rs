//! The commands in the README, the tutorial and `--help` work, and the manual's tables are whole.

use crate::lab::{Lab, assert_has, repository};

fn read(path: &str) -> String {
    std::fs::read_to_string(repository(path)).unwrap()
}

/// The code blocks of a page that are in this language.
fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let all = page.split("```").skip(1).step_by(2);
    all.filter_map(move |block| block.strip_prefix(language))
}

#[test]
#[cfg_attr(debug_assertions, ignore = "needs a release build")]
fn every_command_in_the_readme_works() {
    let lab = Lab::new();
    let readme = read("README.md");
    lab.copy("experiments", "experiments");
    let commands: Vec<&str> = blocks(&readme, "sh")
        .flat_map(str::lines)
        .filter_map(|line| {
            line.strip_prefix("peglab ")
                .or(line.strip_prefix("cargo run --release -- "))
        })
        .collect();
    assert!(commands.len() >= 10);
    for line in commands {
        lab.ok(line);
    }
}

#[test]
#[ignore = "takes seconds"]
fn the_tutorial_shows_the_figures_that_its_commands_print() {
    let lab = Lab::new();
    let tutorial = read("docs/tutorial.md");
    lab.write("rules.toml", blocks(&tutorial, "toml").next().unwrap());
    let steps: Vec<&str> = blocks(&tutorial, "console")
        .flat_map(|block| block.split("$ peglab ").skip(1))
        .collect();
    assert!(steps.len() >= 5);
    for step in steps {
        let (line, shown) = step.split_once('\n').unwrap();
        // Charts take most of the time, and the tutorial shows only one of `plot`'s.
        let printed = if line.starts_with("plot") {
            lab.ok(line)
        } else {
            lab.ok(&format!("{line} --no-charts"))
        };
        let figures: Vec<&str> = shown
            .split_whitespace()
            .filter(|word| word.parse::<f64>().is_ok())
            .collect();
        assert_has(&printed.out, &figures);
    }
    assert!(lab.path("slides/win-rate.png").is_file());
}

#[test]
#[cfg_attr(debug_assertions, ignore = "needs a release build")]
fn every_command_has_an_example_that_works() {
    let lab = Lab::new();
    lab.ok("run keltch --no-charts");
    lab.ok("run needle --games 10 --exact never --shard 1/1");
    let commands = "run enumerate explain train tune estimate solve hint replay play puzzles submit merge plot init list completions";
    for command in commands.split(' ') {
        let help = lab.ok(&format!("{command} --help")).out;
        let examples = help.split_once("Examples:").unwrap().1.replace('\n', " ");
        let examples: Vec<&str> = examples.split("  peglab ").skip(1).collect();
        assert!(!examples.is_empty() && examples.iter().all(|line| line.starts_with(command)));
        for line in examples {
            lab.ok(line);
        }
    }
}

#[test]
fn the_manual_names_every_policy_feature_and_experiment() {
    let lab = Lab::new();
    for (topic, page) in [
        ("policies", "docs/policies.md"),
        ("features", "docs/policies.md"),
        ("experiments", "results/README.md"),
    ] {
        let listed = lab.ok(&format!("list {topic}")).out;
        assert!(listed.lines().all(|line| line.chars().count() <= 100));
        let names = listed
            .split("\n\n")
            .nth(1)
            .unwrap()
            .lines()
            .skip(1)
            .filter(|line| !line.starts_with(' '))
            .map(|line| line.split("  ").next().unwrap());
        let names: Vec<String> = names.map(|name| format!("`{name}`")).collect();
        assert!(names.len() >= 10);
        assert_has(
            &read(page),
            &names.iter().map(String::as_str).collect::<Vec<_>>(),
        );
    }
}
