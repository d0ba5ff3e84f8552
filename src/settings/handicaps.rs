//! `slip` and `opening`, which put every policy of an experiment to the same test.

use peglab_engine::bounds;
use peglab_engine::error::{Error, Result};
use peglab_engine::exact::Handicap;
use peglab_engine::input::{self, Given, quote};
use peglab_engine::spec::Sweep;
use toml::Value;

use super::{Key, Stored, check_rows, one_or_list};

pub const SLIP_COLUMN: &str = "param_slip";
pub const OPENING_COLUMN: &str = "param_opening";

const MOST_OPENING: u64 = bounds::HOLES as u64;

/// The slips and the openings of a job that has a row for each pair. Either may be absent.
#[derive(Clone, Default)]
pub struct Handicaps {
    pub slip: Option<Sweep>,
    pub opening: Option<Sweep>,
}

impl Handicaps {
    pub fn keys(&mut self) -> [Key<'_>; 2] {
        [
            Key::list("slip", &mut self.slip, read_slips).shared().flag(
                "RATE",
                "The chance that each move is random, such as 5% or 0.05; or a range or a list",
            ),
            Key::list("opening", &mut self.opening, read_openings)
                .shared()
                .flag(
                    "N",
                    "Random moves that begin each game; or a range or a list",
                ),
        ]
    }

    pub fn is_empty(&self) -> bool {
        self.slip.is_none() && self.opening.is_none()
    }

    /// Each slip, or `None` alone if there is none.
    pub fn slips(&self) -> Vec<Option<f64>> {
        each_or_none(self.slip.as_ref())
    }

    /// The same for the openings.
    pub fn openings(&self) -> Vec<Option<usize>> {
        let openings = each_or_none(self.opening.as_ref()).into_iter();
        openings.map(|moves| Some(moves? as usize)).collect()
    }

    /// The rows that each policy becomes.
    pub fn count(&self) -> usize {
        self.slips().len() * self.openings().len()
    }

    /// Every pair, with 0 for what is absent. The opening changes fastest.
    pub fn each(&self) -> Vec<Handicap> {
        let mut all = Vec::new();
        for slip in self.slips() {
            for opening in self.openings() {
                all.push(Handicap {
                    opening: opening.unwrap_or(0),
                    slip: slip.unwrap_or(0.0),
                });
            }
        }
        all
    }

    /// The column of each of the two that is swept, with its value in `handicap`.
    pub fn parameters(&self, handicap: Handicap) -> Vec<(String, f64)> {
        let is_swept = |sweep: &Option<Sweep>| sweep.as_ref().is_some_and(|sweep| sweep.is_swept);
        let mut parameters = Vec::new();
        if is_swept(&self.slip) {
            parameters.push((SLIP_COLUMN.to_string(), handicap.slip));
        }
        if is_swept(&self.opening) {
            parameters.push((OPENING_COLUMN.to_string(), handicap.opening as f64));
        }
        parameters
    }

    pub fn columns(&self) -> Vec<String> {
        let parameters = self.parameters(Handicap::default()).into_iter();
        parameters.map(|(column, _)| column).collect()
    }
}

fn each_or_none(sweep: Option<&Sweep>) -> Vec<Option<f64>> {
    match sweep {
        Some(sweep) => sweep.values.iter().copied().map(Some).collect(),
        None => vec![None],
    }
}

/// The key of a job that takes one slip. A record leaves it out at 0.
pub fn one_slip(field: &mut f64) -> Key<'_> {
    let parse = |text: &str| match parse_slips(text)? {
        sweep if sweep.is_swept => {
            Err(Error::input("one slip is wanted here, not a sweep").help("give a single chance"))
        }
        sweep => Ok(sweep.values[0]),
    };
    Key::one("slip", field, parse).omits_default().flag(
        "RATE",
        "The chance that each move is random, such as 5% or 0.05",
    )
}

/// The key of a job that takes one opening.
pub fn one_opening(field: &mut usize) -> Key<'_> {
    Key::count("opening", field, 0..=MOST_OPENING).flag("N", "Random moves that begin each game")
}

