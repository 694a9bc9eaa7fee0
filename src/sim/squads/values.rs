//! What a squad values when it acts by itself.
//!
//! Every enemy near its area is a choice, and so are a few places: where it stands, between
//! friends and what threatens them, beside those that need guarding, and away from danger. Each
//! gets a sum of terms, in points: 15 m of walking costs one. The best is taken. Terms are blind
//! to walls: only after finding no way to one enemy does a squad prefer those in the open.

use super::{Field, Squad};
use crate::math::{Angle, Fx, Vec2, fx, ratio, scale};
use crate::path::Influence;
use crate::rules::{Role, Values};
use crate::sim::{SquadId, World};
use serde::{Deserialize, Serialize};

/// The radius of the area that a squad is told to attack, in metres.
const AREA: Fx = fx(70);

/// A squad marches on to its area until an enemy there is within this many metres.
const WORTH_WEIGHING: Fx = fx(90);

/// Squads whose centres are within this many metres count as together.
const TOGETHER: Fx = fx(22);

/// The strength of an ordinary squad, in tonnes.
const ORDINARY: Fx = fx(200);

/// Something that a squad could do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Choice {
    /// Take on an enemy squad.
    Attack(SquadId),
    /// Stand at a place.
    Stand(Vec2),
}

/// One consideration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    /// Fighting is worth more than standing, and near more than far.
    Nearness,
    /// Enemies in a crowd put melee troops off and draw shooters.
    Crowd,
    /// Enemy archers reach the place.
    Arrows,
    /// Cavalry hunts small, lone squads and archers, and shuns spears.
    Hunt,
    /// Spears stand between friends and cavalry.
    SpearScreen,
    /// Shields stand between friends and archers.
    ShieldScreen,
    /// Melee troops guard their own archers and engines, and go for the enemy's.
    Escort,
    /// Archers and engines keep away from enemies.
    Distance,
    /// Weak enemies can be finished, or weak friends relieved.
    Lopsided,
}

/// A choice, and why it is worth what it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Valued {
    /// What the squad could do.
    pub choice: Choice,
    /// Where that is.
    pub at: Vec2,
    /// The sum of the terms.
    pub total: Fx,
    /// The terms that are not 0.
    pub terms: Vec<(Term, Fx)>,
}

/// A squad, and the squads round it that it knows of.
struct Judge<'w> {
    own: &'w Squad,
    friends: Vec<&'w Squad>,
    foes: Vec<&'w Squad>,
    weights: &'w Values,
}

/// A squad's strength in ordinary squads, up to a few. A building with no gun has next to none.
fn might(squad: &Squad) -> Fx {
    (Fx::saturating_from_num(squad.strength * u32::from(!squad.is_passive())) / ORDINARY)
        .clamp(ratio(1, 100), fx(4))
}

/// Whether a body of some radius at `at` stands in the way from one point to another.
pub fn is_between(at: Vec2, radius: Fx, from: Vec2, to: Vec2) -> bool {
    let nearest = at.nearest_on(from, to);
    nearest != from && nearest != to && nearest.within(at, radius)
}

/// How an enemy makes ground dearer to cross for a squad that acts by itself.
pub fn danger(own: &Squad, foe: &Squad, weights: &Values) -> Option<Influence> {
    let (radius, cost) = match (own.build.role, foe.build.role) {
        (Role::Shield, Role::Archer) | (Role::Spear, Role::Cavalry) => return None,
        (_, Role::Archer) => (foe.build.range, weights.arrows * might(foe) / 2),
        (Role::Cavalry, Role::Spear) => (foe.extent + fx(12), weights.hunt * 4),
        (role, _) if role.is_soft() => (foe.extent + fx(25), weights.distance * 4),
        (_, Role::Cavalry) => (foe.extent + fx(25), weights.spear_screen / 2),
        _ => return None,
    };
    (cost > Fx::ZERO).then_some(Influence { at: foe.centre, radius, cost: cost.min(fx(8)) })
}

