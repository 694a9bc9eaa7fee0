//! What each level knows of siegecraft. All of them go by the values of the zones.

use crate::ai::Level;

/// The arts of siege that a level has.
#[derive(Clone, Copy)]
pub struct Craft {
    /// The width of the breach that it makes before it goes in, in metres.
    pub breach: u8,
    /// Attacking, it keeps out of bowshot, sends in no more than a breach has room for, shields
    /// first and under covering fire, and breaks off an assault that is lost.
    pub wary: bool,
    /// Defending, it keeps reserves in the inner zones, bars breaches, and keeps its archers from
    /// ramparts that are being stoned.
    pub deep: bool,
    /// It brings more catapults, stones the defenders before an assault, and picks its marks.
    pub gunner: bool,
}

impl Craft {
    pub fn of(level: Level) -> Self {
        let sound = matches!(level, Level::Normal | Level::Hard);
        Self {
            breach: if sound { 7 } else { 3 },
            wary: sound,
            deep: sound,
            gunner: level == Level::Hard,
        }
    }
}
