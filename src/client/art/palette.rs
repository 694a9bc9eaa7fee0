//! The colours of the seats, and of the ground in each region.

use super::Picture;
use crate::map::Region;
use crate::rules::{CellKindId, CellKinds};
use crate::sim::Seat;
use egui::Color32;

/// They differ in lightness as well as hue, so that they stay apart for colour-blind players.
const SEATS: [(&str, u32); 8] = [
    ("Blue", 0x2f86ff),
    ("Red", 0xe8401c),
    ("Yellow", 0xffe030),
    ("White", 0xf4f4f4),
    ("Violet", 0x5028b0),
    ("Teal", 0x50dcc4),
    ("Wine", 0x801838),
    ("Rose", 0xc86898),
];

const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

/// The colour that a seat's soldiers wear.
pub fn seat_colour(seat: Seat) -> Color32 {
    rgb(SEATS[usize::from(seat.0) % SEATS.len()].1)
}

/// What a seat is called: the name of its colour.
pub fn seat_name(seat: Seat) -> &'static str {
    SEATS[usize::from(seat.0) % SEATS.len()].0
}

/// The dark and the light tone of a cell kind. A kind with no art of its own is shaded from the
/// colour that its rulebook gives it.
pub fn ground_tones(kinds: &CellKinds, kind: CellKindId, region: Region) -> [Color32; 2] {
    use {CellKindId as Kind, Region::*};
    let tones = match (kind, region) {
        (Kind::GRASS, Temperate) => [0x567e44, 0x8ca75c],
        (Kind::GRASS, Desert) => [0x7c8f45, 0xaab064],
        (Kind::GRASS, Snow) => [0xbccdda, 0xe9eff0],
        (Kind::EARTH, Temperate) => [0x7e7048, 0xa29466],
        (Kind::EARTH, Desert) => [0xb08a5a, 0xc9a672],
        (Kind::EARTH, Snow) => [0x8a8782, 0xb4b4b0],
        (Kind::DESERT, Snow) => [0xa3aeb4, 0xcbd2d2],
        (Kind::DESERT, _) => [0xc9a86c, 0xe4cd94],
        (Kind::ROCK, Temperate) => [0x4c4d52, 0xb3afa2],
        (Kind::ROCK, Desert) => [0x6e4030, 0xd69c68],
        (Kind::ROCK, Snow) => [0x414a5a, 0xd0dae0],
        (Kind::WATER, Temperate) => [0x225478, 0x4fa0a8],
        (Kind::WATER, Desert) => [0x1c6884, 0x54b8b0],
        (Kind::WATER, Snow) => [0x25455f, 0x7fadbf],
        (Kind::SWAMP, Snow) => [0x7d9496, 0xadbfbd],
        (Kind::SWAMP, _) => [0x52683e, 0x7d8a52],
        (Kind::FOREST, Temperate) => [0x355a34, 0x5a7c40],
        (Kind::FOREST, Desert) => [0x5e7438, 0x8c9650],
        (Kind::FOREST, Snow) => [0x7c9aa0, 0xbccdd4],
        (Kind::ROAD, Temperate) => [0x9c8458, 0xcdb888],
        (Kind::ROAD, Desert) => [0x9a7850, 0xbea078],
        (Kind::ROAD, Snow) => [0x8f877e, 0xb7ada0],
        (Kind::STONE_WALL, Temperate) => [0x8f8c86, 0xc2bdb0],
        (Kind::STONE_WALL, Desert) => [0x94826c, 0xd0c2a8],
        (Kind::STONE_WALL, Snow) => [0x6c7280, 0xa4a9b2],
        (Kind::RAMPART | Kind::STAIRS, Temperate) => [0x7c7468, 0xa39986],
        (Kind::RAMPART | Kind::STAIRS, Desert) => [0x7e6650, 0xa68c6c],
        (Kind::RAMPART | Kind::STAIRS, Snow) => [0x8a8c92, 0xb9bcc0],
        (Kind::CHASM, _) => [0x0b0a10, 0x453a38],
        _ => {
            let [red, green, blue] = kinds[kind].colour;
            let colour = Color32::from_rgb(red, green, blue);
            return [Color32::BLACK, Color32::WHITE].map(|end| colour.lerp_to_gamma(end, 0.13));
        }
    };
    tones.map(rgb)
}

/// What grows in a region.
pub struct Foliage {
    /// Its trees.
    pub trees: [Picture; 3],
    /// The range of its leaves' colours.
    pub leaves: [Color32; 2],
    /// What dots its grass.
    pub bloom: Picture,
}

impl Foliage {
    /// The plants of a region.
    pub fn of(region: Region) -> Self {
        let (trees, leaves, bloom) = match region {
            Region::Temperate => (["oak", "beech", "oak"], [0x3c7c44, 0x8cb048], "flowers"),
            Region::Desert => (["palm", "palm", "beech"], [0x4c8c44, 0x9cb04c], "flowers"),
            Region::Snow => (["snowy-fir", "fir", "snowy-fir"], [0x2c5c54, 0x4c8064], "rubble"),
        };
        Self {
            trees: trees.map(Picture::named),
            leaves: leaves.map(rgb),
            bloom: Picture::named(bloom),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Rulebook, SEAT_LIMIT};
    use egui::Rgba;

    #[test]
    fn seat_colours_stay_apart_without_red_or_green_cones() {
        // The share of red in the one hue that is left of red and green, in linear light.
        for red in [0.11, 0.29] {
            let seen = |seat| {
                let colour = Rgba::from(seat_colour(Seat(seat)));
                let yellow = colour.r() * red + colour.g() * (1.0 - red);
                egui::vec2(yellow.powf(0.45), colour.b().powf(0.45))
            };
            for (a, b) in (0..SEAT_LIMIT).flat_map(|a| (0..a).map(move |b| (a, b))) {
                assert!((seen(a) - seen(b)).length() > 0.2, "seats {a} and {b}");
            }
        }
    }

    #[test]
    fn a_modded_kind_is_shaded_from_its_own_colour() {
        let text = "version = 1\n[cells.lava]\nid = 17\nsymbol = 'V'\ncolour = [250, 60, 0]\npassability = 0";
        let rules = Rulebook::parse("lava.toml", text).unwrap();
        let [dark, light] = ground_tones(&rules.cells, CellKindId(17), Region::Snow);
        assert!(dark.r() > 200 && dark.g() < 60 && light.g() > 60 && light.b() < 40);
    }
}
