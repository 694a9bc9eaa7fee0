//! The number for amounts that are added to in small steps for a long time: energy and mass.

/// Steps of 1/4,294,967,296, up to 2,147,483,647 either way.
pub type Fine = fixed::types::I32F32;

/// A difference this small is the rounding of decimal figures, and counts as none.
pub const SLIVER: Fine = Fine::lit("0.00002");

/// The cube root, rounded down to 1/1,024; 0 for a negative number.
pub fn cube_root(value: Fine) -> Fine {
    let cube = i128::from(value.to_bits() >> 2);
    let root = (0..21).rev().fold(0i128, |root, bit| {
        let more = root | 1 << bit;
        if more.pow(3) <= cube { more } else { root }
    });
    Fine::from_bits((root << 22) as i64)
}

/// As a person would write it, to six places at most.
pub fn decimal(value: Fine) -> String {
    format!("{value:.6}").trim_end_matches('0').trim_end_matches('.').into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cubes_have_their_roots_and_decimals_their_digits() {
        assert_eq!([0, 27, 1_000_000].map(|n| cube_root(n.into())), [0, 3, 100]);
        let written = ["0.1", "100", "0", "-8.5"];
        assert_eq!(written.map(|text| decimal(text.parse().unwrap())), written);
    }
}
