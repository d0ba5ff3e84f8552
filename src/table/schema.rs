//! The columns of a table, and their types.

/// The column of a sweep has this before its name.
pub const PARAMETER_PREFIX: &str = "param_";

/// Every table begins with these.
pub const PROBLEM_COLUMNS: [Column; 3] = [
    Column::text("board"),
    Column::new("start", Type::Holes),
    Column::new("goal", Type::Holes),
];

const POLICY_COLUMNS: [Column; 2] = [Column::text("policy"), Column::text("spec")];
const SEED_COLUMN: Column = Column::whole("seed");

/// One table. `docs/files.md` explains the columns of each.
pub struct Schema {
    /// The name of its CSV file.
    pub file: &'static str,
    pub subject: Subject,
    /// Those after the ones that name the subject.
    pub columns: &'static [Column],
}

/// What a row is about, which decides the columns that it begins and ends with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// It begins with `board,start,goal`.
    Problem,
    /// `policy,spec` follow those, and it ends with the column of each sweep.
    Policy,
    /// The same, with `seed` after `spec`.
    Seed,
}

#[derive(Clone, Copy)]
pub struct Column {
    pub name: &'static str,
    pub holds: Type,
}

/// What the cells of a column hold, unless they are empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Text,
    /// A text such as `5`, `5+8` or `any`.
    Holes,
    Whole,
    Real,
    /// The value of a sweep, which is written as it was given.
    Swept,
    Truth,
}

impl Schema {
    /// All but the columns of sweeps.
    pub(super) fn fixed_columns(&self) -> Vec<Column> {
        let mut columns = PROBLEM_COLUMNS.to_vec();
        if self.has_sweeps() {
            columns.extend(POLICY_COLUMNS);
        }
        if self.subject == Subject::Seed {
            columns.push(SEED_COLUMN);
        }
        columns.extend(self.columns);
        columns
    }

    pub(super) fn has_sweeps(&self) -> bool {
        self.subject != Subject::Problem
    }
}

impl Column {
    const fn new(name: &'static str, holds: Type) -> Self {
        Self { name, holds }
    }

    pub const fn text(name: &'static str) -> Self {
        Self::new(name, Type::Text)
    }

    pub const fn whole(name: &'static str) -> Self {
        Self::new(name, Type::Whole)
    }

    pub const fn real(name: &'static str) -> Self {
        Self::new(name, Type::Real)
    }

    pub const fn truth(name: &'static str) -> Self {
        Self::new(name, Type::Truth)
    }
}
