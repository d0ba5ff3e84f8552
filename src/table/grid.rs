//! A table in memory: filling it, reading it, and writing it as CSV.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use peglab_engine::error::{Error, Result};
use peglab_engine::game::ProblemKey;
use peglab_engine::input::{fold, quote};

use super::cells::{Cell, Cells};
use super::schema::{Schema, Type};
use super::variant::Variant;

/// The bytes of some files, by their names.
pub type Files = BTreeMap<String, Vec<u8>>;

/// By the name of their file.
pub type Tables = BTreeMap<&'static str, Table>;

/// One table of some [`Results`](crate::Results), as in its CSV file.
#[derive(Debug)]
pub struct Table {
    /// That of its file, or the path that it was read from.
    name: String,
    headings: Vec<Heading>,
    lines: Vec<Line>,
}

#[derive(Debug)]
pub(super) struct Heading {
    name: String,
    pub holds: Type,
    /// The column's cells in writing, once [`TableRow::text`] has been asked for a number there.
    texts: OnceLock<Vec<String>>,
}

#[derive(Debug)]
pub(super) struct Line {
    /// Where it stands in its file.
    pub number: u64,
    /// One for each heading.
    pub cells: Vec<Cell>,
}

/// One row of a [`Table`].
#[derive(Clone, Copy)]
pub struct TableRow<'a> {
    table: &'a Table,
    index: usize,
}

/// The cells of one column, by the type that the column has in all results. `None` is an empty cell.
#[derive(Debug, PartialEq)]
pub enum Values<'a> {
    /// Names and words, even those that look like numbers, such as a `start`.
    Text(Vec<&'a str>),
    /// Counts, in full.
    Whole(Vec<Option<u128>>),
    /// Rates, means, estimates and swept values.
    Real(Vec<Option<f64>>),
    /// Such as `is_exact`.
    Truth(Vec<Option<bool>>),
}

pub fn csv_files(tables: &Tables) -> Files {
    let tables = tables.iter();
    tables
        .map(|(file, table)| (file.to_string(), table.csv()))
        .collect()
}

impl Heading {
    pub fn new(name: &str, holds: Type) -> Self {
        Self {
            name: name.to_string(),
            holds,
            texts: OnceLock::new(),
        }
    }
}

impl Table {
    /// An empty table of an experiment whose sweeps have these columns.
    pub(crate) fn new(schema: &Schema, sweeps: &[String]) -> Self {
        let mut headings = Vec::new();
        for column in schema.fixed_columns() {
            headings.push(Heading::new(column.name, column.holds));
        }
        if schema.has_sweeps() {
            headings.extend(sweeps.iter().map(|name| Heading::new(name, Type::Swept)));
        }
        Self::of_lines(schema.file.to_string(), headings, Vec::new())
    }

    pub(super) fn of_lines(name: String, headings: Vec<Heading>, lines: Vec<Line>) -> Self {
        Self {
            name,
            headings,
            lines,
        }
    }

    /// Adds `rows` about a problem.
    pub(crate) fn add(&mut self, problem: &ProblemKey, rows: impl IntoIterator<Item = Cells>) {
        self.add_between(&problem_cells(problem), rows, &[]);
    }

    /// Adds `rows` about a policy on a problem, with a `seed` if the table is by seed.
    pub(crate) fn add_of_policy(
        &mut self,
        problem: &ProblemKey,
        variant: &Variant,
        seed: Option<u64>,
        rows: impl IntoIterator<Item = Cells>,
    ) {
        let mut first = problem_cells(problem);
        first.extend([Cell::text(&variant.label), Cell::text(&variant.spec)]);
        first.extend(seed.map(|seed| Cell::Whole(seed.into())));
        let mut last = Vec::new();
        for column in self.sweeps() {
            // A cell is empty if its column is another policy's sweep.
            let parameter = variant.parameters.iter().find(|(own, _)| own == column);
            last.push(parameter.map_or(Cell::Empty, |&(_, value)| Cell::Swept(value)));
        }
        self.add_between(&first, rows, &last);
    }

    fn add_between(
        &mut self,
        first: &[Cell],
        rows: impl IntoIterator<Item = Cells>,
        last: &[Cell],
    ) {
        for Cells(middle) in rows {
            self.push([first, &middle, last].concat());
        }
    }

