//! The win rate of each policy in each contest, in one table that fits a screen.

use super::{Contest, Standings};
use crate::render::merit::{Metric, shortlisted};
use crate::render::words::{cell, chance, plural};
use crate::render::{Document, SCREEN_WIDTH};
use crate::tasks::score::Score;

/// The lines of a table that fit a screen: enough for a sweep from 0 to 0.2 by 0.01.
const LINES: usize = 21;
/// A column of figures takes about so many, with the gap after it.
const FIGURE_WIDTH: usize = 12;
/// The columns of figures that fit beside the names.
const MOST_COLUMNS: usize = 6;

/// How much a table may show, and what it calls things.
#[derive(Clone, Copy)]
pub struct Room<'a> {
    /// The heading above the contests' titles.
    pub subject: &'a str,
    /// How many policies are shown beside the baseline.
    pub top: usize,
    /// Of the contests, if each has a line.
    pub most_lines: usize,
    /// Where the rest is.
    pub file: &'a str,
}

impl<'a> Room<'a> {
    /// For the one table of a screen.
    pub fn on_screen(subject: &'a str, top: usize, file: &'a str) -> Self {
        Self {
            subject,
            top,
            most_lines: top.max(LINES),
            file,
        }
    }
}

/// A policy's line or column, or that of the ceilings.
struct Entry {
    name: String,
    /// One for each contest.
    cells: Vec<String>,
}

impl Standings {
    /// The policies down and the contests across; or the other way round, if the contests are too many.
    pub fn tabulate(&self, document: &mut Document, room: Room<'_>) {
        let Room {
            subject,
            top,
            most_lines,
            file,
        } = room;
        let mut shown = self.shown(top);
        let titles = || self.contests.iter().map(|contest| &contest.title);
        let widest_name = shown.iter().map(|&index| self.names[index].chars().count());
        let fits_across = widest_name.max().unwrap_or(0) + width(titles()) <= SCREEN_WIDTH;
        let mut contests = &self.contests[..];
        if fits_across || contests.len() <= shown.len().min(MOST_COLUMNS) {
            let line = |entry: Entry| [vec![entry.name], entry.cells].concat();
            let lines = self.entries(&shown, contests).into_iter().map(line);
            let header = ["policy"].into_iter().chain(titles().map(String::as_str));
            document.grid(&Vec::from_iter(header), &Vec::from_iter(lines));
        } else {
            shown = self.shown(top.min(MOST_COLUMNS - usize::from(self.has_baseline)));
            contests = &contests[..contests.len().min(most_lines)];
            list_contests(document, subject, contests, self.entries(&shown, contests));
        }

        let mut notes = Vec::new();
        let mut scores = contests.iter().flat_map(|contest| &contest.scores);
        if scores.any(|score| !score.interval_cell().is_empty()) {
            notes.push("A ~ marks figures that rest on samples.".to_string());
        }
        if shown.len() < self.names.len() {
            let left_out = self.names.len() - shown.len();
            notes.push(format!(
                "{file} has the policies that win less in the mean: {left_out} more."
            ));
        }
        if contests.len() < self.contests.len() {
            let left_out = plural(self.contests.len() - contests.len(), "more line");
            notes.push(format!("{file} has the figures of {left_out}."));
        }
        if !notes.is_empty() {
            document.text(notes.join("\n"));
        }
    }

    /// The baseline and the `top` best of the others, in the experiment's order.
    fn shown(&self, top: usize) -> Vec<usize> {
        let merit = |index: usize| {
            let scores = self.contests.iter().map(|contest| contest.scores[index]);
            Score::mean(&Vec::from_iter(scores)).merit()
        };
        let best = shortlisted((0..self.names.len()).map(merit), top, self.has_baseline);
        let mut shown: Vec<usize> = best.iter().map(|placed| placed.index).collect();
        shown.sort_unstable();
        shown
    }

    fn entries(&self, shown: &[usize], contests: &[Contest]) -> Vec<Entry> {
        let mut entries = Vec::new();
        for &index in shown {
            let wins = |contest: &Contest| contest.scores[index].cell(Metric::WinRate);
            entries.push(Entry {
                name: self.names[index].clone(),
                cells: contests.iter().map(wins).collect(),
            });
        }
        let ceilings = contests.iter().map(|contest| contest.scores[0].ceiling);
        if ceilings.clone().any(|ceiling| ceiling.is_some()) {
            entries.push(Entry {
                name: "ceiling".to_string(),
                cells: ceilings.map(|ceiling| cell(ceiling, chance)).collect(),
            });
        }
        entries
    }
}

/// A line for each contest. If the policies' names are too long for the header, letters stand for them.
fn list_contests(
    document: &mut Document,
    subject: &str,
    contests: &[Contest],
    mut entries: Vec<Entry>,
) {
    let widest_title = contests.iter().map(|contest| contest.title.chars().count());
    let room = SCREEN_WIDTH.saturating_sub(widest_title.max().unwrap_or(0));
    let mut key = Vec::new();
    if width(entries.iter().map(|entry| &entry.name)) > room {
        let is_long = |entry: &&mut Entry| entry.name.chars().count() + 2 > FIGURE_WIDTH;
        for (letter, entry) in ('A'..).zip(entries.iter_mut().filter(is_long)) {
            key.push(format!("{letter} is {}", entry.name));
            entry.name = letter.to_string();
        }
    }
    let mut lines = Vec::new();
    for (place, contest) in contests.iter().enumerate() {
        let mut line = vec![contest.title.clone()];
        line.extend(entries.iter().map(|entry| entry.cells[place].clone()));
        lines.push(line);
    }
    let names = entries.iter().map(|entry| entry.name.as_str());
    document.grid(&Vec::from_iter([subject].into_iter().chain(names)), &lines);
    if !key.is_empty() {
        document.text(key.join("\n"));
    }
}

/// Of the columns of figures under these headings.
fn width<'a>(headings: impl Iterator<Item = &'a String>) -> usize {
    headings
        .map(|heading| FIGURE_WIDTH.max(heading.chars().count() + 2))
        .sum()
}
