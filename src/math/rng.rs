//! Seeded random numbers (the SplitMix64 sequence).

use super::{Fx, UNIT};
use serde::{Deserialize, Serialize};

/// A stream of random numbers that is the same on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rng(u64);

impl Rng {
    /// The stream for a seed.
    pub const fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// An independent stream named by `key`; this one is not advanced. With a stream for each
    /// soldier and tick, luck does not depend on the order in which soldiers are visited.
    #[inline]
    pub fn fork(self, key: u64) -> Self {
        Self(Self(self.0 ^ key.wrapping_mul(0xd6e8_feb8_6659_fd93)).bits())
    }

    /// The next 64 bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A number from 0 to just under `bound`, or 0 if that is 0.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        (((self.bits() >> 32) * u64::from(bound)) >> 32) as u32
    }

    /// A number from `-reach` to `reach`.
    #[inline]
    pub fn spread(&mut self, reach: Fx) -> Fx {
        let reach = reach.to_bits().unsigned_abs();
        Fx::from_bits(self.below(2 * reach + 1).wrapping_sub(reach) as i32)
    }

    /// True with the given chance, from 0 to 1.
    #[inline]
    pub fn chance(&mut self, chance: Fx) -> bool {
        (self.below(UNIT as u32) as i32) < chance.to_bits()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stream_is_splitmix64() {
        assert_eq!(Rng::new(0).bits(), 0xe220_a839_7b1d_cdaf);
    }

    #[test]
    fn neighbouring_forks_are_fair_coins() {
        let heads = (0..10_000).filter(|&key| Rng::new(7).fork(key).below(2) == 0).count();
        assert!((4_800..5_200).contains(&heads), "{heads}");
    }
}
