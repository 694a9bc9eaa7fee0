//! A bot's system calls and handlers, with their costs. The reference is generated from these.

use crate::script::{Handler, Interface, SystemCall, calls, handler, reference};

/// What bots are compiled against.
pub struct BotApi;

calls! {
    Match "The match" {
        Now = now() 2 "The tick. Ten make a game second.";
        WaitOne = wait() 1 "Blocks until the next tick.";
        Wait = wait(ticks) 2 "Blocks for so many ticks. Waiting costs nothing.";
        Mode = mode() 4 "`\"battle\"` or `\"conquest\"`.";
        Phase = phase() 4 "`\"placement\"` or `\"fighting\"`.";
        TimeLeft = time_left() 2 "The ticks of fighting before the match is drawn.";
        Budget = budget() 2 "What it may spend each tick.";
        Me = me() 20 "Its own side: `#{seat, team, friend, x, y, facing, zone, ready, resigned}`. The place is its start.";
        Sides = sides() 20 "Every side likewise, in order of seat.";
        Starts = enemy_starts() 20 "The same for the enemies who have not resigned.";
        Resign = resign() 10 "Gives up.";
    }
    Look "What it sees" {
        Squads = squads() 100 "Its own squads of soldiers and of robots.";
        Allies = allies() 100 "All that its allies have.";
        Enemies = enemies() 100 "Every enemy that its side sees.";
        EnemiesNear = enemies(place, metres) 40 "Those within a distance of a place.";
        Squad = squad(unit) 10 "A fresh squad for a squad or an id. Like the next two, `()` if it is gone or unseen.";
        Details = details(unit) 20 "`#{heading, speed, range, flies, engaged, mustered, cost, formation}`, and for a friend `aggression`, `foe`, `cut_off`, `program` and `tasks`, each `#{kind, x, y, unit}`.";
        Members = members(unit) 20 "Its living soldiers, as `#{x, y, heading, health}`, or robots, as `#{x, y, heading, working, shield, battery, ore, scrap, worms, lamp}`.";
        CanHarm = can_harm(unit, enemy) 10 "Whether one could harm the other, were it near enough.";
        Missiles = missiles() 40 "Robots' missiles in sight, as `#{x, y, heading, seat}`.";
        Wrecks = wrecks() 40 "Every wreck, as `#{x, y, mass}`.";
    }
    Land "The ground" {
        MapSize = map_size() 4 "The map's south-east corner.";
        Terrain = terrain(place) 200 "`#{kind, passable, armour, ore}` for a cell as your team last saw it, or `()` off the map.";
        IsClear = is_clear(from, to) 40 "Whether soldiers could walk straight there; `()` unless all the way is in sight.";
        IsSeen = is_seen(place) 20 "Whether its side sees a place now.";
        IsExplored = is_explored(place) 10 "Whether it ever has.";
    }
    Sum "Places and chance" {
        Place = place(x, y) 2 "`#{x, y}`.";
        Distance = distance(from, to) 8 "Metres between two places.";
        Bearing = bearing(from, to) 8 "Degrees from one to the other: 0 is east and 90 south.";
        Towards = towards(from, to, metres) 12 "The place so far from one towards the other; away, if negative.";
        Offset = offset(place, degrees, metres) 8 "The place so far from another in a direction.";
        Nearest = nearest(places, to) 8 "The item of an array that is nearest to a place, or `()` if it is empty.";
        Middle = middle(places) 8 "Their mean, or `()`.";
        Random = random() 3 "A number from 0 up to 1. The same match gives the same numbers.";
        RandomBelow = random(count) 3 "An integer from 0 up to `count`.";
    }
    Book "The rules" {
        Soldiers = soldier_kinds() 400 "The kinds that it may hire, as `#{name, role, cost, squad, health, speed, range}`; `squad` is the usual count.";
        Designs = stock_designs() 2000 "The names of the stock designs that these rules allow.";
        Figures = figures(design) 600 "A design's figures with its technologies, by the names that `redlamp design --json` gives.";
        Flaws = flaws(design) 600 "What keeps it from being built, as an array of sentences.";
    }
    Army "Before a battle" {
        Funds = funds() 20 "The whole tonnes of resource that it has to spend, in conquest too.";
        Hire = hire(kind) 200 "Hires a squad of the usual size, or one of `[[kind, count], ...]` from front to rear. Blocks until it stands, and gives it.";
        HireSome = hire(kind, count) 200 "The same with so many soldiers.";
        HireRobots = hire_robots(design, count) 500 "The same for a squad of robots.";
        Dismiss = dismiss(who) 100 "Sends squads home. Blocks until their price is back.";
        Deploy = deploy(who, place) 100 "Puts squads round a place in its zone.";
        DeployAlong = deploy(who, from, to) 100 "Puts them along a line.";
        Ready = ready() 10 "Ends its placing, and blocks until the fighting begins. After that it does nothing.";
    }
    Lead "Orders to squads" {
        MoveTo = move_to(who, place) 100 "Go there, and stop for nobody.";
        MoveAlong = move_to(who, from, to) 100 "The same, to stand along a line.";
        AttackMove = attack_move(who, place) 100 "Go there, and fight whoever is met.";
        AttackAlong = attack_move(who, from, to) 100 "The same, to stand along a line.";
        AttackArea = attack_area(who, place) 100 "Fight round a place by their own judgement.";
        Patrol = patrol(who, place) 100 "Go to and fro.";
        Attack = attack(who, unit) 100 "Destroy an enemy, or go and look for a landmark.";
        Guard = guard(who, unit) 100 "Stay with a friend.";
        Breach = breach(who, place) 100 "Break the wall or wreck there.";
        Scale = scale(who, place) 100 "Raise ladders against the wall there, and go up to its rampart.";
        Ram = ram(who, unit) 100 "Robots: drive into an enemy.";
        Mine = mine(who, place) 100 "Robots with drills: mine there.";
        Salvage = salvage(who, place) 100 "Robots with holds: take in the wreck there.";
        Lift = lift(who, unit) 100 "Robots with holds: take in robots, or a building's worms.";
        Dock = dock(who, unit) 100 "Robots: touch a friend, so that power and cargo pass.";
        Unload = unload(who) 100 "Robots with holds: set down the robots in them.";
        Hold = hold(who) 100 "Stand, whatever comes.";
        Stop = stop(who) 100 "Drop everything.";
    }
    Drill "How squads behave" {
        Queue = queue(on) 2 "While true, orders wait behind those that a squad has, as with Shift. It is false as a handler starts.";
        Formation = formation(who, name) 100 "`\"line\"`, `\"wedge\"`, `\"column\"`, `\"square\"` or `\"loose\"`.";
        Aggression = aggression(who, level) 100 "`\"low\"`, `\"normal\"` or `\"high\"`.";
        Program = program(who, name) 100 "Starts a stock program, or a file that it brings, in each robot and each squad of soldiers. `()` ends theirs.";
        SquadProgram = squad_program(who, name) 100 "The same, with one copy for each whole squad.";
    }
    Estate "What it knows in conquest" {
        Economy = economy() 100 "`#{resource, income, outlay, earned, spent, supply, demand, robots, soldiers, robot_cap, soldier_cap}`. Rates are tonnes a game second, and power is MW.";
        Technologies = technologies() 20 "A map of its level in each technology that the rules have.";
        Kinds = building_kinds() 20 "`#{name, purpose, price, mass, width, height, draw, output}` for each kind.";
        Buildings = buildings() 40 "Its own buildings and embryos.";
        BuildingsOf = buildings(kind) 40 "Those of one kind.";
        Building = building(unit) 20 "Any building in sight, or `()`. An enemy's shows no queue.";
        Landmarks = landmarks() 40 "Enemy buildings as its side last saw them: `#{id, x, y, seat, name, purpose, health, level}`, with health in percent.";
        Sites = sites() 100 "Where its team's buildings are going to stand, as `#{x, y, name, seat, by}`.";
        Walls = planned_walls() 20 "The cells that it has still to lay, as `#{x, y, piece}`.";
        Deposits = deposits(place, metres) 200 "Those with ore left within up to 600 m, nearest first, as `#{x, y, ore}`. Each costs 1,000.";
        FindSite = find_site(kind, near) 2000 "The nearest good place within 90 m, or `()`: explored, off the ore, with 6 m open all round. Costs 8 for each metre squared that it had to look.";
        FindSiteWithLane = find_site(kind, near, lane) 2000 "The same with a lane of up to 20 m.";
        CheckSite = check_site(kind, place) 600 "Why founding it there would be refused, or `()`.";
    }
    Build "Orders in conquest" {
        Found = found(kind, place) 600 "Sends an embryo that its command centre carries, or has one made.";
        Unfold = unfold(building, place) 600 "Sends an embryo or a building to stand there, packing first if need be.";
        Pack = pack(who) 100 "Packs buildings up.";
        Work = work(building, job) 200 "Queues `\"worm\"`, `\"repair\"` or `\"upgrade\"`. A job takes its price when it begins, and waits until then.";
        WorkAt = work(building, job, what) 600 "Queues `\"robot\"` with a design, `\"recruit\"` with what `hire(kind)` takes, `\"refill\"` with a squad, `\"research\"` with a technology, or `\"embryo\"` with a kind.";
        Quote = quote(building, job) 200 "`#{price, seconds}` for that work, which is not ordered. It throws as `work` does.";
        QuoteFor = quote(building, job, what) 600 "The same.";
        Pause = pause(building, number) 100 "Lets the jobs behind the one with this number go first.";
        Resume = resume(building, number) 100 "Undoes that.";
        Cancel = cancel(building, number) 100 "Drops a job, and gets back what it has not used.";
        Repeat = repeat(building, on) 100 "Sets whether finished jobs go to the back of its queue.";
        Rally = rally(building, place) 100 "Sets where what it makes is sent; with `()`, out in front of it.";
        Wall = wall(from, to) 200 "Plans a line of wall, and gives how many of its cells can be laid.";
        Gate = gate(from, to) 200 "The same for one gate, which takes only its direction from `to`.";
        ClearWall = clear_wall(from, to) 200 "Pulls down its own walls along a line, and drops the plans there.";
        Chore = chore(name, program) 100 "Replaces its robots' program for `\"miner\"`, `\"hauler\"` or `\"recharge\"`, or with `()` ends it.";
    }
}

