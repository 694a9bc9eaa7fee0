//! How a castle stands, as one side sees it: who is in each zone, and what has become of each wall.

use super::troops::Arm;
use crate::map::{CellPos, ChunkPos, Gap, Ground, Map, Stretch, ZoneId, Zones};
use crate::math::{Fx, Vec2, fx};
use crate::rules::{Gait, Team};
use crate::sim::{SquadView, View};

/// Enemies within so many metres of a stretch are near it, and near its zones.
const NEAR: Fx = fx(45);

/// Defenders take notice of a besieger within so many metres of a wall, more the nearer it is.
const HORIZON: i32 = 120;

/// A gap this many metres wide is a breach, unless an attacker wants a wider.
const BREACH: u8 = 3;

/// How one zone stands. Strengths are in tonnes.
#[derive(Clone, Copy, Debug, Default)]
pub struct ZoneState {
    /// What it is worth to the side: to its infantry, if it attacks.
    pub value: Fx,
    /// The side's own strength in it.
    pub friends: u32,
    /// Whether any of that is infantry.
    pub(super) led: bool,
    /// The enemy's strength in it, as far as that is seen.
    pub enemies: u32,
    /// The enemy's strength in it and before its walls, less for being far off.
    pub threat: u32,
    /// Whether a wall of it has been harmed or scaled.
    pub besieged: bool,
    /// Whether attackers have a way in through one.
    pub breached: bool,
    /// Whether the defenders have given it up.
    pub lost: bool,
    /// Whether they had, and now mean to have it back.
    pub retaken: bool,
    /// The outermost zone that attackers can walk to from it, on foot and with engines.
    pub(super) joined: [u8; 2],
}

/// How one stretch of wall stands.
#[derive(Clone, Copy, Debug, Default)]
pub struct WallState {
    /// What it is worth to the attackers' engines; 0 if they cannot get at it.
    pub value: Fx,
    /// The attackers' way through it.
    pub gap: Option<Gap>,
    /// Whether that counts as a breach.
    pub breached: bool,
    /// Whether it has been harmed.
    pub battered: bool,
    /// The strength of the enemies near it, in tonnes.
    pub enemies: u32,
}

/// What an attacker asks of a breach.
#[derive(Clone, Copy)]
pub(super) struct Demands<'a> {
    /// In metres.
    pub width: u8,
    /// Places where an assault has failed. A gap there does not count.
    pub shunned: &'a [Vec2],
}

impl Demands<'_> {
    pub fn shuns(&self, at: Vec2) -> bool {
        self.shunned.iter().any(|failed| failed.within(at, fx(14)))
    }
}

/// What every zone and stretch of wall is worth to one side, and why.
#[derive(Clone, Debug, Default)]
pub struct Appraisal {
    /// In the order of [`Zones::iter`].
    pub zones: Vec<ZoneState>,
    /// In the order of [`Zones::stretches`].
    pub walls: Vec<WallState>,
    /// The side's whole strength, in tonnes.
    pub(super) strength: u32,
}

impl Appraisal {
    /// For a `team`, which is either the `attackers` or holds the castle against them. `lost` is
    /// what [`Self::lost`] last gave.
    pub fn of(view: &View, zones: &Zones, team: Team, attackers: Team, lost: &[ZoneId]) -> Self {
        let demands = Demands { width: BREACH, shunned: &[] };
        let mut appraisal = Self::survey(view, zones, team, attackers, demands);
        let weights = &view.rules().siege.values;
        if team == attackers {
            let engines =
                view.squads().filter(|it| it.team() == team && Arm::of(it) == Arm::Engine);
            let park = Vec2::mean(engines.map(|it| it.centre()));
            appraisal.value_for_attack(
                view,
                zones,
                park.unwrap_or(zones[zones.field()].middle),
                demands,
            );
        } else {
            appraisal.value_for_defence(zones, weights, lost);
        }
        appraisal
    }

    /// The zones that the defenders have given up, or have yet to win back.
    pub fn lost(&self) -> Vec<ZoneId> {
        let lost = self.zones.iter().zip((0..).map(ZoneId));
        lost.filter(|(it, _)| it.lost || (it.retaken && it.friends <= it.enemies))
            .map(|it| it.1)
            .collect()
    }

