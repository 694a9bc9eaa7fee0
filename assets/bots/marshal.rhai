// A complete bot, to read and to fork: `redlamp script stock --bot marshal > mine.rhai`.

// A design is laid out as its file would be. This one is light, and cuts down infantry.
const LANCER = #{
    name: "Lancer",
    hull: #{ type: "tracked", mass: 60 },
    reactor: #{ mass: 10.5 },
    radar: #{ mass: 0.3 },
    shield: #{ mass: 8, split: #{ capacity: 0.8, recovery: 0.2 } },
    cannon: #{ barrels: 2, barrel_mass: 5, split: #{ range: 0.6, shot: 0.17, reload: 0.23 } },
};

// Metres from the enemy at which squads stop marching, and use their own judgement.
const CONTACT = 85;

// The tonnes of troops that it gathers for an attack in conquest.
const WAVE = 1500;

fn main() {
    this.leads = enemy_starts();
    if phase() == "placement" { pick_army(); }
    ready();
    loop {
        let army = squads().filter(|it| it.armed);
        if mode() == "conquest" {
            // What is refused now is asked for again next time.
            try { run_base(); } catch (e) { print(e.message); }
            army = this.muster(army);
        }
        this.advance(army);
        wait(30);
    }
}

// ---- Before a battle

// Swaps the army that it is handed for robots and foot, with archers behind them.
fn pick_army() {
    dismiss(squads());
    // A large army has larger squads, so that there are not too many to command.
    let times = min(max(funds() / 6000, 1), 5);
    if flaws(global::LANCER).is_empty() {
        let price = 2 * times * figures(global::LANCER).cost;
        for n in 0..(funds() * 0.35 / price).to_int() {
            program(hire_robots(global::LANCER, 2 * times), "focus_fire");
        }
    }
    let kinds = soldier_kinds().filter(|it| it.role in ["sword", "spear", "archer"]);
    for n in 0..200 {
        let kind = kinds[n % kinds.len];
        let count = min(min(kind.squad * times, 200), funds() / kind.cost);
        if count < 5 { break; }
        hire(kind.name, count);
    }
    draw_up(squads().filter(|it| it.role == "robot"), 0.3);
    draw_up(squads().filter(|it| it.role in ["sword", "spear"]), 0.1);
    draw_up(squads().filter(|it| it.role == "archer"), -0.1);
}

// Puts squads in a line across its zone, a share of the way to the front.
fn draw_up(rank, ahead) {
    let home = me();
    let centre = offset(home, home.facing, ahead * home.zone);
    let wing = min(8 * rank.len, 0.8 * home.zone);
    deploy(rank, offset(centre, home.facing - 90, wing), offset(centre, home.facing + 90, wing));
}

// ---- In conquest

// Does the first thing that the base needs. Miners find their own ore.
fn run_base() {
    let home = me();
    let power = economy();
    let miners = squads().filter(|it| it.chore == "miner").len;
    let refineries = count("refinery");
    let factory = idle("factory");
    if count("power_plant") == 0 || (power.demand > power.supply && count("power_plant") < refineries) {
        build("power_plant", offset(home, home.facing, -25));
    } else if refineries == 0 || (refineries < 2 && miners >= 4) {
        let ore = deposits(home, 100).find(|it| buildings("refinery").all(|own| distance(own, it) > 30));
        build("refinery", ore ?? home);
    } else if count("factory") == 0 {
        build("factory", offset(home, home.facing + 70, 28));
    } else if count("muster_hall") == 0 {
        build("muster_hall", offset(home, home.facing - 70, 28));
    } else if miners < 4 * refineries {
        if factory != () { work(factory, "robot", if flaws("Miner").is_empty() { "Miner" } else { "Mole" }); }
    } else if funds() >= 200 {
        let hall = idle("muster_hall");
        if factory != () && random(3) == 0 && flaws(global::LANCER).is_empty() {
            work(factory, "robot", global::LANCER);
        } else if hall != () {
            work(hall, "recruit", ["swordsman", "archer"][random(2)]);
        }
    }
}

// How many buildings of a kind it has, or is going to.
fn count(kind) {
    let seat = me().seat;
    let coming = sites().filter(|it| it.name == kind && it.seat == seat);
    buildings(kind).filter(|it| it.form != "embryo").len + coming.len
}

fn idle(kind) { buildings(kind).find(|it| it.working && it.jobs.is_empty()) }

fn build(kind, near) {
    let site = find_site(kind, near);
    if site != () { found(kind, site); }
}

// The troops that are to march: all of them once there are enough, or while the base is in danger.
fn muster(army) {
    let worth = army.reduce(|sum, it| sum + it.strength, 0);
    this.marching = worth >= global::WAVE || (this.marching == true && worth > global::WAVE / 4);
    if this.marching || enemies(me(), 90).some(|it| it.armed) { return army; }
    let camp = offset(me(), me().facing, 45);
    attack_move(army.filter(|it| distance(it, camp) > 60 && it.task == "idle"), camp);
    []
}

fn on_finished(building, job, what) {
    if job == "robot" && what.armed { program(what, "kite"); }
}

// ---- Fighting

// Marches on the nearest armed enemy, a command centre, or the next place where either may be.
fn advance(army) {
    if army.is_empty() { return; }
    let here = middle(army);
    let seen = enemies();
    let foe = nearest(seen.filter(|it| it.armed), here);
    let centre = nearest(landmarks().filter(|it| it.purpose == "command"), here);
    if centre != () && (foe == () || distance(foe, here) > global::CONTACT) && squad(centre) != () {
        return attack(army.filter(|it| it.task != "attack"), centre);
    }
    let goal = foe ?? centre ?? nearest(seen, here) ?? this.next_lead(army);
    let moved = this.goal == () || distance(goal, this.goal) > 30;
    if moved { this.goal = goal; }
    let close = foe != () && distance(nearest(army, foe), foe) < global::CONTACT;
    let task = if close { "attack_area" } else { "attack_move" };
    let due = army.filter(|it| (moved || it.task != task) && !details(it).engaged);
    if close { attack_area(due, goal); } else { attack_move(due, goal); }
}

// An enemy's start that it has not been to; after those, anywhere between the starts.
fn next_lead(army) {
    if distance(nearest(army, this.leads[0]), this.leads[0]) < 30 || this.barred == true {
        this.barred = false;
        this.leads.shift();
        if this.leads.is_empty() { this.leads.push(offset(middle(sides()), random(360), random(200))); }
    }
    this.leads[0]
}

fn on_no_route() { this.barred = true; }
