//! The random stream of one game, and the one way to draw from it.
//!
//! Seeded games depend on every detail here. The vector kernels repeat it lane by lane.

use rand::Rng;
use rand_pcg::Pcg32;

/// What the generators of all games of one seed are made from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seed {
    pub key: u64,
    pub stream: u64,
}

impl Seed {
    /// SplitMix64: game k's state is the k-th output of that generator, begun at `key`.
    pub const STRIDE: u64 = 0x9e37_79b9_7f4a_7c15;
    pub const MIXERS: [u64; 2] = [0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb];

    pub fn new(seed: u64) -> Self {
        let key = Self::mix(seed.wrapping_add(Self::STRIDE));
        Self {
            key,
            stream: Self::mix(!key),
        }
    }

    #[inline(always)]
    pub fn mix(mut z: u64) -> u64 {
        z = (z ^ z >> 30).wrapping_mul(Self::MIXERS[0]);
        z = (z ^ z >> 27).wrapping_mul(Self::MIXERS[1]);
        z ^ z >> 31
    }

    /// The generator of the game with this index, from 0.
    #[inline(always)]
    pub fn generator(self, game: u64) -> Pcg32 {
        Pcg32::new(
            Self::mix(self.key.wrapping_add(game.wrapping_mul(Self::STRIDE))),
            self.stream,
        )
    }

    pub fn dice(self, game: u64) -> Dice {
        Dice {
            generator: self.generator(game),
            spare: None,
        }
    }

    /// Uses a generator of which only the state is kept.
    #[inline(always)]
    pub fn resume<T>(self, state: &mut u64, draw: impl FnOnce(&mut Pcg32) -> T) -> T {
        let mut generator = Pcg32::from_state(*state, self.stream);
        let drawn = draw(&mut generator);
        *state = generator.state();
        drawn
    }

    /// What every generator of this seed adds at each step.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn increment(self) -> u64 {
        self.stream << 1 | 1
    }
}

/// The source of chance in one game. It depends on the seed and the game's number alone.
#[derive(Clone, Debug)]
pub struct Dice {
    generator: Pcg32,
    /// The half of the last output that no draw has used yet.
    spare: Option<u32>,
}

impl Dice {
    /// Bits that a draw uses: the low half of an output, and for the next draw the high half.
    pub(crate) const BITS: u32 = 16;
    /// That of the PCG32 generator.
    #[cfg(target_arch = "x86_64")]
    pub(crate) const MULTIPLIER: u64 = 6_364_136_223_846_793_005;

    /// The dice of the game with this index, from 0, as [`play`](crate::play) makes them.
    pub fn new(seed: u64, game: u64) -> Self {
        Seed::new(seed).dice(game)
    }

    /// One of `0..count`, all equally likely; 0 if `count` is 0.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        if count < 1 << Self::BITS {
            let half = self.spare.take().unwrap_or_else(|| {
                let output = self.generator.next_u32();
                self.spare = Some(output >> Self::BITS);
                output % (1 << Self::BITS)
            });
            return (settle(&mut self.generator, half * count as u32, count as u32) >> Self::BITS)
                as usize;
        }
        let mask = u64::MAX >> (count as u64).leading_zeros();
        loop {
            let draw = self.generator.next_u64() & mask;
            if draw < count as u64 {
                return draw as usize;
            }
        }
    }

    /// A number from 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub(crate) fn bits(&mut self) -> u64 {
        self.generator.next_u64()
    }

    /// The index of a weight, drawn in proportion. Equal weights draw just as the kernels do.
    pub(crate) fn pick(&mut self, weights: &[f64]) -> usize {
        let positive = || {
            weights
                .iter()
                .enumerate()
                .filter(|(_, weight)| **weight > 0.0)
        };
        if is_even(weights) {
            return positive()
                .nth(self.below(positive().count()))
                .map_or(0, |(index, _)| index);
        }
        let target = self.fraction() * weights.iter().sum::<f64>();
        let (mut sum, mut chosen) = (0.0, 0);
        for (index, weight) in positive() {
            if sum <= target {
                chosen = index;
            }
            sum += weight;
        }
        chosen
    }
}

/// Lemire's method: the high half of `product`, which is half an output times `count`, is the
/// draw. The few products that would bias it are replaced, each from an output of its own.
#[inline(always)]
pub(crate) fn settle(generator: &mut Pcg32, mut product: u32, count: u32) -> u32 {
    const RANGE: u32 = 1 << Dice::BITS;
    while product % RANGE < count && product % RANGE < RANGE % count {
        product = generator.next_u32() % RANGE * count;
    }
    product
}

/// Whether all the weights that are not zero are the same.
pub(crate) fn is_even(weights: &[f64]) -> bool {
    let highest = weights.iter().copied().fold(0.0, f64::max);
    weights
        .iter()
        .all(|&weight| weight == 0.0 || weight == highest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draw_rejects_the_outputs_that_would_bias_it() {
        // Without rejection, multiples of 3 would be half of these draws.
        let mut dice = Seed::new(0).dice(0);
        let multiples = (0..30_000)
            .filter(|_| dice.below(3 << 14).is_multiple_of(3))
            .count() as u64;
        assert!(
            crate::stats::fit(&[multiples, 30_000 - multiples], &[1.0 / 3.0, 2.0 / 3.0]) > 0.001
        );
    }
}
