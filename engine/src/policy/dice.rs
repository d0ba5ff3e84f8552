//! The random stream of one game, and the one way to draw from it.
//!
//! Seeded games depend on every detail here. The vector kernels repeat it for each game.
//!
//! A draw among `count` equal choices is Lemire's method: multiply 16 random bits by `count`, and
//! take the high half of the product. With 3 choices, the 65,536 values of the bits fall 21,846,
//! 21,845 and 21,845 to the draws 0, 1 and 2. To even that out, a product whose low half is below
//! 65,536 mod 3 = 1 is rejected, and made again from fresh bits.

use rand::Rng;
use rand_pcg::Pcg32;

use super::is_uniform;

/// What the generators of all games of one seed are made from.
///
/// Each game has a PCG32 generator. All share a stream, and game k begins from the k-th output of
/// a SplitMix64 generator, which can be computed without those before it.
#[derive(Clone, Copy, Debug)]
pub struct Seed {
    /// Where SplitMix64's counter begins.
    key: u64,
    stream: u64,
}

impl Seed {
    /// What SplitMix64 adds to its counter at each step.
    pub const STRIDE: u64 = 0x9e37_79b9_7f4a_7c15;
    /// The multipliers of its hash.
    const MIXERS: [u64; 2] = [0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb];

    pub fn new(seed: u64) -> Self {
        let key = Self::mix(seed.wrapping_add(Self::STRIDE));
        Self {
            key,
            stream: Self::mix(!key),
        }
    }

    /// SplitMix64's hash, which turns its counter into an output.
    #[inline(always)]
    pub fn mix(mut z: u64) -> u64 {
        z = (z ^ (z >> 30)).wrapping_mul(Self::MIXERS[0]);
        z = (z ^ (z >> 27)).wrapping_mul(Self::MIXERS[1]);
        z ^ (z >> 31)
    }

    /// SplitMix64's counter at the game with this index, from 0.
    #[inline(always)]
    pub fn counter(self, game: u64) -> u64 {
        self.key.wrapping_add(game.wrapping_mul(Self::STRIDE))
    }

    /// The generator of the game with this index, from 0.
    #[inline(always)]
    pub fn generator(self, game: u64) -> Pcg32 {
        Pcg32::new(Self::mix(self.counter(game)), self.stream)
    }

    /// The dice of the game with this index, from 0.
    #[inline]
    pub fn dice(self, game: u64) -> Dice {
        Dice {
            generator: self.generator(game),
            spare_half: None,
        }
    }

    /// Dice that have been in use, from their `state` and `spare_half`.
    #[inline]
    pub fn dice_at(self, state: u64, spare_half: Option<u32>) -> Dice {
        Dice {
            generator: Pcg32::from_state(state, self.stream),
            spare_half,
        }
    }

    /// Lets `draw` use a generator of which only the `state` is kept.
    #[inline(always)]
    pub fn resume<T>(self, state: &mut u64, draw: impl FnOnce(&mut Pcg32) -> T) -> T {
        let mut generator = Pcg32::from_state(*state, self.stream);
        let drawn = draw(&mut generator);
        *state = generator.state();
        drawn
    }

    /// What every generator of this seed adds at each step.
    #[inline(always)]
    pub fn increment(self) -> u64 {
        (self.stream << 1) | 1
    }
}

/// The source of chance in one game. It depends on the seed and the game's number alone.
#[derive(Clone, Debug)]
pub struct Dice {
    generator: Pcg32,
    /// The half of the last output that no draw has used yet.
    spare_half: Option<u32>,
}

impl Dice {
    /// Bits that a draw uses: the low half of an output, and for the next draw the high half.
    pub(crate) const BITS: u32 = 16;
    /// The number of values that those bits can have.
    pub(crate) const RANGE: u32 = 1 << Self::BITS;
    /// What PCG32 multiplies its state by at each step.
    pub(crate) const MULTIPLIER: u64 = 6_364_136_223_846_793_005;

    /// The dice of the game with this index, from 0, as [`play`](crate::play) makes them.
    ///
    /// ```
    /// # use peglab_engine::Dice;
    /// assert_eq!(Dice::new(7, 0).fraction(), Dice::new(7, 0).fraction());
    /// assert_ne!(Dice::new(7, 0).fraction(), Dice::new(7, 1).fraction());
    /// ```
    pub fn new(seed: u64, game: u64) -> Self {
        Seed::new(seed).dice(game)
    }

