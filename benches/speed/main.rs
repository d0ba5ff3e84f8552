//! peglab beside its baselines: whole processes, side by side, with every answer checked.
//!
//!     cargo bench                    everything
//!     cargo bench -- sampler exact   only those parts

mod estimates;
mod exact;
mod formulas;
mod harness;
mod learning;
mod puzzles;
mod sampler;
mod solver;
mod tuning;

use harness::Bench;

type Part = (&'static str, fn(&Bench));

const PARTS: [Part; 27] = [
    ("sampler", sampler::against_textbook),
    ("scaling", sampler::scaling),
    ("boards", sampler::other_boards),
    ("formulas", formulas::games),
    ("random-formulas", formulas::random_formulas),
    ("formula-odds", formulas::odds),
    ("random-odds", formulas::random_odds),
    ("keltch", sampler::keltch),
    ("exact", exact::against_plain),
    ("optimal", exact::optimal_sweep),
    ("ceiling", exact::ceiling),
    ("french", exact::french),
    ("solve", exact::solve),
    ("pairs", solver::pairs),
    ("large-pairs", solver::large_pairs),
    ("chains", solver::fewest_chains),
    ("triangles", solver::triangles),
    ("long-chains", solver::long_chains),
    ("hints", solver::hints),
    ("wins-only", solver::wins_only),
    ("tune", tuning::never_losing),
    ("tune-slips", tuning::under_slips),
    ("train", learning::training),
    ("model", learning::playing),
    ("estimate", estimates::speed),
    ("coverage", estimates::coverage),
    ("puzzles", puzzles::english),
];

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` runs this too, without the flag and without optimisation.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return;
    }
    let wanted: Vec<&String> = arguments
        .iter()
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let names = PARTS.map(|part| part.0);
    assert!(
        wanted.iter().all(|name| names.contains(&name.as_str())),
        "the parts are {names:?}"
    );
    let bench = Bench::new();
    for (name, part) in PARTS
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
    {
        println!("\n## {name}");
        part(&bench);
    }
}
