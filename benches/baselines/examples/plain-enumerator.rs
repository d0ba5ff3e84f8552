//! The exact baseline and an independent reference: level-by-level hash maps, one thread, no tuning.
//!
//!   plain-enumerator BOARD HOLE count            games by pegs left, positions per level
//!   plain-enumerator BOARD HOLE odds POLICY      P(pegs left); POLICY = random | max | min | max@N | min@N
//!   plain-enumerator BOARD HOLE sweep [optimal]  P(one peg) of random-then-max (or -optimal) for every switch move
//!
//! BOARD is triN, english, french, or sq:ROWS / tri:ROWS with rows split by '/', 'o' a hole and
//! anything else no hole (tri rows are left-aligned). HOLE counts from 1 in reading order.
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

#[derive(Default)]
struct Mix(u64);
impl Hasher for Mix {
    fn finish(&self) -> u64 {
        self.0
    }
    fn write(&mut self, _: &[u8]) {
        unreachable!()
    }
    fn write_u64(&mut self, x: u64) {
        let z = (x ^ (x >> 29)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.0 = z ^ (z >> 32);
    }
}
type Map<V> = HashMap<u64, V, BuildHasherDefault<Mix>>;

struct Board {
    holes: usize,
    jumps: Vec<(u64, u64)>,
    maps: Vec<Vec<[u64; 256]>>,
}

impl Board {
    fn new(spec: &str) -> Board {
        let spec = match spec {
            "english" => "sq:..ooo/..ooo/ooooooo/ooooooo/ooooooo/..ooo/..ooo".to_string(),
            "french" => "sq:..ooo/.ooooo/ooooooo/ooooooo/ooooooo/.ooooo/..ooo".to_string(),
            s if !s.contains(':') => {
                let rows: Vec<_> = (1..=s[3..].parse().unwrap())
                    .map(|n| "o".repeat(n))
                    .collect();
                format!("tri:{}", rows.join("/"))
            }
            s => s.to_string(),
        };
        let (lattice, rows) = spec.split_once(':').unwrap();
        let mut cells = vec![];
        for (r, row) in rows.split('/').enumerate() {
            cells.extend(
                row.chars()
                    .enumerate()
                    .filter(|c| c.1 == 'o')
                    .map(|c| (r as i32, c.0 as i32)),
            );
        }
        let at = |p: (i32, i32)| cells.iter().position(|&q| q == p);
        let mut steps = vec![(0, 1), (0, -1), (1, 0), (-1, 0)];
        if lattice == "tri" {
            steps.extend([(1, 1), (-1, -1)]);
        }
        let mut jumps = vec![];
        for (i, &(r, c)) in cells.iter().enumerate() {
            for &(a, b) in &steps {
                if let (Some(o), Some(t)) = (at((r + a, c + b)), at((r + 2 * a, c + 2 * b))) {
                    jumps.push((1u64 << i | 1 << o, 1u64 << t));
                }
            }
        }
        // Symmetries: every integer matrix that permutes the steps and, shifted, the holes.
        let mut maps = vec![];
        for m in 0..81 {
            let e = |k: u32| m / 3i32.pow(k) % 3 - 1;
            let f = |p: (i32, i32)| (e(0) * p.0 + e(1) * p.1, e(2) * p.0 + e(3) * p.1);
            if (e(0) * e(3) - e(1) * e(2)).abs() != 1
                || !steps.iter().all(|&s| steps.contains(&f(s)))
            {
                continue;
            }
            let image: Vec<_> = cells.iter().map(|&p| f(p)).collect();
            let low = *image.iter().min().unwrap();
            let perm: Option<Vec<_>> = image
                .iter()
                .map(|p| at((p.0 - low.0 + cells[0].0, p.1 - low.1 + cells[0].1)))
                .collect();
            let Some(perm) = perm else { continue };
            let byte = |k: usize| {
                std::array::from_fn(|v| {
                    (0..8)
                        .filter(|b| v >> b & 1 == 1 && 8 * k + b < perm.len())
                        .map(|b| 1u64 << perm[8 * k + b])
                        .sum()
                })
            };
            maps.push((0..cells.len().div_ceil(8)).map(byte).collect());
        }
        Board {
            holes: cells.len(),
            jumps,
            maps,
        }
    }
    fn image(map: &[[u64; 256]], s: u64) -> u64 {
        map.iter()
            .enumerate()
            .map(|(k, t)| t[(s >> (8 * k)) as u8 as usize])
            .sum()
    }
    fn canon(&self, s: u64) -> u64 {
        self.maps.iter().map(|m| Self::image(m, s)).min().unwrap()
    }
    fn orbit(&self, s: u64) -> usize {
        self.maps.len() / self.maps.iter().filter(|m| Self::image(m, s) == s).count()
    }
    fn mobility(&self, s: u64) -> i32 {
        self.jumps.iter().filter(|j| s & (j.0 | j.1) == j.0).count() as i32
    }
    /// The positions a player picks among: all (sign 0), or those with most (+1) or fewest (-1) replies.
    fn choices(&self, s: u64, sign: i32, out: &mut Vec<u64>) {
        out.clear();
        out.extend(
            self.jumps
                .iter()
                .filter(|j| s & (j.0 | j.1) == j.0)
                .map(|j| s ^ j.0 ^ j.1),
        );
        if sign != 0 {
            let best = out.iter().map(|&q| sign * self.mobility(q)).max();
            out.retain(|&q| Some(sign * self.mobility(q)) == best);
        }
    }
}

/// One move of play: the next level's probabilities, and the probability that ends here.
fn advance(b: &Board, level: &Map<f64>, sign: i32) -> (Map<f64>, f64) {
    let (mut next, mut stuck, mut kids) = (Map::default(), 0.0, vec![]);
    for (&s, &p) in level {
        b.choices(s, sign, &mut kids);
        if kids.is_empty() {
            stuck += p;
        }
        for &q in &kids {
            *next.entry(b.canon(q)).or_default() += p / kids.len() as f64;
        }
    }
    (next, stuck)
}

fn main() {
    let a: Vec<String> = std::env::args().collect();
    let mut b = Board::new(&a[1]);
    let start = (u64::MAX >> (64 - b.holes)) ^ 1 << (a[2].parse::<usize>().unwrap() - 1);
    b.maps.retain(|m| Board::image(m, start) == start);
    let mut kids = vec![];
    match a[3].as_str() {
        "count" => {
            println!("move,pegs,positions,positions_up_to_symmetry,sequences,games_ending");
            let mut level: Map<u128> = Map::from_iter([(start, 1)]);
            for done in 0.. {
                if level.is_empty() {
                    break;
                }
                let (mut next, mut stuck) = (Map::default(), 0u128);
                for (&s, &n) in &level {
                    b.choices(s, 0, &mut kids);
                    if kids.is_empty() {
                        stuck += n;
                    }
                    for &q in &kids {
                        *next.entry(b.canon(q)).or_default() += n;
                    }
                }
                let raw: usize = level.keys().map(|&s| b.orbit(s)).sum();
                println!(
                    "{done},{},{raw},{},{},{stuck}",
                    b.holes - 1 - done,
                    level.len(),
                    level.values().sum::<u128>()
                );
                level = next;
            }
        }
        "odds" => {
            let (name, from) = a[4]
                .split_once('@')
                .map_or((&a[4][..], 1), |(n, m)| (n, m.parse().unwrap()));
            let sign = match name {
                "max" => 1,
                "min" => -1,
                _ => 0,
            };
            println!("pegs_left,probability");
            let mut level: Map<f64> = Map::from_iter([(start, 1.0)]);
            for mv in 1.. {
                if level.is_empty() {
                    break;
                }
                let (next, stuck) = advance(&b, &level, if mv >= from { sign } else { 0 });
                if stuck > 0.0 {
                    println!("{},{stuck:.12e}", b.holes - mv);
                }
                level = next;
            }
        }
        _ => {
            let mut levels: Vec<Map<f64>> = vec![Map::from_iter([(start, 1.0)])];
            while !levels.last().unwrap().is_empty() {
                levels.push(advance(&b, levels.last().unwrap(), 0).0);
            }
            let (mut value, mut rows) = (Map::<f64>::default(), vec![]);
            while let Some(mut level) = levels.pop() {
                let mut win = 0.0;
                for (&s, p) in level.iter_mut() {
                    let optimal = a.len() > 4;
                    b.choices(s, if optimal { 0 } else { 1 }, &mut kids);
                    let values = kids.iter().map(|&q| value[&b.canon(q)]);
                    let v = match s.count_ones() {
                        1 => 1.0,
                        _ if optimal => values.fold(0.0, f64::max),
                        _ => values.map(|v| v / kids.len() as f64).sum(),
                    };
                    win += *p * v;
                    *p = v;
                }
                if levels.len() + 2 < b.holes {
                    rows.push(format!("{},{:.12e}", levels.len() + 1, win.abs()));
                }
                value = level;
            }
            println!("switch_at,p_win");
            rows.iter().rev().for_each(|r| println!("{r}"));
        }
    }
}
