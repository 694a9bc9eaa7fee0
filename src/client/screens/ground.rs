//! The choice of a match's sector.

use super::{capitalised, fresh_seed};
use crate::client::chart::{Chart, whole};
use crate::codec::Shared;
use crate::codec::text::FileError;
use crate::map::{
    RING_LIMIT, Region, SIDE_LIMIT, SMALLEST_SECTOR, Sector, usual_siege_size, usual_size,
};
use crate::rules::Rulebook;
use egui::{ComboBox, Context, DragValue, TextEdit, Ui};

/// The side of the map's picture, in points.
pub const PREVIEW: f32 = 330.0;

/// Where the map comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Shipped(&'static str),
    Generated,
    File,
}

/// All that decides which sector is fought on.
#[derive(Clone, PartialEq)]
pub struct Ground {
    pub source: Source,
    pub number: u32,
    /// The size and the region follow the seats and the number, until they are chosen.
    pub size: Option<u16>,
    pub region: Option<Region>,
    pub file: String,
    /// A shipped rulebook's name, or a file's.
    pub rules: String,
    pub seats: u8,
    /// Whether a generated sector has a castle, and its rings, unless they follow the number.
    pub castle: bool,
    pub rings: Option<u8>,
}

/// A sector with its rulebook and its picture, or why there is none.
pub type Loaded = Result<(Sector, Shared<Rulebook>, Chart), FileError>;

impl Source {
    fn title(self) -> String {
        match self {
            Self::Shipped(name) => capitalised(&name.replace('_', " ")),
            Self::Generated => "A generated sector".into(),
            Self::File => "A map file".into(),
        }
    }
}

impl Ground {
    fn size(&self) -> u16 {
        self.size.unwrap_or(if self.castle { usual_siege_size } else { usual_size }(self.seats))
    }
    /// Reads or makes the sector.
    pub fn load(&self, ctx: &Context) -> Loaded {
        let name = self.rules.trim();
        if name.is_empty() || (self.source == Source::File && self.file.trim().is_empty()) {
            return Err(FileError::new("No file yet", "type its path"));
        }
        let rules = Rulebook::open(name)?;
        let sector = match self.source {
            Source::Shipped(name) => Sector::open(name, None, self.seats, &rules),
            Source::Generated if self.castle => Sector::generate_castle(
                self.number.into(),
                self.region,
                self.rings,
                self.size(),
                self.seats,
                &rules,
            ),
            Source::Generated => Sector::generate_in(
                self.number.into(),
                self.region,
                self.size(),
                self.seats,
                &rules,
            ),
            Source::File => Sector::open(self.file.trim(), None, self.seats, &rules),
        }?;
        let chart = Chart::new(ctx, &sector.map, sector.region, whole(&sector.map), 384.0);
        Ok((sector, rules, chart))
    }

    /// Shows the choices.
    pub fn edit(&mut self, ui: &mut Ui) {
        ComboBox::from_id_salt("map").width(PREVIEW).selected_text(self.source.title()).show_ui(
            ui,
            |ui| {
                let shipped = Sector::shipped_names().into_iter().map(Source::Shipped);
                for source in shipped.chain([Source::Generated, Source::File]) {
                    ui.selectable_value(&mut self.source, source, source.title());
                }
            },
        );
        ui.horizontal(|ui| match self.source {
            Source::Shipped(_) => {}
            Source::Generated => {
                ui.add(DragValue::new(&mut self.number).prefix("Number "));
                let mut size = self.size();
                let side = DragValue::new(&mut size).range(SMALLEST_SECTOR..=SIDE_LIMIT);
                if ui.add(side.speed(8).suffix(" m wide")).changed() {
                    self.size = Some(size);
                }
                if ui.button("Another").clicked() {
                    self.number = (fresh_seed() % 100_000) as u32;
                }
            }
            Source::File => {
                _ = ui.add(
                    TextEdit::singleline(&mut self.file)
                        .hint_text("Path")
                        .desired_width(PREVIEW - 8.0),
                )
            }
        });
        if self.source == Source::Generated {
            ui.horizontal(|ui| {
                ui.selectable_value(&mut self.region, None, "Any");
                for (name, region) in Region::ALL {
                    ui.selectable_value(&mut self.region, Some(region), capitalised(name));
                }
            });
        }
        if self.source == Source::Generated && self.castle {
            ui.horizontal(|ui| {
                ui.label("Rings of wall");
                ui.selectable_value(&mut self.rings, None, "By number");
                for rings in 1..=RING_LIMIT {
                    ui.selectable_value(&mut self.rings, Some(rings), rings.to_string());
                }
            });
        }
    }
}