impl World {
    /// What a squad could do about the enemies round `area`, best first; nothing if there are none.
    pub(super) fn choices(&self, own: &Squad, area: Vec2, field: &Field) -> Vec<Valued> {
        let squad = |index: u32| &self.squads[index as usize];
        let foes = self.enemies_near(own, AREA * 2, field).into_iter().map(squad).collect();
        let mut friends = Vec::new();
        field.squads.near(own.centre, AREA, |index, _| {
            let other = squad(index);
            friends.extend(
                (other.team == own.team && other.id != own.id && other.alive > 0).then_some(other),
            );
        });
        friends.sort_by_key(|friend| (friend.centre - own.centre).norm());
        friends.dedup_by_key(|friend| friend.id);
        friends.truncate(10);
        let judge = Judge { own, friends, foes, weights: &self.rules.values };

        let fair_game = |foe: &&&Squad| {
            let at = foe.spot_near(own.centre);
            (at.within(area, AREA) && at.within(own.centre, WORTH_WEIGHING))
                || own.gap_to(foe) < fx(12).max(own.build.stand_off() - own.extent * 2)
        };
        let mut game: Vec<_> = judge.foes.iter().filter(fair_game).collect();
        let open = |foe: &&&Squad| own.has_way_to(foe, self.chart(own.team));
        if self.tick < own.thwarted_until && game.iter().any(open) {
            game.retain(open);
        }
        if game.iter().any(|foe| !foe.is_passive()) {
            game.retain(|foe| !foe.is_passive());
        }
        let mut choices: Vec<Valued> = game.into_iter().map(|foe| judge.target(foe)).collect();
        if choices.is_empty() {
            return choices;
        }
        let mut ground = own.ground(self.chart(own.team));
        let places =
            judge.places().into_iter().filter(|&at| at == own.centre || at.within(area, AREA));
        choices
            .extend(places.filter(|&at| ground.is_clear(own.centre, at)).map(|at| judge.place(at)));
        choices.sort_by_key(|valued| -valued.total);
        choices
    }

    /// The same from outside a tick, round the squad's area or else round the squad.
    pub(in crate::sim) fn choices_of(&self, squad: &Squad) -> Vec<Valued> {
        let area =
            if let super::Task::AttackArea(post) = squad.task { post.at } else { squad.centre };
        self.choices(squad, area, &Field::new(self, &mut Vec::new()))
    }
}

