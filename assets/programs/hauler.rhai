// Brings wrecks to a refinery, and shares a factory's repair worms out among the other buildings.
// Every hauler in a conquest starts with this. Told to stop or hold, it rests until its next order.

// How far it goes for a wreck, and how near to one an enemy may be, in metres.
const RANGE = 200;
const WARY = 60;

fn main() {
    this.home = position();
    this.shunned = [];
    loop {
        try {
            if this.resting == true || has_orders() || !(this.salvage_one() || deliver() || ferry()) {
                // With nothing to do it keeps out of the way.
                if this.resting != true && distance(this.home) > 20 { head_for(this.home); }
                wait(40);
            }
        } catch (fault) {
            if fault.error != "ErrorNoRoute" && fault.error != "ErrorRefused" { throw fault; }
            // There is no way to that wreck, so it leaves it.
            this.shunned.push(this.wreck ?? position());
            if this.shunned.len() > 32 { this.shunned.shift(); }
            wait(40);
        }
    }
}

// Each of these does one errand, and says whether there was one to do.

fn salvage_one() {
    if cargo().room < 10 { return false; }
    let foes = enemies(global::RANGE + global::WARY);
    for wreck in wrecks(global::RANGE) {
        let shunned = this.shunned.some(|spot| distance(wreck, spot) < 1);
        let guarded = foes.some(|foe| distance(foe, wreck) < global::WARY);
        if !shunned && !guarded && distance(wreck, this.home) < global::RANGE {
            this.wreck = wreck;
            salvage(wreck);
            return true;
        }
    }
    false
}

fn deliver() {
    let refinery = if cargo().ore + cargo().scrap > 0.1 { nearest_refinery() };
    refinery != () && dock(refinery)
}

fn ferry() {
    let base = buildings();
    let needy = ();
    for building in base {
        if needy == () || plenty(building) < plenty(needy) { needy = building; }
    }
    if needy == () { return false; }
    if cargo().worms > 0 {
        let before = cargo().worms;
        return dock(needy) && cargo().worms < before;
    }
    let least = plenty(needy) + 1;
    let source = base.find(|it| it.purpose == "factory" && it.worms > 0 && plenty(it) > least);
    source != () && lift(source)
}

// How well off for worms a building is. One that is damaged needs more, and a factory can spare its last.
fn plenty(building) {
    let count = building.worms;
    if building.damaged { count -= 3; }
    if building.purpose == "factory" { count += 1; }
    if building.purpose == "command" { count -= 1; }
    count
}

fn on_order(order) {
    this.resting = order.kind == "stop" || order.kind == "hold";
    if order.kind == "move" { this.home = place(order.x, order.y); }
}
