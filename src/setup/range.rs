//! The test range: a few robots of one design against opponents of the same cost, on a small field
//! that has water, a wall and ore to try them on.

use super::{Plan, Player, SetupError, army};
use crate::ai::Level;
use crate::codec::Shared;
use crate::map::{Cell, CellPos, Map, PLAIN_ORE, RICH_ORE, Sector, Start};
use crate::math::{Angle, Vec2, fx};
use crate::rules::{CellKindId, Design, KindId, People, Rulebook, Team};
use crate::script::Source;
use crate::sim::{Command, Company, Goal, Order, Post, Seat, Side, World};

const SIZE: [u16; 2] = [240, 150];
/// Where the player's robots start, and their opponents.
const STARTS: [CellPos; 2] = [CellPos::new(78, 75), CellPos::new(162, 75)];
/// The most robots that oppose, however cheap they are.
const OPPONENT_LIMIT: u32 = 40;
/// The most that opponents cost, in tonnes: the field has no room for more soldiers.
const BUDGET_LIMIT: u32 = 12_000;

/// What a design is tried against.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Opponents {
    /// Soldiers of every kind.
    Army,
    /// Unarmed copies of it, which stand still.
    Targets,
    /// Robots of one design.
    Robots(Box<Design>),
    /// Soldiers of one kind.
    Soldiers(KindId),
}

impl Opponents {
    /// Each kind of soldier that can oppose.
    pub fn soldiers(rules: &Rulebook) -> impl Iterator<Item = Self> {
        rules.soldiers.fielded(People::default()).map(|(kind, _)| Self::Soldiers(kind))
    }

    /// What players call them.
    pub fn title(&self, rules: &Rulebook) -> String {
        match self {
            Self::Army => "A mixed army".into(),
            Self::Targets => "Unarmed targets".into(),
            Self::Robots(design) => design.name.clone(),
            Self::Soldiers(kind) => rules.soldiers[*kind].title.clone(),
        }
    }
}

/// A trial of a design. The player has seat 0.
#[derive(Clone, Debug)]
pub struct Range {
    /// What is tried.
    pub design: Design,
    /// How many of it.
    pub count: u16,
    /// The program that they start with, and whether one copy commands them all.
    pub program: Option<(Box<Source>, bool)>,
    /// Against what.
    pub opponents: Opponents,
    /// The figures that it is played by.
    pub rules: Shared<Rulebook>,
    /// The same seed and orders give the same trial.
    pub seed: u64,
}

/// The ground. The way between the starts is open, and everything else is to one side of it.
fn cell(at: CellPos) -> Cell {
    let in_oval = |[x, y]: [i32; 2], [across, down]: [i32; 2]| {
        ((at.x - x) * down).pow(2) + ((at.y - y) * across).pow(2) < (across * down).pow(2)
    };
    let kind = match at {
        _ if !in_oval([120, 75], [116, 72]) || in_oval([150, 118], [17, 9]) => CellKindId::FOREST,
        _ if in_oval([112, 42], [17, 9]) || in_oval([128, 36], [14, 11]) => CellKindId::WATER,
        CellPos { x: 110..112, y: 96..110 } | CellPos { x: 112..124, y: 96..98 } => {
            CellKindId::STONE_WALL
        }
        CellPos { y: 73..77, .. } => CellKindId::ROAD,
        _ if in_oval([120, 75], [26, 14]) || in_oval([76, 98], [9, 7]) => CellKindId::EARTH,
        _ => CellKindId::GRASS,
    };
    let ore = if in_oval([76, 98], [6, 4]) { RICH_ORE } else { PLAIN_ORE };
    Cell { ore: if kind == CellKindId::WATER { 0 } else { ore }, ..Cell::of(kind) }
}

impl Range {
    /// The most robots that are tried at once.
    pub const COUNT_LIMIT: u16 = 12;

    /// Who plays each seat. Nobody commands targets.
    pub fn players(&self) -> [Player; 2] {
        let still = self.opponents == Opponents::Targets;
        [Player::Human, if still { Player::Open } else { Player::Computer(Level::Rush) }]
    }

    fn price(&self, design: &Design, count: u16) -> u32 {
        design.figures(&self.rules).price().saturating_mul(count.into())
    }

