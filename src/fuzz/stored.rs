//! Checkpoints, the saved state of learners, and tables of patterns.

use std::fs;

use peglab_engine::error::Result;
use peglab_engine::exact::odds;
use peglab_engine::game::Problem;
use peglab_engine::input::digest;
use peglab_engine::learn::{Claim, LearnerKind, Model, Settings, Trainer};
use peglab_engine::limits::Limits;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::damage::{check, damaged, seeded};
use crate::store::checkpoint::{CHECKPOINT, to_bytes};
use crate::tasks::Checkpoint;

const CHECKPOINTS: &[&str] = &[
    include_str!("../../tests/fixtures/format-3/graph/checkpoint.json"),
    include_str!("../../tests/fixtures/format-3/set/checkpoint.json"),
    include_str!("../../tests/fixtures/format-3/training/checkpoint.json"),
    include_str!("../../tests/fixtures/format-3/tuning/checkpoint.json"),
    include_str!("../../tests/fixtures/format-3/wide/checkpoint.json"),
];

/// The header of a model with two windows of one bit.
const PATTERNS: &str = r#"{"windows":{"dtype":"U64","shape":[1,2,1,2],"data_offsets":[0,32]},
    "entries":{"dtype":"I8","shape":[2,1,2],"data_offsets":[32,36]}}"#;

const LEARNERS: &[LearnerKind] = &[
    LearnerKind::Network,
    LearnerKind::Table,
    LearnerKind::Genetic,
    LearnerKind::Patterns,
];

/// The work in a checkpoint, as it would be written again.
fn reopened(text: &str) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(CHECKPOINT), text).unwrap();
    to_bytes(&Checkpoint::load(folder.path())?.unwrap())
}

/// The same checkpoint with a checksum that fits, so that its state is read.
fn resealed(text: &str) -> Option<String> {
    let (_, rest) = text.split_once(r#""state":"#)?;
    let state = rest.trim_end().strip_suffix('}')?;
    let checksum = digest([state.as_bytes()]);
    Some(format!(
        r#"{{"format":3,"checksum":"{checksum}","state":{state}}}"#
    ))
}

fn play_patterns(header: &str, windows: [u64; 2], entries: [u8; 4]) -> Result<f64> {
    let mut bytes = (header.len() as u64).to_le_bytes().to_vec();
    bytes.extend(header.as_bytes());
    bytes.extend(
        windows
            .into_iter()
            .flat_map(|holes| u128::from(holes).to_le_bytes()),
    );
    bytes.extend(entries);
    let problem = Problem::parse("line3", "3", "any")?;
    let model = Model::from_bytes(&bytes, problem.board(), Claim::Recorded)?;
    Ok(odds(&problem, &model, Limits::none())?.win())
}

#[test]
fn the_samples_are_sound() {
    for text in CHECKPOINTS {
        assert_eq!(
            reopened(&resealed(text).unwrap()).unwrap(),
            reopened(text).unwrap()
        );
    }
    assert_eq!(play_patterns(PATTERNS, [1, 4], [0, 1, 2, 3]).unwrap(), 1.0);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_damaged_checkpoint_gives_the_same_work_or_is_refused(
        (sound, text) in select(CHECKPOINTS).prop_flat_map(|text| (Just(text), damaged(&[text]))),
    ) {
        check("", |_| {
            assert_eq!(reopened(&text)?, reopened(sound).unwrap());
            Ok(())
        });
        if let Some(text) = resealed(&text) {
            check("", |_| reopened(&text));
        }
    }

    #[test]
    fn tables_of_patterns(
        header in damaged(&[PATTERNS]),
        windows in prop::array::uniform2(0..10u64),
        entries in any::<[u8; 4]>(),
    ) {
        check("", |_| play_patterns(&header, windows, entries));
    }

    #[test]
    fn states_of_learners(kind in select(LEARNERS), at in any::<Index>(), byte in any::<Option<u8>>()) {
        let problems = [Problem::parse("line4", "2", "any").unwrap()];
        let settings = Settings { learners: 1, hidden: vec![2], population: 2, ..Settings::default() };
        let mut trainer = Trainer::new(&problems, kind, &settings, 2, 0, Limits::none()).unwrap();
        while !trainer.is_finished() {
            trainer.advance().unwrap();
        }
        let mut state = trainer.state().unwrap().unwrap();
        let at = at.index(state.len());
        match byte {
            Some(byte) => state[at] = byte,
            None => state.truncate(at),
        }
        check("", |_| trainer.restore(&state));
    }
}
