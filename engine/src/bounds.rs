//! The stated limits on input. `docs/experiments.md` lists them for users.

/// Holes in a board: a position is 128 bits.
pub const HOLES: usize = 128;
/// Lines of three holes in a board. A diagonal `11x11` has 360.
pub const LINES: usize = 1000;
/// Entries in a board's `lines` or `edges`.
pub const LISTS: usize = 2000;
/// How far from 0 each number in a board's `places` may be.
pub const PLACE: f64 = 1e9;
/// The greatest distance between two `places`, over the least.
pub const PLACES_SPAN: f64 = 1000.0;
/// Symmetries that a board makes use of. The exact walk numbers them in a byte.
pub const SYMMETRIES: usize = 128;
/// Boards in one experiment.
pub const BOARDS: usize = 100;
/// Rows, and columns, of a drawing.
pub const DRAWING: usize = 256;
/// Marks for no hole in one drawing.
pub const NONE_MARKS: usize = 64;
/// Bytes in an experiment file, a board file or a list of moves.
pub const TEXT_BYTES: u64 = 1 << 20;
/// Bytes in a file of puzzles.
pub const PUZZLES_BYTES: u64 = 16 << 20;
/// Bytes in a model, a checkpoint or a CSV file.
pub const DATA_BYTES: u64 = 1 << 30;
/// Bytes in one policy.
pub const POLICY_BYTES: usize = 4096;
/// Bytes in all the named sets of an experiment.
pub const SETS_BYTES: usize = 8192;
/// Brackets inside brackets in one policy, and sets that name sets.
pub const NESTING: usize = 32;
/// Rows of an experiment, and so also values of a sweep, and seeds.
pub const ROWS: usize = 10_000;
/// Games in a row. Spreadsheets hold whole numbers exactly up to here.
pub const GAMES: u64 = 1_000_000_000_000_000;
/// Games that are saved move by move, in all rows together: some hundreds of gigabytes.
pub const SAVED_GAMES: u64 = 1_000_000_000;
/// Moves that `lookahead` looks ahead.
pub const DEPTH: u64 = 16;
/// Rollouts of `mcts`, and the width of `beam`.
pub const SEARCH: u64 = 1_000_000;
/// Worker threads.
pub const THREADS: u64 = 1024;
/// Shards of one run.
pub const SHARDS: u64 = 100_000;
/// Independent learners of one kind.
pub const LEARNERS: u64 = 10_000;
/// Layers of a network in a model file.
pub const LAYERS: usize = 1000;
/// Terms of a sum that `tune` searches.
pub const TERMS: u64 = 8;
/// Rules that `tune` scores.
pub const TRIALS: u64 = 1_000_000_000_000;
/// Values of one sweep that `tune` searches.
pub const TUNED_VALUES: usize = 1_000_000;
/// Values of all the sweeps that it searches, added up.
pub const ALL_TUNED_VALUES: usize = 5_000_000;
/// Walks of one width in a row of `estimate`.
pub const WALKS: u64 = 1_000_000;
/// Positions that such a walk keeps after each move.
pub const WIDTH: u64 = 100_000_000;
/// Pegs in a puzzle that is made.
pub const PUZZLE_PEGS: usize = 40;
/// Positions that are searched to measure one.
pub const PUZZLE_POSITIONS: usize = 1_800_000;
/// Pixels along either side of a chart whose size is given.
pub const CHART_SIDE: std::ops::RangeInclusive<u32> = 200..=8000;
/// Characters in a title, a label or a board's name.
pub const LABEL: usize = 200;
/// The formulas in one `prefer`.
pub const CRITERIA: usize = 64;
/// Rows of the drawing in a `shape`, and marks in a row.
pub const SHAPE_SIDE: usize = 16;
/// Seconds that the solver may be given.
pub const SECONDS: std::ops::RangeInclusive<f64> = 0.001..=1e9;
/// Words in a list of moves.
pub const WORDS: usize = 3000;
/// Bytes in a line that `play` reads.
pub const LINE_BYTES: u64 = 1 << 16;
