//! Two forces of equal cost on an empty plain, for learning which beats which.

use super::{SetupError, army, machines};
use crate::codec::Shared;
use crate::map::{Cell, CellPos, Map, Sector, Start};
use crate::math::{Angle, fx};
use crate::rules::{CellKindId, Design, KindId, Model, People, Rulebook, Team};
use crate::sim::{Company, Seat, Side, World};

/// The budgets, in tonnes, from which the one is taken that both forces come nearest to filling.
const BUDGETS: std::ops::RangeInclusive<u32> = 1500..=2400;

/// The side of the plain, and how far apart the forces start, in metres.
const PLAIN: u16 = 440;
const APART: i32 = 240;

/// Ticks after which a duel is judged by what is left.
const TIME_LIMIT: u32 = 5000;

/// Robots to a squad.
const SQUAD: u32 = 4;

/// What one side of a duel buys.
#[derive(Clone, Debug)]
pub enum Force {
    /// Robots of one design.
    Robots(Box<Model>),
    /// Soldiers of one kind.
    Soldiers(KindId),
    /// The usual army of soldiers.
    Army,
}

impl Force {
    /// The stock designs that are meant to fight, and four armies of soldiers.
    pub fn stock(rules: &Rulebook) -> Vec<Self> {
        let models =
            Design::stock().iter().filter_map(|design| Model::new(design.clone(), rules).ok());
        let robots = models.filter(|model| model.figures.is_armed() || model.figures.is_ram());
        let kinds = ["swordsman", "archer", "cavalry"]
            .into_iter()
            .filter_map(|name| rules.soldiers.named(name));
        robots
            .map(|model| Self::Robots(model.into()))
            .chain(kinds.map(Self::Soldiers))
            .chain([Self::Army])
            .collect()
    }

    /// What players call it.
    pub fn title<'a>(&'a self, rules: &'a Rulebook) -> &'a str {
        match self {
            Self::Robots(model) => &model.design.name,
            Self::Soldiers(kind) => &rules.soldiers[*kind].title,
            Self::Army => "Army",
        }
    }

    /// The price of the least that can be bought.
    fn unit(&self, rules: &Rulebook) -> u32 {
        match self {
            Self::Robots(model) => model.figures.price(),
            Self::Soldiers(kind) => rules.soldiers[*kind].cost.into(),
            Self::Army => 1,
        }
    }

    fn deploy(
        &self,
        world: &mut World,
        seat: Seat,
        budget: u32,
        rules: &Rulebook,
    ) -> Result<(), SetupError> {
        let count = budget / self.unit(rules);
        let squads = |size: u32| {
            let squads = count.div_ceil(size);
            (0..squads).map(move |n| ((count + n) / squads) as u16)
        };
        match self {
            Self::Robots(model) => {
                machines::deploy(
                    world,
                    seat,
                    &squads(SQUAD).map(|size| (*model.clone(), size)).collect::<Vec<_>>(),
                );
            }
            &Self::Soldiers(kind) => {
                let companies =
                    squads(rules.soldiers[kind].squad.into()).map(|count| Company { kind, count });
                army::deploy(world, seat, &companies.collect::<Vec<_>>())?;
            }
            Self::Army => army::deploy(world, seat, &army::pick(rules, People::default(), budget))?,
        }
        Ok(())
    }
}

/// The world in its placement phase. The seed also shifts the second force sideways.
pub fn duel(forces: [&Force; 2], rules: &Shared<Rulebook>, seed: u64) -> Result<World, SetupError> {
    let spent = |budget: u32| forces.map(|force| budget - budget % force.unit(rules));
    let budget = BUDGETS
        .min_by_key(|&budget| spent(budget).map(|spent| budget - spent).into_iter().max())
        .unwrap_or_default();
    let (middle, shift) = (i32::from(PLAIN) / 2, crate::math::Rng::new(seed).below(41) as i32 - 20);
    let starts = [(-1, 0), (1, shift)].map(|(end, shift)| Start {
        at: CellPos::new(middle + end * APART / 2, middle + shift),
        facing: Angle::degrees(90 + 90 * end),
    });
    let sides = (0..2)
        .map(|n| Side::new(Team(n), People::default(), starts[usize::from(n)], fx(70), budget));
    let map = Map::drawn(PLAIN, PLAIN, rules.cells.clone(), |_| Cell::of(CellKindId::GRASS));
    let sector = Sector {
        name: "The plain".into(),
        region: Default::default(),
        map,
        starts: starts.into(),
        castle: None,
    };
    let mut world = World::new(&sector, rules.clone(), sides.collect(), seed, TIME_LIMIT);
    for (force, seat) in forces.into_iter().zip(0..) {
        force.deploy(&mut world, Seat(seat), budget, rules)?;
    }
    Ok(world)
}