    fn push(&mut self, cells: Vec<Cell>) {
        let fits = |(cell, heading): (&Cell, &Heading)| cell.fits(heading.holds);
        debug_assert!(
            cells.len() == self.headings.len() && cells.iter().zip(&self.headings).all(fits),
            "{cells:?} does not fit the schema of {}",
            self.name
        );
        // The header is line 1.
        let number = self.lines.len() as u64 + 2;
        self.lines.push(Line { number, cells });
    }

    /// Adds the rows of a later `piece` of the same table.
    pub(crate) fn append(&mut self, piece: Self) {
        for line in piece.lines {
            self.push(line.cells);
        }
    }

    /// The bytes of its file.
    pub(crate) fn csv(&self) -> Vec<u8> {
        self.write_csv(true)
    }

    /// The same without the header, for a later piece of a file.
    pub(crate) fn csv_rows(&self) -> Vec<u8> {
        self.write_csv(false)
    }

    fn write_csv(&self, has_header: bool) -> Vec<u8> {
        let write = || -> csv::Result<Vec<u8>> {
            let mut writer = csv::Writer::from_writer(Vec::new());
            if has_header {
                writer.write_record(self.columns())?;
            }
            for line in &self.lines {
                for cell in &line.cells {
                    writer.write_field(cell.written().as_bytes())?;
                }
                writer.write_record(None::<&[u8]>)?;
            }
            Ok(writer.into_inner().map_err(|error| error.into_error())?)
        };
        write().expect("rows of one length can always be written to memory")
    }

    /// The names of the columns, in order.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// # let results = Experiment::load("keltch")?.games(0).run(&Limits::default())?;
    /// let columns: Vec<&str> = results.table("finishes")?.columns().collect();
    /// assert_eq!(columns, ["board", "start", "goal", "hole", "wins"]);
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.headings.iter().map(|heading| heading.name.as_str())
    }

    /// The rows below the header, in order.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// # let results = Experiment::load("keltch")?.games(0).run(&Limits::default())?;
    /// // One for each hole of the triangle.
    /// assert_eq!(results.table("finishes")?.rows().count(), 15);
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn rows(&self) -> impl Iterator<Item = TableRow<'_>> {
        (0..self.lines.len()).map(|index| TableRow { table: self, index })
    }

    /// A whole column, with its type.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits, Values};
    /// # let results = Experiment::load("keltch")?.games(0).run(&Limits::default())?;
    /// let starts = results.table("starts")?;
    /// assert!(matches!(starts.values("start")?, Values::Text(_)));
    /// assert!(matches!(starts.values("games")?, Values::Whole(_)));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such column, or a stored file has a cell there that is not of its type.
    pub fn values(&self, column: &str) -> Result<Values<'_>> {
        Ok(match self.headings[self.index_of(column)?].holds {
            Type::Text | Type::Holes => Values::Text(self.each(|row| row.text(column))?),
            Type::Whole => Values::Whole(self.each(|row| row.whole(column))?),
            Type::Real | Type::Swept => Values::Real(self.each(|row| row.number(column))?),
            Type::Truth => Values::Truth(self.each(|row| row.truth(column))?),
        })
    }

    fn each<'a, T>(&'a self, read: impl Fn(TableRow<'a>) -> Result<T>) -> Result<Vec<T>> {
        self.rows().map(read).collect()
    }

    /// The column of each sweep.
    fn sweeps(&self) -> impl Iterator<Item = &str> {
        let headings = self.headings.iter();
        headings
            .filter(|heading| heading.holds == Type::Swept)
            .map(|heading| heading.name.as_str())
    }

    /// A column with just this name comes before one that is spelled otherwise.
    fn index_of(&self, name: &str) -> Result<usize> {
        let index = self.columns().position(|own| own == name);
        let index = index.or_else(|| self.columns().position(|own| fold(own) == fold(name)));
        index.ok_or_else(|| {
            Error::input(format!("`{}` has no column `{name}`", self.name))
                .help("restore it, or run the experiment again")
        })
    }
}

fn problem_cells(problem: &ProblemKey) -> Vec<Cell> {
    let texts = [&problem.board, &problem.start, &problem.goal];
    texts.into_iter().map(|text| Cell::text(text)).collect()
}

