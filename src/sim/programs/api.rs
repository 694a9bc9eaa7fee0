//! The system calls and handlers, with their costs. The reference is generated from these tables.

use super::Happening;
use crate::script::{Handler, Interface, SystemCall, calls, handler};

/// What the programs of robots and squads are compiled against.
pub struct Api;

calls! {
    Own "Itself" {
        Me = me() 10 "Its own contact.";
        Id = id() 2 "The number that names it in `send` and `contact`.";
        Now = now() 2 "The tick. Ten make a game second.";
        Position = position() 4 "Its place, as `#{x, y}`.";
        Heading = heading() 2 "The way that it faces, in degrees.";
        Speed = speed() 2 "Its top speed, in m/s.";
        Sight = sight() 2 "How far it sees, in metres.";
        Range = weapon_range() 2 "How far its main weapon reaches, in metres.";
        Strength = strength() 3 "The share of its squad that is left, from 0 to 1.";
        IsMoving = is_moving() 2 "Whether it is on its way somewhere.";
        HasOrders = has_orders() 2 "Whether it is carrying out an order of its owner's.";
        Budget = budget() 2 "What a program may spend each tick.";
    }
    Part "A robot's parts" {
        Figures = figures() 40 "Its design's figures, by the names that `redlamp design --json` gives.";
        Shield = shield() 3 "The MJ in its shield.";
        ShieldCapacity = shield_capacity() 3 "The most that its shield holds.";
        Battery = battery() 3 "The MJ in its battery.";
        BatteryCapacity = battery_capacity() 3 "The most that its battery holds.";
        PowerDraw = power_draw() 6 "The MW that it draws now.";
        HasPower = has_power() 2 "False while it is dark or in a hold.";
        Cargo = cargo() 8 "The tonnes in its hold, as `#{ore, scrap, robots, worms, room}`.";
        Barrels = barrels() 30 "For each barrel, its charge from 0 to 1. At 1 it is ready.";
        Rails = rails() 30 "The same for each rail.";
        Discharger = discharger() 12 "The same for the discharger, or `()` with none.";
        CannonHeading = cannon_heading() 2 "The way that its cannon points, in degrees.";
        LauncherHeading = launcher_heading() 2 "The way that its launcher points.";
    }
    Look "What its side sees" {
        VisibleUnits = visible_units() 100 "Every friend and enemy that its side sees, nearest first, up to 100.";
        Enemies = enemies() 40 "The enemies within its sight or its weapons' reach, likewise.";
        EnemiesWithin = enemies(metres) 40 "Those that its side sees within a distance.";
        Friends = friends() 40 "The friends within its sight.";
        FriendsWithin = friends(metres) 40 "Those within a distance.";
        NearestEnemy = nearest_enemy() 30 "The first of `enemies()` that it could harm, or `()`.";
        NearestEnemyWithin = nearest_enemy(metres) 30 "The same within a distance.";
        NearestThreat = nearest_threat() 30 "The first of `enemies()`, whether or not it could harm it, or `()`.";
        NearestFriend = nearest_friend() 30 "The nearest friend at any distance, or `()`.";
        Squadmates = squadmates() 10 "The other robots of its squad.";
        Missiles = missiles() 20 "Enemy missiles within its sight, or within 150 m if their launcher is seen; nearest first.";
        Wrecks = wrecks() 30 "The wrecks within its sight, as `#{x, y, mass, distance}`, nearest first.";
        WrecksWithin = wrecks(metres) 30 "The same within up to 300 m, of those that its team has seen.";
        Contact = contact(unit) 10 "A fresh contact for a contact or an id; `()` if it is gone or unseen.";
        Target = target() 10 "What it is shooting at, or `()`.";
        Attacker = attacker() 20 "The nearest of those who last shot at its squad, if they are in sight.";
    }
    Detail "More about a unit" {
        Name = name(unit) 10 "Its design's name, its soldiers' kind, or `missile`. Like the rest here, `()` if it is gone or unseen.";
        Heading = heading(unit) 8 "The way that it faces, in degrees.";
        Speed = speed(unit) 8 "Its top speed if it is moving, and otherwise 0; for a squad, how fast it moves.";
        Count = count(unit) 8 "How many soldiers it has; 1 for anything else.";
        Flies = flies(unit) 8 "Whether it is in the air.";
    }
    Land "The ground" {
        Terrain = terrain(place) 30 "`#{kind, passable, armour, ore, wreck}` for an explored cell within 100 m, or `()`.";
        FindOre = find_ore(metres) 30 "The nearest explored cell of a deposit within up to 60 m, or `()`.";
        IsClear = is_clear(place) 20 "Whether it could go straight there. Only the first 100 m are looked at.";
        MapSize = map_size() 4 "The map's south-east corner.";
        Starts = enemy_starts() 20 "Where each enemy seat began.";
        IsExplored = is_explored(place) 10 "Whether its side has ever seen a place.";
    }
    Base "The base, in conquest" {
        Buildings = buildings() 40 "Its own side's buildings that stand, nearest first, as `#{id, x, y, distance, purpose, working, damaged, worms}`.";
        NearestRefinery = nearest_refinery() 40 "The nearest of those that has room for its cargo and for all that is on its way there, or `()`.";
        FindDeposit = find_deposit() 200 "A rich cell to mine, within 250 m of its nearest refinery and no nearer to an enemy's start: the nearest, unless other miners crowd it. `()` with none.";
        FindDepositBut = find_deposit(places) 200 "The same, but for the deposits at an array of places.";
    }
    Sum "Places and chance" {
        Place = place(x, y) 2 "`#{x, y}`.";
        Distance = distance(place) 8 "Metres from it to a place.";
        Between = distance(from, to) 8 "Metres between two places.";
        Bearing = bearing(place) 6 "Degrees from it to a place: 0 is east and 90 south.";
        Towards = towards(place, metres) 12 "The place so far from it towards another; away, if negative.";
        Offset = offset(place, degrees, metres) 8 "The place so far from another in a direction.";
        Random = random() 3 "A number from 0 up to 1. The same match gives the same numbers.";
        RandomBelow = random(count) 3 "An integer from 0 up to `count`.";
    }
    Move "Moving and working" {
        MoveTo = move_to(place) 100 "Blocks until it is there. Like the other calls here that block, it throws `ErrorNoRoute` if there is no way.";
        MoveToXy = move_to(x, y) 100 "The same.";
        HeadFor = head_for(place) 100 "Sets off, and does not block.";
        Drive = drive(degrees, throttle) 10 "Robots: turns to a heading and drives by hand, at -1 to 1 of top speed, into whatever is there. Does not block.";
        Stop = stop() 10 "Stands where it is.";
        Attack = attack(unit) 60 "Closes in and fights. Blocks until the enemy is gone or unseen; true if it is gone.";
        Ram = ram(unit) 60 "The same by driving into it.";
        Breach = breach(place) 60 "Blocks until the wall or wreck there is gone.";
        Scale = scale(place) 60 "Soldiers on foot raise ladders against the wall there. Blocks until they are on its rampart.";
        Mine = mine(place) 100 "Blocks until its hold is full, or there is no more ore near.";
        Salvage = salvage(place) 100 "Takes in the wreck there, as far as it has room.";
        Lift = lift(unit) 60 "Takes a robot into its hold, or a worm from a building.";
        Dock = dock(unit) 60 "Touches a friend or a building, and blocks while power or cargo passes.";
        Unload = unload() 20 "Sets down the robots in its hold.";
        TakeCommand = take_command() 10 "Drops its owner's order, so that the program may move it.";
        Release = release() 10 "Robots: goes back to moving with its squad.";
    }
    Lead "Only for a squad" {
        AttackMove = attack_move(place) 100 "Goes there, fighting whoever is met. Blocks.";
        AttackArea = attack_area(place) 100 "Fights round a place by its own judgement, until told otherwise.";
        Patrol = patrol(place) 100 "Goes to and fro, until told otherwise.";
        Guard = guard(unit) 60 "Stays with a friend, until told otherwise.";
        Hold = hold() 20 "Stands, whatever comes.";
        Formation = formation(name) 60 "`\"line\"`, `\"wedge\"`, `\"column\"`, `\"square\"` or `\"loose\"`.";
        Aggression = aggression(level) 10 "`\"low\"`, `\"normal\"` or `\"high\"`.";
    }
    Gun "A robot's weapons" {
        SetTarget = set_target(unit) 10 "Its weapons take this enemy whenever they can; `()` ends that.";
        HoldFire = hold_fire(on) 4 "While true, weapons fire only when the program fires them.";
        AimCannon = aim_cannon(at) 8 "Turns the cannon to a place or to degrees, and leaves firing it to the program.";
        AimLauncher = aim_launcher(at) 8 "The same for the launcher.";
        AutoAim = auto_aim() 4 "Hands both mounts back.";
        CanHit = can_hit(target) 30 "Whether a unit, missile or place is in range of its cannon, with nothing between.";
        Fire = fire(target) 30 "Fires the first ready barrel as the next tick begins. False if none is, or the cannon does not bear.";
        FireBarrel = fire(barrel, target) 30 "The same with one barrel, counted from 0.";
        Launch = launch(target) 100 "Launches from the first ready rail, the way the launcher points. With `()` it does not home.";
        LaunchRail = launch(rail, target) 100 "The same from one rail.";
        LaunchFused = launch(rail, target, metres, blast) 100 "The same; after so many metres it destroys itself, with or without a blast.";
        Discharge = discharge(unit) 30 "Shocks an enemy in reach as the next tick begins.";
    }
    Time "Waiting, timers and messages" {
        WaitOne = wait() 1 "Blocks until the next tick.";
        Wait = wait(ticks) 2 "Blocks for so many ticks. Waiting costs nothing.";
        WaitForEnemy = wait_for_enemy() 30 "Blocks until `nearest_enemy()` has one, and gives it.";
        WaitForEnemyUpTo = wait_for_enemy(ticks) 30 "The same, but gives `()` after so many ticks.";
        SetTimer = set_timer(name, ticks) 12 "Calls `on_timer(name)` once, after so many ticks.";
        Every = every(name, ticks) 12 "The same again and again.";
        CancelTimer = cancel_timer(name) 8 "Ends a timer.";
        Send = send(unit, message) 60 "Sends any value to a friend's program. False if it has none; throws `ErrorMailboxFull`.";
        Broadcast = broadcast(message) 30 "Sends it to each squad-mate with room for it, and says to how many.";
        BroadcastWithin = broadcast(message, metres) 40 "The same to every friend within a distance.";
    }
    Draw "Drawing for its owner" {
        Pen = pen(red, green, blue) 10 "The colour of what is drawn next, each part from 0 to 255.";
        Line = draw_line(from, to) 40 "A drawing stays until it is cleared, or is the oldest of 32.";
        Circle = draw_circle(place, metres) 40 "A circle of that radius.";
        Text = draw_text(place, text) 40 "Any value, as `print` shows it.";
        Clear = clear_drawings() 10 "Removes them all.";
    }
}

