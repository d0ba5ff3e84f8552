//! Seeded damage to good text, for the tests that no input causes a panic.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use peglab_engine::error::{ErrorKind, Result, Setting};
use peglab_engine::input::Given;

const PIECES: &[&str] = &[
    "",
    " ",
    "\n",
    "\t",
    "\0",
    "\"",
    "'",
    "\\",
    "“",
    "é",
    "€",
    "𝄞",
    "\u{feff}",
    "\u{a0}",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ";",
    ".",
    "..",
    "=",
    "-",
    "->",
    "+",
    "*",
    "/",
    "%",
    "#",
    "0",
    "1",
    "64",
    "-1",
    "1e308",
    "1e-320",
    "1e",
    "nan",
    "inf",
    "18446744073709551615",
    "99999999999999999999999999999999999",
    " by ",
    "o",
    "k",
    "all",
    "x",
    "<",
    "==",
    "!",
    "≥",
    " not ",
    " or ",
    "row(",
    "top",
    "-2147483648",
    "2147483647",
    " pegs",
    ":",
];

/// One of `samples`, with up to four stretches replaced by awkward pieces.
pub fn damaged(samples: &[&str]) -> impl Strategy<Value = String> + use<> {
    let edits = proptest::collection::vec(
        (
            any::<prop::sample::Index>(),
            0..6usize,
            prop::sample::select(PIECES),
        ),
        0..5,
    );
    let samples: Vec<String> = samples.iter().map(ToString::to_string).collect();
    (prop::sample::select(samples), edits).prop_map(|(mut text, edits)| {
        for (at, length, piece) in edits {
            let start = text.floor_char_boundary(at.index(text.len() + 1));
            text.replace_range(start..text.ceil_char_boundary(start + length), piece);
        }
        text
    })
}

/// The text is taken, or refused as bad input with a message that can be shown.
pub fn check<T>(text: &str, parse: impl FnOnce(&str) -> Result<T>) {
    if let Err(error) = Given::named("input", text).parse(parse) {
        assert_eq!(error.kind(), ErrorKind::Input, "{error}");
        assert!(error.render(Setting::in_rust).starts_with("error: "));
    }
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}