    /// The opposing robots, and the opposing squads of soldiers.
    fn opposition(&self) -> (Option<(Design, u16)>, Vec<Company>) {
        let (rules, budget) =
            (&*self.rules, self.price(&self.design, self.count).min(BUDGET_LIMIT));
        let affordable = |each: u32| ((budget + each / 2) / each.max(1)).max(1);
        match &self.opponents {
            Opponents::Army => {
                (None, army::pick(rules, People::default(), budget.max(army::cheapest(rules))))
            }
            Opponents::Targets => {
                let (name, design) = ("Target".into(), self.design.clone());
                let bare =
                    Design { name, cannon: None, missiles: None, discharger: None, ..design };
                (Some((bare, self.count)), Vec::new())
            }
            Opponents::Robots(design) => {
                let count = affordable(self.price(design, 1)).min(OPPONENT_LIMIT);
                (Some((*design.clone(), count as u16)), Vec::new())
            }
            &Opponents::Soldiers(kind) => {
                let figures = &rules.soldiers[kind];
                let soldiers = affordable(figures.cost.into());
                let squads = soldiers.div_ceil(figures.squad.into());
                let squad = |n| Company { kind, count: ((soldiers + n) / squads) as u16 };
                (None, (0..squads).map(squad).collect())
            }
        }
    }

    /// The world with the fight begun. Armed robots with no program are already on their way to it.
    pub fn build(&self) -> Result<World, SetupError> {
        let (rules, (robots, soldiers)) = (&self.rules, self.opposition());
        let theirs = soldiers.iter().map(|squad| squad.cost(rules));
        let theirs = theirs.chain(robots.iter().map(|(design, count)| self.price(design, *count)));
        let budgets = [self.price(&self.design, self.count), theirs.sum()];
        let starts =
            [0, 1].map(|n| Start { at: STARTS[n], facing: Angle::degrees(180 * n as i32) });
        let side =
            |n: usize| Side::new(Team(n as u8), People::default(), starts[n], fx(40), budgets[n]);
        let sector = Sector {
            name: "The test range".into(),
            region: Default::default(),
            map: Map::drawn(SIZE[0], SIZE[1], rules.cells.clone(), cell),
            starts: starts.into(),
            castle: None,
        };
        let limit = Plan::MINUTES * Plan::MINUTE;
        let mut world =
            World::new(&sector, rules.clone(), vec![side(0), side(1)], self.seed, limit);

        let [ours, theirs] =
            starts.map(|start| Post { at: start.at.centre(), facing: start.facing, files: 0 });
        let tried = world.enlist_robots(Seat(0), &self.design, self.count, ours)?;
        army::deploy(&mut world, Seat(1), &soldiers)?;
        let command =
            |squad, command| Order::Command { squads: vec![squad], command, queue: false };
        let mut orders = vec![(Seat(0), Order::Ready), (Seat(1), Order::Ready)];
        if let Some((design, count)) = robots {
            let squad = world.enlist_robots(Seat(1), &design, count, theirs)?;
            let still = self.opponents == Opponents::Targets;
            orders.extend(still.then(|| (Seat(1), command(squad, Command::Hold))));
        }
        if let Some((source, whole)) = self.program.clone() {
            orders.push((
                Seat(0),
                Order::Program { squads: vec![tried], source: Some(source), whole },
            ));
        } else if self.design.figures(rules).is_armed() {
            let goal = Goal::Point(theirs.at - Vec2::metres(12, 0));
            orders.push((Seat(0), command(tried, Command::AttackMove(goal))));
        }
        world.apply(&orders);
        world.warm_caches();
        Ok(world)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn range(design: &Design, count: u16, opponents: Opponents) -> Range {
        Range {
            design: design.clone(),
            count,
            program: None,
            opponents,
            rules: Rulebook::standard(),
            seed: 1,
        }
    }

    #[test]
    fn every_stock_design_can_be_tried_against_everything_at_about_its_cost() {
        let rules = Rulebook::standard();
        let robots = Design::stock().iter().map(|d| Opponents::Robots(Box::new(d.clone())));
        let all =
            robots.chain(Opponents::soldiers(&rules)).chain([Opponents::Army, Opponents::Targets]);
        for (opponents, design) in all.zip(Design::stock().iter().cycle().skip(1)) {
            for count in [1, Range::COUNT_LIMIT] {
                let world = range(design, count, opponents.clone()).build().unwrap();
                let cost =
                    |seat| world.view(Seat(seat)).own().map(|squad| squad.cost()).sum::<u32>();
                let fair = count == 1 || cost(0).abs_diff(cost(1)) < cost(0) / 2;
                assert!(cost(1) > 0 && fair, "{} against {opponents:?}", design.name);
            }
        }
    }

    #[test]
    fn with_no_order_given_an_armed_design_destroys_the_targets() {
        let warden = Design::named("warden").unwrap();
        let mut world = range(warden, 2, Opponents::Targets).build().unwrap();
        while world.outcome().is_none() && world.tick() < 6000 {
            world.step(&[]);
        }
        assert_eq!(world.winning_seat(), Some(Seat(0)));
    }
}
