//! `games.csv`, which may be too large for memory and so is made a piece at a time.

use peglab_engine::game::{Game, Jump, Problem};

use crate::plan::Plan;
use crate::table::{Cells, Column, Schema, Subject, Table, Variant};

pub const GAMES: Schema = Schema {
    file: "games.csv",
    subject: Subject::Seed,
    columns: &[
        Column::whole("game"),
        Column::whole("pegs_left"),
        Column::truth("won"),
        Column::text("moves"),
    ],
};

/// Makes the pieces with the games of one row.
pub struct GameLines<'a> {
    pub plan: &'a Plan,
    pub problem: &'a Problem,
    pub variant: &'a Variant,
    pub seed: u64,
}

impl GameLines<'_> {
    /// The piece with consecutive `games`, the first of which has this index, from 0.
    pub fn piece(&self, first_index: u64, games: &[Game]) -> Table {
        let mut rows = Vec::new();
        for (number, game) in (first_index + 1..).zip(games) {
            let moves: Vec<String> = game.moves.iter().map(Jump::to_string).collect();
            let cells = Cells::new()
                .whole(number)
                .whole(game.end.pegs())
                .truth(game.is_won)
                .text(&moves.join(" "));
            rows.push(cells);
        }
        let mut piece = Table::new(&GAMES, &self.plan.columns);
        piece.add_of_policy(&self.problem.key(), self.variant, Some(self.seed), rows);
        piece
    }
}