impl<'a> TableRow<'a> {
    fn line(&self) -> &'a Line {
        &self.table.lines[self.index]
    }

    fn cell(&self, column: &str) -> Result<&'a Cell> {
        Ok(&self.line().cells[self.table.index_of(column)?])
    }

    /// A cell as its CSV file writes it.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// # let results = Experiment::load("keltch")?.games(0).run(&Limits::default())?;
    /// let first = results.table("summary")?.rows().next().unwrap();
    /// assert_eq!(first.text("spec")?, "random");
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn text(&self, column: &str) -> Result<&'a str> {
        let index = self.table.index_of(column)?;
        let write_column = || {
            let cells = self.table.lines.iter().map(|line| &line.cells[index]);
            cells.map(|cell| cell.written().into_owned()).collect()
        };
        Ok(match &self.line().cells[index] {
            Cell::Empty => "",
            Cell::Text(text) => text,
            _ => &self.table.headings[index].texts.get_or_init(write_column)[self.index],
        })
    }

    /// The number in a cell, or `None` if it is empty.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// # let results = Experiment::load("keltch")?.games(0).run(&Limits::default())?;
    /// let first = results.table("summary")?.rows().next().unwrap();
    /// assert_eq!(first.number("games")?, Some(0.0));
    /// assert_eq!(first.number("win_rate")?, None);
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn number(&self, column: &str) -> Result<Option<f64>> {
        let number = match self.cell(column)? {
            Cell::Empty => return Ok(None),
            // Such as a start of one hole, or a column that the user has added.
            Cell::Text(text) => text.parse().ok().filter(|number: &f64| number.is_finite()),
            cell => cell.number(),
        };
        match number {
            Some(number) => Ok(Some(number)),
            None => Err(self.wrong_cell(column).help("write a number there")),
        }
    }

    fn whole(&self, column: &str) -> Result<Option<u128>> {
        match *self.cell(column)? {
            Cell::Empty => Ok(None),
            Cell::Whole(number) => Ok(Some(number)),
            _ => Err(self.wrong_cell(column).help("write a whole number there")),
        }
    }

    fn truth(&self, column: &str) -> Result<Option<bool>> {
        match *self.cell(column)? {
            Cell::Empty => Ok(None),
            Cell::Truth(truth) => Ok(Some(truth)),
            _ => Err(self.wrong_cell(column).help("write true or false there")),
        }
    }

    /// A number from 0 to `most`, which must be there.
    pub(crate) fn amount(&self, column: &str, most: f64) -> Result<f64> {
        let amount = self.optional_amount(column, most)?;
        amount.ok_or_else(|| self.empty_cell(column))
    }

    /// A number from 0 to `most`, or `None` if the cell is empty.
    pub(crate) fn optional_amount(&self, column: &str, most: f64) -> Result<Option<f64>> {
        let number = self.number(column)?;
        if number.is_some_and(|number| !(0.0..=most).contains(&number)) {
            let error = self.wrong_cell(column);
            return Err(error.help(format!("write a number from 0 to {most}")));
        }
        Ok(number)
    }

    pub(crate) fn is_true(&self, column: &str) -> Result<bool> {
        Ok(*self.cell(column)? == Cell::Truth(true))
    }

    /// The `board`, `start` and `goal` cells.
    pub(crate) fn problem(&self) -> Result<ProblemKey> {
        let holes = |column| match self.text(column)? {
            "" => Err(self.empty_cell(column)),
            holes => Ok(holes.to_string()),
        };
        Ok(ProblemKey {
            board: self.text("board")?.to_string(),
            start: holes("start")?,
            goal: holes("goal")?,
        })
    }

    /// The `policy` and `spec` cells, and those of its sweeps.
    pub(crate) fn variant(&self) -> Result<Variant> {
        let mut parameters = Vec::new();
        for column in self.table.sweeps() {
            if let Some(value) = self.number(column)? {
                parameters.push((column.to_string(), value));
            }
        }
        Ok(Variant {
            label: self.text("policy")?.to_string(),
            spec: self.text("spec")?.to_string(),
            parameters,
            sweep_names: Vec::new(),
        })
    }

    fn empty_cell(&self, column: &str) -> Error {
        self.fault(&format!("has nothing for `{column}`"))
            .help("restore the cell, or remove the line")
    }

    fn wrong_cell(&self, column: &str) -> Error {
        let cell = quote(self.text(column).unwrap_or_default());
        self.fault(&format!("has {cell} for `{column}`"))
    }

    fn fault(&self, what: &str) -> Error {
        let line = self.line().number;
        Error::input(format!("line {line} of `{}` {what}", self.table.name))
    }
}
