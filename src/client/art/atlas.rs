//! Every SVG file, and every pose of every soldier, rasterised into one square of pictures.

use super::poses::{Pose, ROLES, role_name};
use crate::rules::{Design, HullType, Purpose, Role};
use egui::{Rect, Vec2, pos2};
use include_dir::{Dir, File, include_dir};
use rayon::prelude::*;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Tree};
use std::collections::HashMap;
use std::sync::LazyLock;

static SPRITES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/sprites");

/// The files that have one picture each, by name, with their places. They follow the soldiers.
static STILLS: LazyLock<HashMap<&str, (Picture, &File)>> = LazyLock::new(|| {
    let shelf = |first: usize, folders: &'static [&str]| {
        let span = Picture(first as u16).span();
        let rows = (first - first % ACROSS..).step_by(span * ACROSS);
        let places = rows.flat_map(move |row| (row..=row + ACROSS - span).step_by(span));
        let files = folders.iter().filter_map(|name| SPRITES.get_dir(name)).flat_map(Dir::files);
        places.skip(first % ACROSS).zip(files)
    };
    let entry = |(place, file): (usize, &'static File)| {
        Some((file.path().file_stem()?.to_str()?, (Picture(place as u16), file)))
    };
    shelf(POSED, &["effects", "emblems", "icons", "parts", "scenery"])
        .chain(shelf(LARGE, &["fittings", "hulls"]))
        .chain(shelf(HUGE, &["buildings"]))
        .filter_map(entry)
        .collect()
});

/// Places along a side of the atlas; sprite.vert has this number and the next two.
const ACROSS: usize = 25;
/// From these places on a picture takes two places each way, and then four.
const LARGE: usize = 13 * ACROSS;
const HUGE: usize = 17 * ACROSS;
/// Pixels along a side of a place.
const SIDE: usize = 160;
/// Pixels along a side of the atlas.
pub const ATLAS_SIDE: usize = ACROSS * SIDE;

const POSED: usize = ROLES.len() * Pose::COUNT;

/// A place in the atlas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Picture(pub u16);

impl Picture {
    /// The picture from the file with this name, in any folder but `soldiers`.
    pub fn named(name: &str) -> Self {
        STILLS.get(name).unwrap_or_else(|| panic!("no sprite is named {name}")).0
    }

    /// The emblem of a role.
    pub fn emblem(role: Role) -> Self {
        if role == Role::Robot {
            Self::hull_emblem(HullType::Tracked)
        } else {
            Self::named(role_name(role))
        }
    }

    /// The emblem of a hull type.
    pub fn hull_emblem(hull: HullType) -> Self {
        Self::named(&format!("{}-robot", hull.name()))
    }

    /// The emblem of a design: that of its hull, unless a part says more about it.
    pub fn design_emblem(design: &Design) -> Self {
        match design {
            _ if design.hull.kind.flies() || design.cannon.is_some() => {
                Self::hull_emblem(design.hull.kind)
            }
            Design { missiles: Some(_), .. } => Self::named("missile-robot"),
            Design { discharger: Some(_), .. } => Self::named("dock"),
            Design { drill: Some(_), .. } => Self::named("mine"),
            Design { hold: Some(_), .. } => Self::named("lift"),
            _ => Self::hull_emblem(design.hull.kind),
        }
    }

    /// The roofs of a building, without its foundation or its moving parts.
    pub fn building(purpose: Purpose) -> Self {
        Self::named(building_names(purpose)[0])
    }

    /// The emblem of a building.
    pub fn building_emblem(purpose: Purpose) -> Self {
        Self::named(building_names(purpose)[1])
    }

    /// A soldier in a pose.
    pub fn soldier(role: Role, pose: Pose) -> Self {
        Self((role as usize * Pose::COUNT + pose.frame()) as u16)
    }

    /// The places that it takes each way.
    fn span(self) -> usize {
        match usize::from(self.0) {
            ..LARGE => 1,
            LARGE..HUGE => 2,
            _ => 4,
        }
    }

    /// Its part of the atlas, from 0 to 1.
    pub fn uv(self) -> Rect {
        let place = usize::from(self.0);
        let corner = pos2((place % ACROSS) as f32, (place / ACROSS) as f32);
        Rect::from_min_size(corner, Vec2::splat(self.span() as f32)) / ACROSS as f32
    }

    fn drawing(self) -> Tree {
        let place = usize::from(self.0);
        match STILLS.values().find(|still| still.0 == self) {
            Some((_, file)) => parse(file, None),
            None => {
                let role = ROLES[place / Pose::COUNT];
                let pose = Pose::all().nth(place % Pose::COUNT).expect("a frame of the sheet");
                let file = SPRITES.get_file(format!("soldiers/{}.svg", role_name(role)));
                parse(file.expect("each role has a file"), Some(pose.style(role)))
            }
        }
    }

    /// The side of the square that it was drawn on, in metres; the art is in centimetres.
    pub(super) fn metres(self) -> f32 {
        self.drawing().size().width() / 100.0
    }

