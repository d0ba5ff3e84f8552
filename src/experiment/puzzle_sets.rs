//! Giving an experiment a set of puzzles that is in no file.

use peglab_engine::error::Result;
use peglab_engine::game::Problem;

use super::Experiment;
use crate::plan::boards::GivenBoard;
use crate::plan::problems::Problems;
use crate::plan::puzzles::{PuzzleSet, write_rows};
use crate::table::Table;

impl Experiment {
    /// Plays these problems, each with its own board and goal, as a set of puzzles.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits, Problem};
    /// let problems = [Problem::parse("triangle", "1", "any")?, Problem::parse("line4", "2", "any")?];
    /// let results = Experiment::default().games(0).problems(&problems)?.run(&Limits::default())?;
    /// assert_eq!(results.table("set")?.rows().next().unwrap().text("puzzles")?, "2");
    /// # Ok::<(), peglab::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are none, or too many.
    pub fn problems(mut self, problems: &[Problem]) -> Result<Self> {
        let text = write_rows(problems.iter().map(|problem| (problem, None)));
        let set = PuzzleSet::of_text(&text)?.in_standard_notation();
        let mut boards: Vec<GivenBoard> = Vec::new();
        for board in problems.iter().map(Problem::board) {
            let is_same = |own: &GivenBoard| {
                own.board.name() == board.name() && own.board.has_shape_of(board)
            };
            if !boards.iter().any(is_same) {
                boards.push(GivenBoard::new(board.clone()));
            }
        }
        self.design.problems.override_with(Problems {
            boards,
            set: Some(set),
            ..Problems::default()
        });
        Ok(self)
    }

    /// Plays the puzzles of a table with a column `pegs`, as if it were the file of the key `puzzles`.
    /// A board that is not built in must be set with [`board`](Self::board).
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let made = Experiment::default().make_puzzles(3).run(&Limits::default())?;
    /// let experiment = Experiment::default().games(0).puzzle_table(made.table("puzzles")?)?;
    /// let results = experiment.run(&Limits::default())?;
    /// assert_eq!(results.table("set")?.rows().next().unwrap().text("puzzles")?, "3");
    /// # Ok::<(), peglab::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the table has no such column, or no rows.
    pub fn puzzle_table(mut self, table: &Table) -> Result<Self> {
        let set = PuzzleSet::of_text(&String::from_utf8_lossy(&table.csv()))?;
        self.design.problems.override_with(Problems {
            set: Some(set),
            ..Problems::default()
        });
        Ok(self)
    }
}