/// The handlers, in the order of their table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum On {
    Refused,
    Attacked,
    Lost,
    Destroyed,
    Arrived,
    NoRoute,
    PowerLost,
    ProgramStopped,
    WallBroken,
    Unfolded,
    Finished,
    Stalled,
    ShutDown,
    PowerShort,
    Defeated,
}

#[rustfmt::skip]
impl Interface for BotApi {
    const CALLS: &'static [SystemCall] = CALLS;
    const HANDLERS: &'static [Handler] = &[
        handler("on_refused", &["reason"], "An order was refused when its time came."),
        handler("on_attacked", &["squad"], "One of its own that had been left in peace was hit."),
        handler("on_lost", &["squad"], "One of its own was destroyed."),
        handler("on_destroyed", &["squad"], "An enemy was seen to be destroyed."),
        handler("on_arrived", &["squad"], "A squad has finished its last order."),
        handler("on_no_route", &["squad"], "A squad has no way to its goal, and is going as near as it can."),
        handler("on_power_lost", &["squad"], "A robot's battery ran out."),
        handler("on_program_stopped", &["squad", "error"], "A squad's program was stopped by an exception, which `error` gives as text."),
        handler("on_wall_broken", &["place"], "A cell in sight lost its last hit point."),
        handler("on_unfolded", &["building"], "One of its buildings stands, and can work."),
        handler("on_finished", &["building", "job", "what"], "A job is done. For a robot, a recruit or a refill, `what` is the squad."),
        handler("on_stalled", &["building", "stall"], "A building cannot get on."),
        handler("on_shut_down", &["building"], "A building has fallen below half of its mass."),
        handler("on_power_short", &[], "Its base has begun to ask for more power than it has."),
        handler("on_defeated", &["side"], "Another side has lost its last command centre."),
    ];
}

impl BotApi {
    /// Every system call and handler, as tables in Markdown.
    pub fn reference() -> String {
        reference::interface::<Self>(SECTIONS)
    }
}
