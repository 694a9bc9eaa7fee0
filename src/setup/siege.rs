//! Who stands where in a siege, and with what.

use super::{Plan, SetupError, army, machines};

use crate::map::{Sector, Start, Zones};
use crate::math::{Angle, fx};
use crate::rules::{KindId, People, Role, Team};
use crate::sim::{Event, Order, Refusal, Seat, Side, Siege, World};

/// Parts in a hundred of what an army spends on soldiers.
fn share(role: Role, attacks: bool) -> u32 {
    let [attack, defence] = match role {
        Role::Sword => [28, 28],
        Role::Spear => [6, 14],
        Role::Shield => [13, 9],
        Role::Berserker => [10, 6],
        Role::Archer => [20, 37],
        Role::Cavalry => [7, 6],
        Role::Ram => [4, 0],
        Role::Catapult => [9, 4],
        Role::Robot => [0, 0],
    };
    if attacks { attack } else { defence }
}

/// The world in its placement phase, with every army picked and placed.
pub fn build(plan: &Plan) -> Result<World, SetupError> {
    let (name, teams) = (|| plan.sector.name.clone(), plan.teams()?);
    let attackers = teams[0];
    let mut others = teams.iter().filter(|&&team| team != attackers);
    let defenders = others.next().copied().filter(|first| others.all(|team| team == first));
    let defenders = defenders.ok_or(SetupError::TwoSides)?;
    let castle = plan.sector.castle.clone().ok_or_else(|| SetupError::NoCastle { name: name() })?;
    let attack = plan.sector.starts.first().ok_or_else(|| SetupError::Unwalled { name: name() })?;
    let siege = Siege::new(castle, &plan.sector.map, attackers, attack.at);
    let zones =
        siege.zones(&plan.sector.map).ok_or_else(|| SetupError::Unwalled { name: name() })?;

    let sector = with_gates_shut(&plan.sector, zones, defenders);
    let sides = sides(plan, &teams, &siege, zones)?;
    let mut world = World::new(&sector, plan.rules.clone(), sides, plan.seed, plan.time_limit);
    world.begin_siege(siege);
    (0..teams.len() as u8).try_for_each(|seat| deploy(&mut world, Seat(seat)))?;
    Ok(world)
}

/// The sector with every gate of its castle in the defenders' hands.
fn with_gates_shut(sector: &Sector, zones: &Zones, defenders: Team) -> Sector {
    let (mut sector, kinds) = (sector.clone(), sector.map.kinds());
    let (low, high) = zones.bounds();
    let cells = low.through(high);
    let walls = zones.stretches().iter().filter(|it| it.gate).flat_map(|it| it.cells());
    for at in cells.filter(|&it| zones.of(it) != zones.field()).chain(walls) {
        sector.map.change(at, |cell| {
            cell.detail.owner =
                kinds[cell.kind].owners_only.then_some(defenders).or(cell.detail.owner);
        });
    }
    sector
}

impl Plan {
    /// What each attacker's army may cost in a siege, and each defender's. Between them attackers
    /// have twice what the defenders have, unless the map says otherwise.
    pub fn siege_budgets(&self) -> [u32; 2] {
        let teams = self.teams().unwrap_or_default();
        let attacking = teams.iter().filter(|&&team| team == teams[0]).count();
        let twice = 2 * self.budget * (teams.len() - attacking) as u32 / attacking.max(1) as u32;
        let given = self.sector.castle.as_ref().and_then(|castle| castle.budgets);
        given.unwrap_or([twice.min(Self::BUDGET_LIMIT), self.budget])
    }
}

/// Attackers take the starts in the field, in order.
fn sides(
    plan: &Plan,
    teams: &[Team],
    siege: &Siege,
    zones: &Zones,
) -> Result<Vec<Side>, SetupError> {
    let attacking = teams.iter().filter(|&&team| team == siege.attackers).count();
    let [attack, defence] = plan.siege_budgets();
    let mut camps = plan.sector.starts.clone();
    camps.retain(|start| zones.of(start.at) == zones.field());
    let (keep, (low, high)) = (siege.castle().keep, zones.bounds());
    let reach = keep.centre().distance(low.centre()).max(keep.centre().distance(high.centre()));
    let mut next = 0;
    let side = |(seat, &team): (usize, &Team)| {
        if team != siege.attackers {
            let facing = Angle::of(plan.sector.starts[0].at.centre() - keep.centre());
            return Ok(Side::new(
                team,
                People::default(),
                Start { at: keep, facing },
                reach,
                defence,
            ));
        }
        let name = || plan.sector.name.clone();
        let short = || SetupError::Camps { name: name(), camps: camps.len(), attackers: attacking };
        let start = *camps.get(next).ok_or_else(short)?;
        next += 1;
        plan.check_start(seat, start, team)?;
        let wall = zones.stretches().iter().map(|it| it.middle.distance(start.at.centre())).min();
        let zone = Plan::room_for(attack).min(wall.unwrap_or_default() * 2 / 3).max(fx(4));
        Ok(Side::new(team, People::default(), start, zone, attack))
    };
    teams.iter().enumerate().map(side).collect()
}

fn deploy(world: &mut World, seat: Seat) -> Result<(), Refusal> {
    let view = world.view(seat);
    let (rules, side) = (view.rules(), &view.sides()[usize::from(seat.0)]);
    let Some(siege) = view.siege() else { return Ok(()) };
    let attacks = side.team == siege.attackers;
    // Walls are no place for many machines.
    let mut robots = machines::pick(rules, side.budget / 5);
    robots.retain(|(model, _)| !siege.castle().bans(model.design.hull.kind.name()));
    let left = side.budget - robots.iter().map(machines::price).sum::<u32>();
    let share = |kind: KindId| match siege.castle().bans(rules.soldiers.name(kind)) {
        true => 0,
        false => share(rules.soldiers[kind].role, attacks),
    };
    let squads = army::pick_by(rules, side.people, left, share);
    if attacks {
        army::deploy(world, seat, &squads)?;
        machines::deploy(world, seat, &robots);
        return Ok(());
    }
    let muster = |&squad| (seat, Order::Muster { companies: vec![squad] });
    if let Some(&Event::Refused { why, .. }) =
        world.apply(&squads.iter().map(muster).collect::<Vec<_>>()).first()
    {
        return Err(why);
    }
    for (model, count) in robots {
        world.apply(&[(seat, Order::MusterRobots { design: Box::new(model.design), count })]);
    }
    Ok(())
}
