//! The speed baseline: the simulator a competent Rust programmer writes in an afternoon.
//! A bit set for the position, a scan of the jump table, one PCG a game, rayon, no allocation.
//!
//!   textbook-sampler tri5|english HOLE random|max GAMES THREADS
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

/// Each jump as (pegs it needs, all three holes), and the number of holes.
fn jumps(board: &str) -> (Vec<(u64, u64)>, usize) {
    let grid = (0..7i32).flat_map(|r| (0..7i32).map(move |c| (r, c)));
    let mut steps = vec![(0, 1), (0, -1), (1, 0), (-1, 0)];
    let cells: Vec<_> = if board == "tri5" {
        steps.extend([(1, 1), (-1, -1)]);
        grid.filter(|&(r, c)| r < 5 && c <= r).collect()
    } else {
        grid.filter(|(r, c)| (2..5).contains(r) || (2..5).contains(c))
            .collect()
    };
    let bit = |p| cells.iter().position(|&q| q == p).map(|i| 1u64 << i);
    let mut all = vec![];
    for &(r, c) in &cells {
        for &(a, b) in &steps {
            if let (Some(from), Some(over), Some(to)) = (
                bit((r, c)),
                bit((r + a, c + b)),
                bit((r + 2 * a, c + 2 * b)),
            ) {
                all.push((from | over, from | over | to));
            }
        }
    }
    (all, cells.len())
}

fn play(jumps: &[(u64, u64)], mut pegs: u64, greedy: bool, rng: &mut Pcg64Mcg) -> usize {
    let mut best = [0u64; 76];
    loop {
        let (mut n, mut top) = (0, 0);
        for &(need, line) in jumps {
            if pegs & line == need {
                let next = pegs ^ line;
                let score = if greedy {
                    jumps.iter().filter(|j| next & j.1 == j.0).count()
                } else {
                    0
                };
                if score > top {
                    (n, top) = (0, score);
                }
                if score == top {
                    best[n] = next;
                    n += 1;
                }
            }
        }
        if n == 0 {
            return pegs.count_ones() as usize;
        }
        pegs = best[rng.random_range(0..n)];
    }
}

fn main() {
    let a: Vec<String> = std::env::args().collect();
    let (jumps, holes) = jumps(&a[1]);
    let start = ((1u64 << holes) - 1) ^ 1 << (a[2].parse::<u32>().unwrap() - 1);
    let greedy = a[3] == "max";
    rayon::ThreadPoolBuilder::new()
        .num_threads(a[5].parse().unwrap())
        .build_global()
        .unwrap();
    let tally = (0..a[4].parse::<u64>().unwrap())
        .into_par_iter()
        .fold(
            || [0u64; 33],
            |mut t, game| {
                t[play(&jumps, start, greedy, &mut Pcg64Mcg::seed_from_u64(game))] += 1;
                t
            },
        )
        .reduce(|| [0; 33], |x, y| std::array::from_fn(|i| x[i] + y[i]));
    println!("{tally:?}");
}
