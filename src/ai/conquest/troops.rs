//! What the army is made of. Each kind has a usual share, which grows or shrinks with what more of
//! it would add against the enemies that have been seen.

use super::catalogue;
use super::estate::Estate;
use super::purse::Purse;
use crate::ai::counters::{Fighter, Force};
use crate::ai::strength;
use crate::rules::{Model, Purpose, Role};
use crate::sim::{Company, SquadView, Work};
use serde::{Deserialize, Serialize};

/// A kind of troops.
#[derive(Clone, Copy)]
enum Arm {
    Soldiers(Role),
    /// The names of the designs that would do, the best first.
    Robots(&'static [&'static str]),
}

/// Each with its usual parts in a hundred of the army's price. Those with none are bought only to
/// counter something.
const ARMS: [(Arm, u32); 14] = [
    (Arm::Soldiers(Role::Sword), 19),
    (Arm::Soldiers(Role::Archer), 17),
    (Arm::Soldiers(Role::Cavalry), 9),
    (Arm::Soldiers(Role::Spear), 7),
    (Arm::Soldiers(Role::Shield), 0),
    (Arm::Soldiers(Role::Berserker), 0),
    (Arm::Robots(&["Warden", "Sting"]), 18),
    (Arm::Robots(&["Reaper"]), 14),
    (Arm::Robots(&["Longbow"]), 6),
    (Arm::Robots(&["Howler"]), 6),
    (Arm::Robots(&["Hornet"]), 4),
    (Arm::Robots(&["Mauler"]), 0),
    (Arm::Robots(&["Bastion"]), 0),
    (Arm::Robots(&["Gunship"]), 0),
];

/// The parts that any kind has before it is judged, once there is an enemy to judge it against.
const CONSIDERED: u32 = 8;

/// A robot of this price counts double. The odds miss that a large one fights at its best until it
/// dies, and that its shield is whole again for the next fight.
const HEFT: u32 = 700;

/// Engines slow an army, so it has only so many squads of them: fewer if it has cannon.
const ENGINES: (usize, usize) = (2, 1);

/// With so many tonnes in hand it takes its second choice, if its first must wait for a building.
const IMPATIENT: i32 = 500;

/// One squad or robot, ready to be ordered.
enum Troops {
    Soldiers(Company),
    Robot(Box<Model>),
}

impl Arm {
    /// `None` if the rules or its people have no such thing.
    fn troops(self, estate: &Estate) -> Option<Troops> {
        let (view, rules) = (&estate.view, estate.view.rules());
        match self {
            Self::Soldiers(role) => {
                let people = view.sides()[usize::from(view.seat()?.0)].people;
                let (kind, _) = rules.soldiers.fielded(people).find(|(_, it)| it.role == role)?;
                Some(Troops::Soldiers(Company::usual(kind, rules)))
            }
            Self::Robots(names) => Some(Troops::Robot(catalogue::first(estate, names)?.into())),
        }
    }

    fn includes(self, squad: &SquadView) -> bool {
        match self {
            Self::Soldiers(role) => squad.role() == role,
            Self::Robots(names) => squad.model().is_some() && names.contains(&squad.title()),
        }
    }
}

impl Troops {
    fn price(&self, estate: &Estate) -> u32 {
        match self {
            Self::Soldiers(company) => company.cost(estate.view.rules()),
            Self::Robot(model) => model.figures.price(),
        }
    }

    fn fighter(&self, estate: &Estate) -> Fighter {
        match self {
            Self::Soldiers(company) => Fighter::soldier(company.kind, estate.view.rules()),
            Self::Robot(model) => Fighter::robot(model),
        }
    }

    /// Whether it has a building that makes them, and the match allows more.
    fn can_be_had(&self, estate: &Estate) -> bool {
        let (maker, room) = match self {
            Self::Soldiers(company) => (Purpose::Muster, u32::from(company.count) <= room(estate)),
            Self::Robot(_) => (Purpose::Factory, catalogue::has_room(estate)),
        };
        room && estate.all(maker).any(|it| it.operates())
    }

    fn buy(self, estate: &Estate, purse: &mut Purse) {
        match self {
            Self::Soldiers(company) => purse.make(Work::Recruit(vec![company])),
            Self::Robot(model) => catalogue::make_robot(estate, &model, purse),
        }
    }
}

/// How many more soldiers the match allows.
fn room(estate: &Estate) -> u32 {
    let cap = estate.view.terms().map_or(0, |terms| u32::from(terms.soldiers));
    cap.saturating_sub(estate.view.head_count()[1])
}

/// What it thinks of each kind of troops.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Roster {
    /// For each of [`ARMS`], what more of it would add to the odds, in thousandths.
    gains: [u32; ARMS.len()],
    /// The one that is judged next. Judging is dear, so a batch does one.
    turn: u8,
}