    fn rasterise(self, side: usize) -> Pixmap {
        let drawing = self.drawing();
        let mut pixels = Pixmap::new(side as u32, side as u32).expect("the side is not zero");
        let scale = side as f32 / drawing.size().width();
        resvg::render(&drawing, Transform::from_scale(scale, scale), &mut pixels.as_mut());
        pixels
    }
}

/// The names of a building's picture and of its emblem.
fn building_names(purpose: Purpose) -> [&'static str; 2] {
    match purpose {
        Purpose::Command => ["command", "command-emblem"],
        Purpose::Factory => ["factory", "factory-emblem"],
        Purpose::Power => ["power", "power-emblem"],
        Purpose::Refinery => ["refinery", "refinery-emblem"],
        Purpose::Research => ["research", "research-emblem"],
        Purpose::Muster => ["muster", "muster-emblem"],
        Purpose::Tower => ["tower", "tower-emblem"],
    }
}

fn parse(file: &File, style_sheet: Option<String>) -> Tree {
    let options = Options { style_sheet, ..Options::default() };
    Tree::from_data(file.contents(), &options, &Default::default())
        .expect("a test rasterises every sprite")
}

/// They are drawn a batch at a time, so that all are never in memory at once.
fn pictures() -> impl Iterator<Item = (Picture, Pixmap)> {
    let mut all = (0..POSED as u16).map(Picture).chain(STILLS.values().map(|still| still.0));
    let drawn = |picture: Picture| (picture, picture.rasterise(SIDE * picture.span()));
    let batches = std::iter::repeat_with(move || all.by_ref().take(16).collect::<Vec<_>>());
    let batches = batches.take_while(|batch| !batch.is_empty());
    batches.flat_map(move |batch| batch.into_par_iter().map(drawn).collect::<Vec<_>>())
}

/// The atlas, as premultiplied RGBA.
pub fn atlas() -> Vec<u8> {
    let mut atlas = vec![0; ATLAS_SIDE * ATLAS_SIDE * 4];
    for (Picture(place), pixels) in pictures() {
        let place = usize::from(place);
        for (y, row) in pixels.data().chunks(pixels.width() as usize * 4).enumerate() {
            let start = ((place / ACROSS * SIDE + y) * ATLAS_SIDE + place % ACROSS * SIDE) * 4;
            atlas[start..start + row.len()].copy_from_slice(row);
        }
    }
    atlas
}

/// The red lamp, as a square of RGBA that fills `BYTES`.
pub fn window_icon<const BYTES: usize>() -> [u8; BYTES] {
    let pixels = Picture::named("lamp").rasterise((BYTES / 4).isqrt());
    pixels.take_demultiplied().try_into().expect("the bytes make a square")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sprite_rasterises_inside_its_square_and_the_atlas_has_room() {
        let pictures: Vec<_> = pictures().collect();
        let files = SPRITES.dirs().flat_map(Dir::files).count();
        assert_eq!(STILLS.len() + ROLES.len(), files, "two files share a name, or one is left out");
        let mut cut_off = Vec::new();
        for &(place, ref picture) in &pictures {
            let beside = |other: &Picture| other.uv().shrink(0.001).intersects(place.uv());
            assert_eq!(pictures.iter().filter(|(other, _)| beside(other)).count(), 1);
            assert!(place.uv().max.to_vec2().max_elem() <= 1.0);
            let inked = picture.pixels().iter().filter(|pixel| pixel.alpha() > 0).count();
            assert!(inked > 500, "{place:?} is empty");
            let last = picture.width() - 1;
            let mut rim = (0..=last).flat_map(|n| [(n, 0), (0, n), (n, last), (last, n)]);
            cut_off.extend(
                rim.any(|(x, y)| picture.pixel(x, y).unwrap().alpha() > 0).then_some(place),
            );
        }
        let named = STILLS.iter().filter(|(_, still)| cut_off.contains(&still.0));
        assert!(cut_off.is_empty(), "{cut_off:?} {:?}", Vec::from_iter(named.map(|still| still.0)));
    }

    #[test]
    fn each_role_has_its_own_silhouette_and_each_deed_its_own_picture() {
        let outline = |role, pose| -> Vec<bool> {
            let pixels = Picture::soldier(role, pose).rasterise(64);
            pixels.pixels().iter().map(|pixel| pixel.alpha() > 127).collect()
        };
        for (place, &role) in ROLES.iter().enumerate() {
            let standing = outline(role, Pose::Stand);
            assert!(ROLES[..place].iter().all(|&other| outline(other, Pose::Stand) != standing));
            for pose in [Pose::walk(0.25), Pose::swing(0.6), Pose::Block, Pose::Fallen] {
                assert!(outline(role, pose) != standing, "{role:?} {pose:?}");
            }
            assert_ne!(Picture::emblem(role), Picture::soldier(role, Pose::Stand));
        }
        assert!(outline(Role::Catapult, Pose::shoot(0.9)) != outline(Role::Catapult, Pose::Stand));
    }
}
