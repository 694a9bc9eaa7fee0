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

fn main() {
    this.leads = enemy_starts();
    if phase() == "placement" { pick_army(); }
    ready();
    loop {
        this.advance(squads().filter(|it| it.armed));
        wait(30);
    }
}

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

// Marches on the nearest enemy in sight, or else on the next place where one may be.
fn advance(army) {
    if army.is_empty() { return; }
    let here = middle(army);
    let foe = nearest(enemies(), here);
    let goal = foe ?? this.next_lead(army);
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
