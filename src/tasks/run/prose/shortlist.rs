//! Which policies a table shows, in what order, and under what names.

use crate::render::Document;
use crate::render::merit::{Placed, shortlisted};
use crate::render::words::{cell, grouped};
use crate::table::Variant;
use crate::tasks::run::overall::BoardResult;

/// All of a few policies, in the experiment's order; or the best of many, and the baseline.
pub struct Shortlist<'a> {
    /// Of all the policies.
    variants: Vec<&'a Variant>,
    lines: Vec<Placed>,
}

impl<'a> Shortlist<'a> {
    /// The baseline, if there is one, and the `top` best of the others.
    pub fn new(board: &BoardResult<'a>, top: usize) -> Self {
        let variants: Vec<&Variant> = board.variants().collect();
        let merits = (0..variants.len()).map(|index| board.score(index).merit());
        let mut lines = shortlisted(merits, top, variants[0].can_be_baseline());
        if lines.len() == variants.len() {
            lines.sort_by_key(|line| line.index);
        }
        Self { variants, lines }
    }

    pub fn baseline(&self) -> Option<&'a Variant> {
        Some(self.variants[0]).filter(|first| first.can_be_baseline())
    }

    pub fn is_whole(&self) -> bool {
        self.lines.len() == self.variants.len()
    }

    /// What a sentence calls a policy. The values of many sweeps say less than the policy itself.
    pub fn name(&self, variant: &Variant) -> String {
        if self.is_whole() {
            variant.name()
        } else {
            variant.spec.clone()
        }
    }

    /// The main table, with the `cells` of the policy at each index. A ranked one ends with the
    /// policies, which may be long, and says which `file` has the rest.
    pub fn table<const N: usize>(
        &self,
        document: &mut Document,
        header: [&str; N],
        cells: impl Fn(usize) -> [String; N],
        file: &str,
    ) {
        let mut rows = Vec::new();
        for line in &self.lines {
            let spec = if self.is_whole() {
                ""
            } else {
                &self.variants[line.index].spec
            };
            let mut row = self.row(line, cells(line.index));
            row.push(spec.to_string());
            rows.push(row);
        }
        let header = [&[self.first_column()], &header[..], &["policy"]].concat();
        document.grid(&header, &rows);
        if !self.is_whole() {
            document.text(self.what_is_left_out(file));
        }
    }

    fn what_is_left_out(&self, file: &str) -> String {
        let first = self.lines.iter().find(|line| line.index == 0);
        let baseline = self.baseline().and(first);
        let best = grouped(self.lines.len() - usize::from(baseline.is_some()));
        let baseline = cell(baseline, |line| {
            format!(", and the baseline, at rank {}", line.rank)
        });
        let left_out = self.variants.len() - self.lines.len();
        let verb = if left_out == 1 { "is" } else { "are" };
        format!(
            "These are the best {best} by wins, then by pegs{baseline}. {} more {verb} in {file}.",
            grouped(left_out)
        )
    }

    /// A further table of those beside the baseline that have `cells`, under an `introduction`, unless it would be empty.
    pub fn table_of_challengers<const N: usize>(
        &self,
        document: &mut Document,
        introduction: &str,
        header: [&str; N],
        cells: impl Fn(usize) -> Option<[String; N]>,
    ) {
        let mut rows = Vec::new();
        for line in self.lines.iter().filter(|line| line.index > 0) {
            if let Some(cells) = cells(line.index)
                && cells.iter().any(|cell| !cell.is_empty())
            {
                rows.push(self.row(line, cells));
            }
        }
        if !rows.is_empty() {
            document.text(introduction);
            document.grid(&[&[self.first_column()], &header[..]].concat(), &rows);
        }
    }

    fn first_column(&self) -> &'static str {
        if self.is_whole() { "policy" } else { "rank" }
    }

    fn row<const N: usize>(&self, line: &Placed, cells: [String; N]) -> Vec<String> {
        let first = if self.is_whole() {
            self.variants[line.index].name()
        } else {
            line.rank.to_string()
        };
        std::iter::once(first).chain(cells).collect()
    }
}
