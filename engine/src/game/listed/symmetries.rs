//! The ways to renumber a board's holes that keep its lines and its neighbours.
//!
//! A star of 40 leaves has 40! of them, so they are never listed. The search finds a few
//! *generators*, whose products are all of them: with the holes in some order, it asks for each
//! hole, last to first, where that can go while all before it stay. On a star of three leaves:
//!
//! ```text
//!   staying   hole   can go to   generator
//!   1 2 3     4      nowhere
//!   1 2       3      4           swap 3 and 4
//!   1         2      3           swap 2 and 3; those two already take it to 4
//!             1      nowhere
//! ```
//!
//! The board's group is then made of as many generators as keep it small. Any group of true
//! symmetries gives right answers, so a search that runs out of patience costs only speed.

use std::collections::BTreeSet;

use crate::bounds;
use crate::game::steps::Steps;
use crate::game::{Hole, Jump, Position};

/// The images of single holes that the search may try in all.
const PATIENCE: usize = 2_000_000;
/// The work of a least image grows with holes times symmetries, which is kept within this.
const MOST_IMAGES_OF_HOLES: usize = 4096;

/// The image of each hole.
type Permutation = Vec<Hole>;

pub struct Symmetries {
    /// A group, the identity first.
    pub group: Vec<Permutation>,
    /// By hole, its images under all that were found.
    pub orbits: Vec<Position>,
}

impl Symmetries {
    pub fn find(lines: &[Jump], steps: &Steps) -> Self {
        let size = steps.size();
        let mut search = Search::new(lines, steps);
        let mut orbits: Vec<Position> = (0..size).map(Hole::at).map(Position::only).collect();
        let mut generators = Vec::new();
        for staying in (0..size).rev() {
            let hole = search.order[staying];
            for place in staying + 1..size {
                let image = search.order[place];
                if !orbits[hole.index()].has_peg(image)
                    && let Some(generator) = search.moving(staying, image)
                {
                    join_orbits(&mut orbits, &generator);
                    generators.push(generator);
                }
            }
        }
        let most = bounds::SYMMETRIES.min(MOST_IMAGES_OF_HOLES / size);
        Self {
            group: group_within(most, size, &generators),
            orbits,
        }
    }
}

fn join_orbits(orbits: &mut [Position], generator: &Permutation) {
    for (index, image) in generator.iter().enumerate() {
        let joined = orbits[index].union(orbits[image.index()]);
        for hole in joined.holes() {
            orbits[hole.index()] = joined;
        }
    }
}

/// The group of each generator in turn that leaves it with at `most` so many members.
fn group_within(most: usize, size: usize, generators: &[Permutation]) -> Vec<Permutation> {
    let identity: Permutation = (0..size).map(Hole::at).collect();
    let mut group = vec![identity.clone()];
    let mut chosen = Vec::new();
    for generator in generators.iter().rev() {
        chosen.push(generator);
        match products(&identity, &chosen, most) {
            Some(larger) => group = larger,
            None => drop(chosen.pop()),
        }
    }
    group
}

/// All products of `generators` in ascending order, unless there are more than `most`.
fn products(
    identity: &Permutation,
    generators: &[&Permutation],
    most: usize,
) -> Option<Vec<Permutation>> {
    let mut found = BTreeSet::from([identity.clone()]);
    let mut open = vec![identity.clone()];
    while let Some(member) = open.pop() {
        for generator in generators {
            let product: Permutation = member.iter().map(|hole| generator[hole.index()]).collect();
            if found.insert(product.clone()) {
                open.push(product);
            }
        }
        if found.len() > most {
            return None;
        }
    }
    Some(found.into_iter().collect())
}

/// Gives holes their images one by one, and goes back when none fits.
struct Search<'a> {
    steps: &'a Steps,
    /// Each hole has as many neighbours before it as can be, so that few images fit it.
    order: Vec<Hole>,
    /// By hole, a number that it shares with all its images.
    kinds: Vec<usize>,
    /// By place in the order, the lines whose last hole that is.
    completed: Vec<Vec<Jump>>,
    /// By the first two holes of a jump, where it can land.
    landings: Vec<Vec<Position>>,
    images: Permutation,
    patience: usize,
}