impl<'w> Judge<'w> {
    fn foes_of(&self, role: Role) -> impl Iterator<Item = &'w Squad> {
        self.foes.iter().copied().filter(move |foe| foe.build.role == role)
    }

    fn soft_friends(&self) -> impl Iterator<Item = &'w Squad> {
        self.friends.iter().copied().filter(|friend| friend.build.role.is_soft())
    }

    /// Each friend that this squad could screen, with the enemy to screen it from.
    fn threats(&self) -> impl Iterator<Item = (&'w Squad, &'w Squad)> {
        let own = self.own.build.role;
        let from = [(Role::Spear, Role::Cavalry), (Role::Shield, Role::Archer)]
            .into_iter()
            .find(|pair| pair.0 == own);
        let foes = from
            .into_iter()
            .flat_map(|(_, from)| self.foes_of(from))
            .filter(|foe| foe.engaged == 0);
        foes.flat_map(move |foe| {
            let reach = foe.build.range.max(fx(60)) + fx(15);
            let exposed = move |friend: &&Squad| {
                ![own, Role::Cavalry].contains(&friend.build.role)
                    && friend.engaged == 0
                    && friend.centre.within(foe.centre, reach)
            };
            self.friends.iter().copied().filter(exposed).map(move |friend| (friend, foe))
        })
    }

    /// The places worth weighing.
    fn places(&self) -> Vec<Vec2> {
        let (own, nearest) = (self.own, self.foes[0].centre);
        let before = |friend: &Squad, threat: Vec2, side: i32| {
            friend.centre + (threat - friend.centre).with_length((friend.extent + fx(4)) * side)
        };
        let mut places = vec![own.centre];
        places.extend(self.threats().take(8).map(|(friend, foe)| before(friend, foe.centre, 1)));
        if own.build.role.is_soft() {
            let away = Angle::of(own.centre - nearest);
            places.extend(
                [-50, 0, 50].map(|turn| own.centre + (away + Angle::degrees(turn)).unit() * fx(20)),
            );
            let guards = self.friends.iter().filter(|friend| !friend.build.role.is_soft()).take(4);
            places.extend(guards.map(|guard| before(guard, nearest, -1)));
        } else {
            places.extend(self.soft_friends().take(4).map(|ward| before(ward, nearest, 1)));
        }
        places
    }

    fn sum(&self, choice: Choice, at: Vec2, terms: impl IntoIterator<Item = (Term, Fx)>) -> Valued {
        let weights = self.weights;
        let weigh = |(term, value): (Term, Fx)| {
            let weight = match term {
                Term::Nearness => Fx::ONE,
                Term::Crowd => weights.crowd,
                Term::Arrows => weights.arrows,
                Term::Hunt => weights.hunt,
                Term::SpearScreen => weights.spear_screen,
                Term::ShieldScreen => weights.shield_screen,
                Term::Escort => weights.escort,
                Term::Distance => weights.distance,
                Term::Lopsided => weights.lopsided,
            };
            (term, value * weight)
        };
        let terms: Vec<_> =
            terms.into_iter().map(weigh).filter(|term| term.1 != Fx::ZERO).collect();
        Valued { choice, at, total: terms.iter().map(|term| term.1).sum(), terms }
    }

    fn target(&self, foe: &Squad) -> Valued {
        let (own, choice) = (self.own, Choice::Attack(foe.id));
        let walk = (own.centre.distance(foe.centre) - own.build.stand_off()).max(Fx::ZERO);
        let from = own.centre + (foe.centre - own.centre).with_length(walk);
        // A little loyalty to the last choice keeps a squad from dithering between equals.
        let loyalty = Fx::from_num(own.choice.is_some_and(|(last, _)| last == choice));
        let pace = if own.build.rides { 40 } else { 15 };
        let nearness = fx(8) + loyalty - walk / pace - own.centre.distance(foe.centre) / 100;
        let terms = [
            (Term::Nearness, nearness),
            (Term::Crowd, self.crowd(foe)),
            (Term::Arrows, self.arrows(from, Some(foe))),
            (Term::Hunt, self.hunt(foe)),
            (Term::SpearScreen, self.unscreened(from)),
            (Term::Escort, self.escort(foe)),
            (Term::Distance, self.distance(from)),
            (Term::Lopsided, self.lopsided(foe)),
        ];
        self.sum(choice, foe.centre, terms)
    }

    fn place(&self, at: Vec2) -> Valued {
        let own = self.own;
        let screens = self
            .threats()
            .any(|(friend, foe)| is_between(at, own.extent / 2, friend.centre, foe.centre));
        let screen =
            |role: Role, points| fx(if screens && own.build.role == role { points } else { 0 });
        let guards = !own.build.role.is_soft()
            && self.soft_friends().any(|ward| ward.centre.within(at, TOGETHER));
        let terms = [
            (Term::Nearness, Fx::ONE - own.centre.distance(at) / 15),
            (Term::Arrows, self.arrows(at, None)),
            (Term::SpearScreen, screen(Role::Spear, 6) + self.unscreened(at)),
            (Term::ShieldScreen, screen(Role::Shield, 8)),
            (Term::Escort, Fx::from_num(guards)),
            (Term::Distance, self.distance(at)),
        ];
        self.sum(Choice::Stand(at), at, terms)
    }

    /// The might of the other enemies that stand with a foe.
    fn company(&self, foe: &Squad) -> Fx {
        let near = self
            .foes
            .iter()
            .filter(|other| other.id != foe.id && other.centre.within(foe.centre, TOGETHER));
        near.map(|other| might(other)).sum()
    }

    fn crowd(&self, foe: &Squad) -> Fx {
        let company = self.company(foe).min(fx(2));
        if self.own.build.stands_off { company + might(foe).min(Fx::ONE) } else { -company }
    }

    /// The archers that reach a place, less those that an attack there would silence.
    fn arrows(&self, at: Vec2, attacked: Option<&Squad>) -> Fx {
        let shooting = self.foes_of(Role::Archer).filter(|foe| {
            attacked.is_none_or(|attacked| attacked.id != foe.id)
                && foe.centre.within(at, foe.build.range)
        });
        let fire = shooting.map(might).sum::<Fx>().min(fx(3));
        -if self.own.build.role == Role::Shield { fire / 4 } else { fire }
    }

    fn hunt(&self, foe: &Squad) -> Fx {
        let own = self.own;
        if !own.build.rides {
            return Fx::ZERO;
        }
        let small = (Fx::ONE - scale(Fx::ONE, might(foe), might(own))).max(-Fx::ONE);
        let lone = Fx::from_num(self.company(foe) == Fx::ZERO);
        let prey = match foe.build.role {
            Role::Archer | Role::Catapult => 4,
            Role::Spear => -8,
            _ => 0,
        };
        let barred = self.foes_of(Role::Spear).any(|spears| {
            spears.id != foe.id
                && is_between(spears.centre, spears.extent + fx(3), own.centre, foe.centre)
        });
        small + lone + fx(prey) - fx(if barred { 7 } else { 0 })
    }

    /// Cavalry could ride at a place with no friendly spears in its way.
    fn unscreened(&self, at: Vec2) -> Fx {
        let screened = |riders: &Squad| {
            let mut spears = self.friends.iter().filter(|friend| friend.build.role == Role::Spear);
            spears.any(|spears| is_between(spears.centre, spears.extent, at, riders.centre))
        };
        let exposed = self.own.build.role != Role::Spear
            && self
                .foes_of(Role::Cavalry)
                .any(|riders| riders.centre.within(at, fx(50)) && !screened(riders));
        fx(if exposed { -2 } else { 0 })
    }

    fn escort(&self, foe: &Squad) -> Fx {
        if self.own.build.role.is_soft() {
            return Fx::ZERO;
        }
        let menaces = !foe.build.stands_off
            && self.soft_friends().any(|ward| ward.centre.within(foe.centre, fx(30)));
        fx(3 * (i32::from(foe.build.role.is_soft()) + i32::from(menaces)))
    }

    fn distance(&self, at: Vec2) -> Fx {
        const SAFE: Fx = fx(22);
        if !self.own.build.role.is_soft() {
            return Fx::ZERO;
        }
        let menace = |foe: &&Squad| {
            let closeness = (Fx::ONE - (at.distance(foe.centre) - foe.extent) / SAFE).max(Fx::ZERO);
            let busy = foe.engaged > 0 || foe.build.role.is_soft();
            closeness * might(foe).min(Fx::ONE) * if busy { 5 } else { 24 }
        };
        -self.foes.iter().map(menace).sum::<Fx>()
    }

    fn lopsided(&self, foe: &Squad) -> Fx {
        let theirs = might(foe) + self.company(foe) / 2;
        let there = self
            .friends
            .iter()
            .filter(|friend| friend.engaged > 0 && friend.centre.within(foe.centre, TOGETHER));
        let ours: Fx = there.map(|friend| might(friend)).sum();
        let odds = |more: Fx, less: Fx| scale(Fx::ONE, more - less, more + less).max(Fx::ZERO);
        let relief = if ours > Fx::ZERO { odds(theirs, ours) * 5 } else { Fx::ZERO };
        odds(ours + might(self.own), theirs) * 3 + relief
    }
}
