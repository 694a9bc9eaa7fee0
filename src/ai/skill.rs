//! What each level knows of fighting. Levels differ in this, in reaction and in a conquest's policy.

use super::Level;

/// The arts of war that a level has.
#[derive(Clone, Copy, Debug)]
pub struct Skill {
    /// It waits for its engines, and stands outside the enemy's range until it has gathered.
    pub gathers: bool,
    /// It sends squads against what they counter, and not against whatever is nearest.
    pub matches: bool,
    /// It falls back from a fight that it is losing.
    pub retreats: bool,
    /// It gives its robots stock programs.
    pub programs: bool,
    /// It stays at a distance for as long as its longest guns have the better of it.
    pub bombards: bool,
    /// Its shooters finish one enemy before they begin on the next.
    pub focuses: bool,
    /// It pulls threatened shooters and drained robots back.
    pub preserves: bool,
    /// Its riders go round the enemy's line.
    pub flanks: bool,
    /// It keeps its robots behind its foot, who are cheaper to lose.
    pub screens: bool,
    /// It puts its archers in loose order under fire.
    pub spreads: bool,
    /// It trades part of the army that it is dealt for what would do better.
    pub musters: bool,
    /// The width of the breach that it makes before it goes in, in metres.
    pub breach: u8,
    /// Besieging, it keeps out of bowshot, sends in no more than a breach has room for, shields
    /// first and under covering fire, and breaks off an assault that is lost.
    pub wary: bool,
    /// Besieged, it keeps reserves in the inner zones, bars breaches, and keeps its archers from
    /// ramparts that are being stoned.
    pub deep: bool,
    /// In a siege it brings more catapults, stones defenders before an assault, and picks its marks.
    pub gunner: bool,
}

impl Skill {
    pub fn of(level: Level) -> Self {
        let (sound, expert) = (matches!(level, Level::Normal | Level::Hard), level == Level::Hard);
        Self {
            gathers: sound,
            matches: sound,
            retreats: sound,
            programs: sound,
            bombards: expert,
            focuses: expert,
            preserves: expert,
            flanks: expert,
            screens: expert,
            spreads: expert,
            musters: expert,
            breach: if sound { 7 } else { 3 },
            wary: sound,
            deep: sound,
            gunner: expert,
        }
    }
}