    /// One of `0..count`, all equally likely; 0 if `count` is 0.
    ///
    /// ```
    /// # use peglab_engine::Dice;
    /// let mut dice = Dice::new(7, 0);
    /// assert!(dice.below(6) < 6);
    /// assert_eq!(dice.below(1), 0);
    /// ```
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        if count >= Self::RANGE as usize {
            return self.below_large(count as u64) as usize;
        }
        let count = count as u32;
        let product = self.next_half() * count;
        let unbiased = reject_biased(&mut self.generator, product, count);
        (unbiased >> Self::BITS) as usize
    }

    #[inline]
    fn next_half(&mut self) -> u32 {
        if let Some(half) = self.spare_half.take() {
            return half;
        }
        let output = self.generator.next_u32();
        self.spare_half = Some(output >> Self::BITS);
        output % Self::RANGE
    }

    /// Draws as many bits as `count` has, until they make a number below it.
    #[inline]
    fn below_large(&mut self, count: u64) -> u64 {
        let mask = u64::MAX >> count.leading_zeros();
        loop {
            let draw = self.bits() & mask;
            if draw < count {
                return draw;
            }
        }
    }

    /// A number from 0 up to, but not including, 1.
    ///
    /// ```
    /// # use peglab_engine::Dice;
    /// let mut dice = Dice::new(7, 0);
    /// assert!((0.0..1.0).contains(&dice.fraction()));
    /// ```
    pub fn fraction(&mut self) -> f64 {
        let numerator = self.bits() >> (u64::BITS - f64::MANTISSA_DIGITS);
        numerator as f64 / (1u64 << f64::MANTISSA_DIGITS) as f64
    }

    #[doc(hidden)]
    #[inline]
    pub fn state(&self) -> u64 {
        self.generator.state()
    }

    #[inline]
    pub(crate) fn spare_half(&self) -> Option<u32> {
        self.spare_half
    }

    /// 64 random bits.
    pub(crate) fn bits(&mut self) -> u64 {
        self.generator.next_u64()
    }

    /// The index of a weight, drawn in proportion. Equal weights draw just as the kernels do.
    #[doc(hidden)]
    pub fn pick(&mut self, weights: &[f64]) -> usize {
        if is_uniform(weights) {
            let draw = self.below(positive(weights).count());
            return positive(weights).nth(draw).map_or(0, |(index, _)| index);
        }
        // The last move whose predecessors weigh no more than the target.
        let target = self.fraction() * weights.iter().sum::<f64>();
        let mut weight_before = 0.0;
        let mut chosen = 0;
        for (index, weight) in positive(weights) {
            if weight_before <= target {
                chosen = index;
            }
            weight_before += weight;
        }
        chosen
    }
}

/// The weights above zero, each with its index.
#[inline]
fn positive(weights: &[f64]) -> impl Iterator<Item = (usize, &f64)> {
    weights
        .iter()
        .enumerate()
        .filter(|(_, weight)| **weight > 0.0)
}

/// `product`, which is 16 random bits times `count`, unless it would bias the draw. Then it is made
/// again, each time from an output of its own.
#[inline(always)]
pub(crate) fn reject_biased(generator: &mut Pcg32, mut product: u32, count: u32) -> u32 {
    loop {
        let low_half = product % Dice::RANGE;
        // The first test nearly always decides, and spares a division, which may be by 0.
        if low_half >= count || low_half >= Dice::RANGE % count {
            return product;
        }
        product = (generator.next_u32() % Dice::RANGE) * count;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::fit;

    #[test]
    fn a_draw_rejects_the_outputs_that_would_bias_it() {
        const DRAWS: u64 = 30_000;
        // Without rejection, multiples of 3 would be half of the draws below this.
        let count = Dice::RANGE as usize / 4 * 3;
        let mut dice = Dice::new(0, 0);
        let mut multiples = 0;
        for _ in 0..DRAWS {
            if dice.below(count).is_multiple_of(3) {
                multiples += 1;
            }
        }
        let p_value = fit(&[multiples, DRAWS - multiples], &[1.0 / 3.0, 2.0 / 3.0]);
        assert!(p_value > 0.001);
    }

    #[test]
    fn of_three_choices_only_the_product_zero_is_made_again() {
        let fresh = Seed::new(0).generator(0);
        for random_bits in 0..Dice::RANGE {
            let mut generator = fresh.clone();
            let product = reject_biased(&mut generator, random_bits * 3, 3);
            let is_rejected = generator != fresh;
            assert_eq!(is_rejected, random_bits == 0);
            assert_eq!(is_rejected, product != random_bits * 3);
        }
    }
}