impl<'a> Search<'a> {
    fn new(lines: &[Jump], steps: &'a Steps) -> Self {
        let size = steps.size();
        let order = tight_order(steps);
        let mut completed = vec![Vec::new(); size];
        let mut landings = vec![vec![Position::EMPTY; size]; size];
        for &line in lines {
            let is_on_line = |hole: &Hole| [line.from, line.over, line.to].contains(hole);
            let last = order.iter().rposition(is_on_line).unwrap_or(0);
            completed[last].push(line);
            for jump in [line, line.reversed()] {
                let known = &mut landings[jump.from.index()][jump.over.index()];
                *known = known.union(Position::only(jump.to));
            }
        }
        Self {
            steps,
            kinds: kinds(lines, steps),
            images: order.clone(),
            order,
            completed,
            landings,
            patience: PATIENCE,
        }
    }

    /// A symmetry under which so many holes are `staying`, and the next goes to `image`.
    fn moving(&mut self, staying: usize, image: Hole) -> Option<Permutation> {
        for &hole in &self.order[..staying] {
            self.images[hole.index()] = hole;
        }
        let free = self.order[staying..].iter().copied().collect();
        self.completes(staying, image, free)
            .then(|| self.images.clone())
    }

    /// Whether the hole at `place` can go to `image`, and those after it to the other `free` holes.
    fn completes(&mut self, place: usize, image: Hole, free: Position) -> bool {
        let hole = self.order[place];
        if self.kinds[hole.index()] != self.kinds[image.index()] || self.patience == 0 {
            return false;
        }
        self.patience -= 1;
        self.images[hole.index()] = image;
        if !self.fits(place) {
            return false;
        }
        let free = free.without(Position::only(image));
        let mut choices = free.holes();
        free.is_empty() || choices.any(|next| self.completes(place + 1, next, free))
    }

    /// Whether the image of the hole at `place` agrees with those before it.
    fn fits(&self, place: usize) -> bool {
        let hole = self.order[place];
        let image = |hole: Hole| self.images[hole.index()];
        let is_as_far = |&other: &Hole| {
            self.steps.between(hole, other) == self.steps.between(image(hole), image(other))
        };
        let is_kept = |line: &Jump| {
            self.landings[image(line.from).index()][image(line.over).index()]
                .has_peg(image(line.to))
        };
        self.order[..place].iter().rev().all(is_as_far) && self.completed[place].iter().all(is_kept)
    }
}

fn tight_order(steps: &Steps) -> Vec<Hole> {
    let mut left: Vec<Hole> = (0..steps.size()).rev().map(Hole::at).collect();
    let mut neighbours_before = vec![0; steps.size()];
    let mut order = Vec::new();
    while let Some(&next) = left
        .iter()
        .max_by_key(|hole| neighbours_before[hole.index()])
    {
        order.push(next);
        left.retain(|&hole| hole != next);
        for &hole in left.iter().filter(|&&hole| steps.between(hole, next) == 1) {
            neighbours_before[hole.index()] += 1;
        }
    }
    order
}

/// Tells holes apart by the lines that they are in, and by how far they are from holes of each kind.
fn kinds(lines: &[Jump], steps: &Steps) -> Vec<usize> {
    let holes = || (0..steps.size()).map(Hole::at);
    let mut roles = vec![(0, 0); steps.size()];
    for line in lines {
        roles[line.over.index()].0 += 1;
        roles[line.from.index()].1 += 1;
        roles[line.to.index()].1 += 1;
    }
    let surroundings = |hole: Hole| {
        let seen = |other: Hole| (steps.between(hole, other), roles[other.index()]);
        let mut all: Vec<_> = holes().map(seen).collect();
        all.sort_unstable();
        all
    };
    let all: Vec<_> = holes().map(surroundings).collect();
    let first_alike = |own| all.iter().position(|other| other == own).unwrap_or(0);
    all.iter().map(first_alike).collect()
}