    /// The facts, with no values yet.
    pub(super) fn survey(
        view: &View,
        zones: &Zones,
        team: Team,
        attackers: Team,
        demands: Demands,
    ) -> Self {
        let alone = |(id, _): (ZoneId, _)| ZoneState { joined: [id.0; 2], ..ZoneState::default() };
        let mut this = Self { zones: zones.iter().map(alone).collect(), ..Self::default() };
        let fights = |it: &SquadView| !it.flies() && it.is_armed();
        let (friends, enemies): (Vec<_>, Vec<_>) =
            view.squads().filter(fights).partition(|it| it.team() == team);
        for friend in &friends {
            this.strength = this.strength.saturating_add(friend.strength());
            let zone = &mut this[zones.at(friend.centre())];
            zone.friends = zone.friends.saturating_add(friend.strength());
            zone.led |= Arm::of(friend) == Arm::Infantry;
        }
        this.survey_walls(view.map(), zones, attackers, demands);
        enemies.iter().for_each(|enemy| this.count_enemy(zones, enemy));

        let breaches = zones.stretches().iter().zip(&this.walls).filter(|it| it.1.breached);
        let mut links: Vec<_> =
            breaches.map(|(it, _)| ([it.outer, it.inner], Gait::Level)).collect();
        for ladder in view.ladders().filter(|it| it.team == attackers) {
            let ends = [ladder.climb.foot, ladder.climb.top].map(|cell| zones.of(cell));
            this[ends[1]].besieged = true;
            links.extend((ladder.raised <= view.tick()).then_some((ends, Gait::Foot)));
        }
        for (ends, gait) in links {
            this[ends[0].min(ends[1])].breached = true;
            this.join(ends, Gait::Foot);
            this.join(ends, gait);
        }
        this
    }

    fn survey_walls(&mut self, map: &Map, zones: &Zones, attackers: Team, demands: Demands) {
        let mut ground = Ground::new(map, attackers).at_gait(Gait::Level);
        for stretch in zones.stretches() {
            let mut wall = WallState::default();
            if stretch.thickness() == Fx::ZERO || may_have_changed(map, stretch) {
                wall.gap = stretch.gap(&mut ground);
                wall.battered = stretch.faces().any(|cell| ground.is_scarred(cell));
            }
            let wide = |gap: Gap| gap.width >= demands.width.min(stretch.width()).max(2);
            wall.breached = wall.gap.is_some_and(|gap| wide(gap) && !demands.shuns(gap.at));
            self[stretch.inner].besieged |= wall.battered;
            self.walls.push(wall);
        }
    }

    fn count_enemy(&mut self, zones: &Zones, enemy: &SquadView) {
        let (at, strength) = (enemy.centre(), enemy.strength());
        let own = zones.at(at);
        let mut nearest = vec![i64::MAX; self.zones.len()];
        for (stretch, wall) in zones.stretches().iter().zip(&mut self.walls) {
            let middle = stretch.middle;
            if middle.within(at, NEAR) {
                wall.enemies = wall.enemies.saturating_add(strength);
            }
            if own == stretch.outer || own == stretch.inner {
                let beyond = &mut nearest[usize::from(stretch.beyond(own).0)];
                *beyond = (*beyond).min((middle - at).norm());
            }
        }
        nearest[usize::from(own.0)] = 0;
        for (zone, norm) in self.zones.iter_mut().zip(nearest) {
            let metres = Fx::from_bits(norm.isqrt().min(fx(HORIZON).to_bits().into()) as i32);
            let left = (HORIZON - metres.to_num::<i32>()) as u32;
            zone.threat =
                zone.threat.saturating_add(strength.saturating_mul(left) / HORIZON as u32);
        }
        self[own].enemies = self[own].enemies.saturating_add(strength);
    }

    fn join(&mut self, ends: [ZoneId; 2], gait: Gait) {
        let way = usize::from(gait != Gait::Foot);
        let [a, b] = ends.map(|zone| self[zone].joined[way]);
        let merged = self.zones.iter_mut().filter(|it| it.joined[way] == a.min(b));
        merged.for_each(|it| it.joined[way] = a.max(b));
    }

    /// Whether attackers of a gait can get from one zone to another.
    pub(super) fn joins(&self, from: ZoneId, to: ZoneId, gait: Gait) -> bool {
        let way = usize::from(gait != Gait::Foot);
        self[from].joined[way] == self[to].joined[way]
    }
}

/// Most walls lie in chunks that nothing has touched, and need not be read.
fn may_have_changed(map: &Map, stretch: &Stretch) -> bool {
    let (middle, half) = (stretch.middle, stretch.thickness().max(fx(8)) / 2);
    let corners = [(-half, -half), (half, half), (half, -half), (-half, half)];
    let mut chunks = corners
        .map(|(x, y)| ChunkPos::of(CellPos::of(map.clamp(middle + Vec2::new(x, y)))))
        .to_vec();
    chunks.dedup();
    chunks.iter().any(|chunk| map.changed().contains_key(chunk))
}

impl std::ops::Index<ZoneId> for Appraisal {
    type Output = ZoneState;
    fn index(&self, id: ZoneId) -> &ZoneState {
        &self.zones[usize::from(id.0)]
    }
}

impl std::ops::IndexMut<ZoneId> for Appraisal {
    fn index_mut(&mut self, id: ZoneId) -> &mut ZoneState {
        &mut self.zones[usize::from(id.0)]
    }
}