impl Roster {
    /// Judges one kind again.
    pub fn review(&mut self, estate: &Estate) {
        let n = usize::from(self.turn) % ARMS.len();
        self.turn = n as u8 + 1;
        let known: u64 = estate.intel.all().map(|it| u64::from(it.strength)).sum();
        let troops = ARMS[n].0.troops(estate).filter(|_| known > 0 && estate.policy.insight > 0);
        self.gains[n] = troops.map_or(0, |troops| {
            let (rules, mut own) = (estate.view.rules(), estate.force(&estate.army));
            let more = own.tonnes() / 2 + 300;
            // Only the enemy's mix matters, so it is taken at the size that makes a close fight.
            let (mut enemy, size) = (Force::default(), u64::from(more) * 3);
            for it in estate.intel.all() {
                enemy.add(it.fighter, (u64::from(it.strength).saturating_mul(size) / known) as u32);
            }
            let before = own.odds_against(&enemy, rules);
            own.add(troops.fighter(estate), more);
            let gain =
                ((own.odds_against(&enemy, rules) - before) * 1000).to_num::<i32>().max(1) as u32;
            let heft =
                if let Troops::Robot(model) = troops { model.figures.price().min(HEFT) } else { 0 };
            gain * (HEFT + heft) / HEFT
        });
    }

    /// A kind's share of the army, against that of others.
    fn share(&self, n: usize, insight: u32) -> u64 {
        let (usual, best) = (ARMS[n].1, self.gains.into_iter().max().unwrap_or(0));
        if best == 0 {
            return u64::from(usual) * 1000;
        }
        let parts = u64::from(usual / insight.max(1) + CONSIDERED) * 1000;
        (0..insight).fold(parts, |share, _| share * u64::from(self.gains[n]) / u64::from(best))
    }

    /// Makes whatever the army most lacks.
    pub fn arm(&self, estate: &Estate, purse: &mut Purse) {
        if [Purpose::Factory, Purpose::Muster].into_iter().all(|it| estate.idle(it).count() == 0) {
            return;
        }
        // The less of its share that a kind has with half of one more, the sooner it comes.
        let claim = |(n, &(arm, _)): (usize, &(Arm, u32))| {
            let share = Some(self.share(n, estate.policy.insight)).filter(|&it| it > 0)?;
            let troops = arm.troops(estate).filter(|it| it.can_be_had(estate))?;
            let has = strength(estate.army.iter().filter(|it| arm.includes(it)));
            Some(((u64::from(has) + u64::from(troops.price(estate)) / 2) * 100_000 / share, troops))
        };
        let mut wanted: Vec<_> = ARMS.iter().enumerate().filter_map(claim).collect();
        wanted.sort_by_key(|it| it.0);
        let mut wanted = wanted.into_iter();
        let Some((urgency, first)) = wanted.next() else { return };
        let is_robot = |troops: &Troops| matches!(troops, Troops::Robot(_));
        let other = wanted.find(|it| is_robot(&it.1) != is_robot(&first));
        first.buy(estate, purse);
        if let Some((claim, second)) = other
            && (claim <= 2 * urgency || estate.policy.insight == 0 || purse.left() > IMPATIENT)
        {
            second.buy(estate, purse);
        }
    }
}

/// Has a hall refill a squad that has bled, out of those that are at home.
pub fn refill(estate: &Estate, guards: &[SquadView], purse: &mut Purse) {
    let reach = estate.view.rules().economy.muster.reach * 7 / 8;
    for hall in estate.idle(Purpose::Muster).filter(|_| room(estate) > 0) {
        let bled = guards.iter().find(|it| {
            it.kind().is_some()
                && it.alive() * 4 <= it.mustered() * 3
                && it.centre().within(hall.at(), reach)
                && !estate.queued().any(|work| *work == Work::Refill(it.id()))
        });
        if let Some(squad) = bled {
            return purse.start(hall, Work::Refill(squad.id()));
        }
    }
}

/// Recruits engines, for an enemy that has walls.
pub fn build_engines(estate: &Estate, purse: &mut Purse) {
    let rules = estate.view.rules();
    let is_engine = |it: &Company| rules.soldiers[it.kind].role.is_engine();
    let coming = |work: &&Work| matches!(work, Work::Recruit(all) if all.iter().any(is_engine));
    let has = estate.army.iter().filter(|it| it.role().is_engine()).count();
    let guns =
        estate.army.iter().filter_map(SquadView::model).any(|it| it.figures.cannon.count > 0);
    if has + estate.queued().filter(coming).count() < if guns { ENGINES.1 } else { ENGINES.0 } {
        let kinds = [Role::Catapult, Role::Ram].map(|role| Arm::Soldiers(role).troops(estate));
        let engines = kinds.into_iter().flatten().find(|it| it.can_be_had(estate));
        engines.into_iter().for_each(|it| it.buy(estate, purse));
    }
}