/// The handlers, in the order of their table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum On {
    Hit,
    EnemySeen,
    Order,
    Missile,
    Collision,
    PowerLost,
    FriendLost,
    Timer,
    Message,
}

impl Interface for Api {
    const CALLS: &'static [SystemCall] = CALLS;
    const HANDLERS: &'static [Handler] = &[
        handler("on_hit", &["hit"], "It was hit. `hit.energy` is the MJ since it was last told."),
        handler(
            "on_enemy_seen",
            &["enemy"],
            "An enemy that it could harm came into sight, where there was none.",
        ),
        handler(
            "on_order",
            &["order"],
            "Its owner gave an order: `#{kind, x, y, unit}`, with `()` for what does not apply.",
        ),
        handler(
            "on_missile",
            &["missile"],
            "A missile that is meant for it, or the launcher of one, has been seen.",
        ),
        handler("on_collision", &[], "It rammed something, or was rammed."),
        handler("on_power_lost", &[], "Its battery ran out."),
        handler("on_friend_lost", &["id"], "A robot of its squad was destroyed."),
        handler("on_timer", &["name"], "A timer is due."),
        handler("on_message", &["message", "sender"], "A message came. `sender` is an id."),
    ];
}

impl Api {
    /// Every system call and handler, as tables in Markdown.
    pub fn reference() -> String {
        crate::script::reference::interface::<Self>(SECTIONS)
    }

    /// Whether a call is `wait`, which is the one that needs no world.
    pub fn waits(call: usize) -> bool {
        matches!(ALL.get(call), Some(Call::Time(Time::Wait | Time::WaitOne)))
    }
}

impl Happening {
    pub fn handler(self) -> On {
        match self {
            Self::Hit(_) => On::Hit,
            Self::EnemySeen => On::EnemySeen,
            Self::Ordered(_) => On::Order,
            Self::Missile(_) => On::Missile,
            Self::Collision => On::Collision,
            Self::PowerLost => On::PowerLost,
            Self::FriendLost(_) => On::FriendLost,
        }
    }
}

impl super::Crew {
    #[inline]
    pub fn handles(&self, on: On) -> bool {
        self.handlers >> on as u16 & 1 == 1
    }
}