/// One slip and one opening, as they are written for their keys. What is absent is 0.
pub fn read_handicap(slip: Option<&str>, opening: Option<&str>) -> Result<Handicap> {
    let mut handicap = Handicap::default();
    let keys = [
        one_slip(&mut handicap.slip),
        one_opening(&mut handicap.opening),
    ];
    for (key, text) in keys.into_iter().zip([slip, opening]) {
        if let Some(text) = text {
            (key.set)(&[Given::named(key.declaration.name, text)])?;
        }
    }
    Ok(handicap)
}

fn read_slips(lists: &[Given]) -> Result<Sweep> {
    read_all(lists, parse_slips)
}

fn read_openings(lists: &[Given]) -> Result<Sweep> {
    read_all(lists, parse_openings)
}

/// The values of a flag that is given several times, or of a list in a file.
fn read_all(lists: &[Given], parse: fn(&str) -> Result<Sweep>) -> Result<Sweep> {
    let mut all = Sweep::default();
    for given in lists {
        let sweep = given.parse(parse)?;
        if let Some(twice) = sweep.values.iter().find(|one| all.values.contains(one)) {
            let refusal = Error::input(format!("this sweep holds {twice} twice"));
            return Err(given.blame(refusal.help("give each value once")));
        }
        all.is_swept = sweep.is_swept || lists.len() > 1;
        all.values.extend(sweep.values);
        check_rows(all.values.len()).map_err(|error| given.blame(error))?;
    }
    Ok(all)
}

fn parse_slips(text: &str) -> Result<Sweep> {
    let refusal = |why: &str| {
        Error::input(format!("the slip {} is not allowed{why}", quote(text))).help(
            "give a chance from 0 to 1, such as 0.05 or 5%; \
             a sweep is written `0%..20% by 5%` or `1%,5%`",
        )
    };
    // As an exponent, per cent is read without rounding twice: 7% is the same number as 0.07.
    let parts: Vec<&str> = text.split('%').map(str::trim_end).collect();
    let sweep = Sweep::parse(&parts.join("e-2")).map_err(|error| refusal(&cause(&error)))?;
    if sweep.values.iter().all(|slip| (0.0..=1.0).contains(slip)) {
        Ok(sweep)
    } else {
        Err(refusal(""))
    }
}

fn parse_openings(text: &str) -> Result<Sweep> {
    let sweep = Sweep::parse(text).map_err(|error| {
        let why = cause(&error);
        Error::input(format!("the opening {} is not allowed{why}", quote(text)))
            .help("give a number of moves, such as 4; a sweep is written `0..8` or `4,8`")
    })?;
    for moves in sweep.written() {
        input::count("opening", &moves, 0..=MOST_OPENING)?;
    }
    Ok(sweep)
}

/// The end of a refusal that passes on why a sweep could not be read.
fn cause(error: &Error) -> String {
    format!(": {}", error.message())
}

impl Stored for Sweep {
    fn stored(&self) -> Value {
        match self.values[..] {
            // A list of one in a file is a plain number.
            [only] if self.is_swept => format!("[{only}]").into(),
            _ => one_or_list(self.values.iter().map(f64::stored).collect()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_is_a_chance_or_a_percentage_and_may_be_swept() {
        let cases: [(&str, &[f64], bool); 7] = [
            ("7%", &[0.07], false),
            ("0.07", &[0.07], false),
            ("2.5 %", &[0.025], false),
            ("[5%]", &[0.05], true),
            ("1%,0.5", &[0.01, 0.5], true),
            ("0..30% by 10%", &[0.0, 0.1, 0.2, 0.3], true),
            ("0..0.3 by 0.15", &[0.0, 0.15, 0.3], true),
        ];
        for (text, values, is_swept) in cases {
            let sweep = parse_slips(text).unwrap();
            assert_eq!((&sweep.values[..], sweep.is_swept), (values, is_swept));
        }
        for text in ["", "%", "5", "-1%", "101%", "0,05", "nan", "5%%", "5%,0.05"] {
            assert!(parse_slips(text).is_err(), "{text}");
        }
    }
}
