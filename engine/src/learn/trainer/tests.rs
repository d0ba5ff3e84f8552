use super::*;
use crate::learn::Claim;

fn triangle(start: &str) -> Problem {
    Problem::parse("triangle", start, "any").unwrap()
}

fn train(kind: LearnerKind, settings: &Settings, games: u64) -> TrainingRun {
    let problems = [triangle("5")];
    Trainer::new(&problems, kind, settings, games, 0, &Limits::default())
        .and_then(Trainer::finish)
        .unwrap()
}

#[test]
fn each_learner_improves_and_its_saved_model_plays_as_before() {
    for kind in LearnerKind::ALL {
        let run = train(kind, &Settings::default(), 100);
        let [untrained, .., trained] = &run.curves[0][..] else {
            panic!("too short a curve")
        };
        let (_, most_pegs) = trained.mean_pegs.interval.unwrap();
        assert!(most_pegs < untrained.mean_pegs.value - 0.5, "{kind:?}");

        let bytes = run.model.to_bytes().unwrap();
        let loaded = Model::from_bytes(&bytes, triangle("5").board(), Claim::Nothing).unwrap();
        for problem in ["1", "2", "4", "5"].map(triangle) {
            let before = crate::play(&problem, &run.model, 500, 1).unwrap();
            let after = crate::play(&problem, &loaded, 500, 1).unwrap();
            assert_eq!(before, after);
        }
        assert_eq!(loaded.to_bytes().unwrap(), bytes);
    }
}

#[test]
fn the_model_is_that_of_the_best_learner() {
    let problems = [triangle("5")];
    let settings = Settings {
        opening: 2..=2,
        ..Settings::default()
    };
    let limits = Limits::default();
    let mut trainer =
        Trainer::new(&problems, LearnerKind::Table, &settings, 50, 0, &limits).unwrap();
    while !trainer.is_finished() {
        trainer.advance().unwrap();
    }
    let win_rate = |agent| trainer.evaluations_of(agent).unwrap()[0].win_rate;
    let win_rates: Vec<f64> = trainer.agents.iter().map(win_rate).collect();
    let best = win_rates.iter().copied().fold(0.0, f64::max);
    assert!(win_rates[0] < best);

    let model: Shared = Arc::new(trainer.model());
    let own = Effort::THOROUGH.evaluate(&problems[0], &model, &[2], 0, &limits);
    assert_eq!(own.unwrap()[0].win_rate, best);
}

#[test]
fn a_training_that_is_resumed_after_every_round_ends_the_same() {
    let problems = ["2", "5"].map(triangle);
    let limits = Limits::default();
    let settings = Settings {
        learners: 2,
        opening: 0..=1,
        round: 7,
        replay: 4.5,
        memory: 50,
        anneal: 0.1,
        population: 4,
        trials: 3,
        ..Settings::default()
    };
    for kind in LearnerKind::ALL {
        let fresh = || Trainer::new(&problems, kind, &settings, 50, 0, &limits).unwrap();
        let mut trainer = fresh();
        while !trainer.is_finished() {
            trainer.slice_time = Duration::ZERO;
            trainer.advance().unwrap();
            let state = trainer.state().unwrap().unwrap();
            trainer = fresh();
            assert!(fresh().restore(&state[..state.len() - 1]).is_err());
            trainer.restore(&state).unwrap();
        }
        let [resumed, whole] = [trainer, fresh()].map(|one| one.finish().unwrap());
        assert_eq!(resumed.curves, whole.curves, "{kind:?}");
        assert!(resumed.model.to_bytes().unwrap() == whole.model.to_bytes().unwrap());
    }
}

#[test]
fn no_damaged_model_plays_differently() {
    let problem = triangle("5");
    let settings = Settings {
        learners: 1,
        hidden: vec![2],
        ..Settings::default()
    };
    let model = train(LearnerKind::Network, &settings, 5).model;
    let bytes = model.to_bytes().unwrap();
    // A file without a checksum is not taken for ours, and must be told its activation.
    let relu = Claim::Stated(crate::learn::Activation::Relu);
    let open = |bytes: &[u8]| Model::from_bytes(bytes, problem.board(), relu);
    let key = bytes.windows(8).position(|word| word == b"checksum");
    let key = key.map(|start| start..start + 8).unwrap();
    for index in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[index] ^= 1;
        if key.contains(&index) {
            // That is the same model without a checksum.
            assert_eq!(open(&damaged).unwrap().to_bytes().unwrap(), bytes);
        } else {
            assert!(open(&damaged).is_err(), "byte {index} changed");
        }
        assert!(open(&bytes[..index]).is_err(), "cut at byte {index}");
    }
}
