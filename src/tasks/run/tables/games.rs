//! `games.csv`, which may be too large for memory and so is made a piece at a time.

use peglab_engine::error::Result;
use peglab_engine::game::{Game, Jump, Problem};

use crate::plan::Plan;
use crate::plan::policies::Variant;
use crate::table::cells::{Cells, CsvWriter};
use crate::table::export::{parameter_cells, row_cells};

pub const GAMES: &str = "games.csv";

const HEADER: &str = "policy,spec,seed,game,pegs_left,won,moves";

/// Writes the games of one row.
pub struct GameLines<'a> {
    problem: &'a Problem,
    row: Cells,
    parameters: Cells,
}

impl<'a> GameLines<'a> {
    /// The first line of the file.
    pub fn header(plan: &Plan) -> Result<Vec<u8>> {
        let mut columns = vec![HEADER];
        columns.extend(plan.columns.iter().map(String::as_str));
        CsvWriter::new(&columns.join(","))?.finish()
    }

    pub fn new(plan: &Plan, problem: &'a Problem, variant: &Variant, seed: u64) -> Self {
        Self {
            problem,
            row: row_cells(variant, seed),
            parameters: parameter_cells(plan, variant),
        }
    }

    /// The lines of consecutive `games`, the first of which has this index, from 0.
    pub fn write(&self, first_index: u64, games: &[Game]) -> Result<Vec<u8>> {
        let mut rows = Vec::new();
        for (number, game) in (first_index + 1..).zip(games) {
            let moves: Vec<String> = game.moves.iter().map(Jump::to_string).collect();
            let cells = Cells::new()
                .append(&self.row)
                .text(number)
                .text(game.end.pegs())
                .text(game.is_won)
                .text(moves.join(" "));
            rows.push(cells.append(&self.parameters));
        }
        let mut writer = CsvWriter::without_header();
        writer.write(self.problem, rows)?;
        writer.finish()
    }
}
