//! What the user asked for, in a file or by flags, before it is checked as a whole.

use std::path::Path;

use super::boards::{GivenBoard, read_boards};
use super::shipped::Found;
use crate::bounds;
use crate::error::{Error, Result};
use crate::game::{Board, Position, Problem};
use crate::input::{self, Entry, Given, TomlTable, quote};
use crate::learn::Settings;
use crate::spec::Sources;

/// The format of the experiment files that this program writes, and the latest that it reads.
pub const FORMAT: u64 = 1;

const KEYS: [&str; 16] = [
    "title",
    "board",
    "start",
    "pegs",
    "goal",
    "games",
    "seed",
    "exact",
    "enumerate",
    "explain",
    "policies",
    "train",
    "format",
    "version",
    "models",
    "workdir",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exactness {
    Auto,
    Always,
    Never,
}

pub const EXACTNESS: [(&str, Exactness); 3] = [
    ("auto", Exactness::Auto),
    ("always", Exactness::Always),
    ("never", Exactness::Never),
];

#[derive(Default)]
pub struct Request {
    pub title: Option<String>,
    pub place: Place,
    pub games: Option<Given>,
    pub seeds: Vec<Given>,
    pub exact: Option<Given>,
    pub enumerate: bool,
    pub explain: bool,
    /// Each with its label, if it has one.
    pub policies: Vec<(Option<Given>, Given)>,
    pub train: Option<Settings>,
    pub sources: Sources,
    /// Whether the policies may run other programs.
    pub is_trusted: bool,
}

/// The boards, starts and goal.
#[derive(Default)]
pub struct Place {
    pub boards: Vec<GivenBoard>,
    pub starts: Vec<Given>,
    /// The pegs of one start, in place of `starts`.
    pub pegs: Vec<Given>,
    pub goal: Option<Given>,
}

impl Request {
    pub fn read(found: Found) -> Result<Self> {
        let table = TomlTable::parse(found.source)?;
        if let Some(given) = table.one("format")? {
            let later = |error: Error| {
                error.help(format!(
                    "this peglab reads format {FORMAT}; a later format needs a later peglab"
                ))
            };
            given.parse(|text| input::count("format", text, 1..=FORMAT).map_err(later))?;
        }
        if let Some(entry) = table.get("drawing") {
            return Err(entry.refuse(
                "belongs to a board",
                "give a board file with --board, or put the drawing under `[board]`",
            ));
        }
        table.allow(&KEYS)?;
        for (one, other) in [("start", "pegs"), ("policies", "train")] {
            if let Some(entry) = table.get(one).and(table.get(other)) {
                return Err(entry.refuse(
                    &format!("cannot stand beside `{one}`"),
                    "keep one of the two",
                ));
            }
        }
        if table.get("train").is_some() {
            let is_auto = |entry: &Entry| {
                entry
                    .one()
                    .is_ok_and(|given| input::fold(given.text()) == "auto")
            };
            for key in ["enumerate", "explain", "exact"] {
                if let Some(entry) = table
                    .get(key)
                    .filter(|entry| !is_auto(entry) && !matches!(table.is_on(key), Ok(false)))
                {
                    return Err(entry.refuse(
                        "cannot stand beside `train`",
                        "move it to an experiment for `run`",
                    ));
                }
            }
        }
        let base = found.folder.unwrap_or_default();
        let train = table.get("train").map(Entry::table).transpose()?;
        Ok(Self {
            title: table
                .one("title")?
                .map(|given| given.parse(input::title))
                .transpose()?,
            place: Place {
                boards: table.get("board").map_or(Ok(Vec::new()), |entry| {
                    read_boards(entry, &base, &found.stem)
                })?,
                starts: table.list("start")?,
                pegs: table.list("pegs")?,
                goal: table.one("goal")?,
            },
            games: train
                .filter(|train| train.get("games").is_some())
                .unwrap_or(&table)
                .one("games")?,
            seeds: table.list("seed")?,
            exact: table.one("exact")?,
            enumerate: table.is_on("enumerate")?,
            explain: table.is_on("explain")?,
            policies: read_policies(&table)?,
            train: train.map(Settings::read).transpose()?,
            sources: read_sources(&table, &base)?,
            is_trusted: false,
        })
    }

    /// Puts the games and seeds of the command line, where given, in place of the file's.
    pub fn set_sampling(&mut self, games: Option<Given>, seeds: Vec<Given>) {
        self.games = games.or(self.games.take());
        if !seeds.is_empty() {
            self.seeds = seeds;
        }
    }

    /// Puts policies from the command line in place of the file's.
    pub fn set_policies(&mut self, policies: Vec<Given>) {
        if !policies.is_empty() {
            self.policies = policies.into_iter().map(|policy| (None, policy)).collect();
            self.sources = Sources::default();
            self.is_trusted = true;
        }
    }
}

fn read_policies(file: &TomlTable) -> Result<Vec<(Option<Given>, Given)>> {
    let Some(entry) = file.get("policies") else {
        return Ok(Vec::new());
    };
    match entry.as_table().map(TomlTable::entries) {
        Some([]) => Err(entry.refuse("holds no policy", "add a line such as random = \"random\"")),
        Some(entries) => entries
            .iter()
            .map(|entry| Ok((Some(entry.key.clone()), entry.one()?)))
            .collect(),
        None => Ok(file
            .list("policies")?
            .into_iter()
            .map(|policy| (None, policy))
            .collect()),
    }
}

fn read_sources(file: &TomlTable, base: &Path) -> Result<Sources> {
    let models = file
        .get("models")
        .map(Entry::table)
        .transpose()?
        .map_or(&[][..], TomlTable::entries);
    let moved = models
        .iter()
        .map(|entry| Ok((entry.key.text().to_string(), base.join(entry.one()?.text()))));
    Ok(Sources {
        base: base.into(),
        moved: moved.collect::<Result<_>>()?,
        workdir: file.one("workdir")?.map(|given| base.join(given.text())),
        ..Sources::default()
    })
}

/// Whether `key` is a setting that has strayed below `[policies]`.
pub(super) fn is_setting(key: &str) -> bool {
    KEYS.contains(&input::fold(key).as_str())
}

impl Place {
    /// Takes what `flags` give. New boards also drop the start and the goal.
    pub fn set(&mut self, flags: Self) {
        if !flags.boards.is_empty() {
            *self = Self {
                boards: flags.boards,
                ..Self::default()
            };
        }
        if !flags.starts.is_empty() || !flags.pegs.is_empty() {
            (self.starts, self.pegs) = (flags.starts, flags.pegs);
        }
        self.goal = flags.goal.or(self.goal.take());
    }

    pub fn boards(&self) -> Result<Vec<GivenBoard>> {
        if self.boards.is_empty() {
            Ok(vec![GivenBoard {
                board: Board::named("triangle")?,
                drawn: None,
            }])
        } else {
            Ok(self.boards.clone())
        }
    }

    /// Every start of every board, in order.
    pub fn problems(&self) -> Result<Vec<Problem>> {
        let (boards, mut problems) = (self.boards()?, Vec::<Problem>::new());
        for (index, given) in boards.iter().enumerate() {
            let board = &given.board;
            if boards[..index]
                .iter()
                .any(|earlier| earlier.board.name() == board.name())
            {
                return Err(
                    Error::input(format!("two boards are named {}", quote(board.name())))
                        .help("give each board once, under a name of its own"),
                );
            }
            let first = problems.len();
            self.each_start(given, |start| {
                let problem = Problem::new(board.clone(), start, None)?;
                let problem = self.goal.iter().try_fold(problem, |problem, goal| {
                    goal.parse(|text| problem.with_goal(text))
                })?;
                if problems[first..]
                    .iter()
                    .any(|earlier| earlier.start() == start)
                {
                    return Err(Error::input(format!(
                        "the start {} is given twice",
                        problem.vacancies().joined("+")
                    ))
                    .help("give each start once"));
                }
                problems.push(problem);
                check_rows(problems.len())
            })?;
        }
        Ok(problems)
    }

    fn each_start(
        &self,
        GivenBoard { board, drawn }: &GivenBoard,
        mut add: impl FnMut(Position) -> Result<()>,
    ) -> Result<()> {
        if let Some(first) = self.pegs.first() {
            let all: Vec<&str> = self.pegs.iter().map(Given::text).collect();
            return board
                .hole_set(&all.join(","))
                .and_then(add)
                .map_err(|error| first.blame(error));
        }
        if self.starts.is_empty() {
            let usual = board.complement(
                board
                    .centre()
                    .into_iter()
                    .chain(board.holes())
                    .take(1)
                    .collect(),
            );
            return add(drawn
                .filter(|pegs| pegs.pegs() < board.size())
                .unwrap_or(usual));
        }
        let mut add_all = |text: &str| {
            board
                .starts(text)?
                .into_iter()
                .try_for_each(|empty| add(board.complement(empty)))
        };
        self.starts
            .iter()
            .try_for_each(|given| given.parse(&mut add_all))
    }
}

pub(super) fn check_rows(rows: usize) -> Result<()> {
    if rows > bounds::ROWS {
        return Err(Error::input(format!("this experiment has more than {} rows", bounds::ROWS)).help(
            "the rows are starts × policies × sweep values × seeds; cut one of them, or split the experiment",
        ));
    }
    Ok(())
}
