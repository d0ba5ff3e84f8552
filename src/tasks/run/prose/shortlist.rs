//! Which policies a table shows, in what order, and under what names.

use crate::render::Document;
use crate::render::merit::{Merit, best_first};
use crate::render::words::grouped;
use crate::table::Variant;

pub struct Entrant<'a> {
    pub variant: &'a Variant,
    pub merit: Merit,
}

/// All of a few policies, in the experiment's order; or the best of many, and the baseline.
pub struct Shortlist<'a> {
    lines: Vec<Line<'a>>,
    left_out: usize,
}

struct Line<'a> {
    /// In the experiment's order, in which the baseline is first.
    index: usize,
    rank: usize,
    variant: &'a Variant,
}

impl<'a> Shortlist<'a> {
    /// The baseline, which is the first of `entrants`, and the `top` best of the others.
    pub fn new(entrants: &[Entrant<'a>], top: usize) -> Self {
        let mut lines = Vec::new();
        let mut challengers = 0;
        let merits = entrants.iter().map(|entrant| entrant.merit);
        for (rank, index) in (1..).zip(best_first(merits)) {
            challengers += usize::from(index > 0);
            if index == 0 || challengers <= top {
                let variant = entrants[index].variant;
                lines.push(Line {
                    index,
                    rank,
                    variant,
                });
            }
        }
        let left_out = entrants.len() - lines.len();
        if left_out == 0 {
            lines.sort_by_key(|line| line.index);
        }
        Self { lines, left_out }
    }

    pub fn is_whole(&self) -> bool {
        self.left_out == 0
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
                &line.variant.spec
            };
            let mut row = self.row(line, cells(line.index));
            row.push(spec.to_string());
            rows.push(row);
        }
        let header = [&[self.first_column()], &header[..], &["policy"]].concat();
        document.grid(&header, &rows);
        if let Some(baseline) = self.lines.iter().find(|line| line.index == 0)
            && !self.is_whole()
        {
            document.text(format!(
                "These are the best {} by wins, then by pegs, and the baseline, at rank {}. \
                 {} more {} in {file}.",
                grouped(self.lines.len() - 1),
                baseline.rank,
                grouped(self.left_out),
                if self.left_out == 1 { "is" } else { "are" }
            ));
        }
    }

    /// A further table of all but the baseline, under an `introduction`, unless it would be empty.
    pub fn table_of_challengers<const N: usize>(
        &self,
        document: &mut Document,
        introduction: &str,
        header: [&str; N],
        cells: impl Fn(usize) -> [String; N],
    ) {
        let mut rows = Vec::new();
        for line in self.lines.iter().filter(|line| line.index > 0) {
            let cells = cells(line.index);
            if cells.iter().any(|cell| !cell.is_empty()) {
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

    fn row<const N: usize>(&self, line: &Line<'_>, cells: [String; N]) -> Vec<String> {
        let first = if self.is_whole() {
            line.variant.name()
        } else {
            line.rank.to_string()
        };
        std::iter::once(first).chain(cells).collect()
    }
}
