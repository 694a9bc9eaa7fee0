// Finds ore, and hauls it to a refinery. Every miner in a conquest starts with this.
// Sent to mine somewhere, it keeps to that place. Told to stop or hold, it rests until its next order.

fn main() {
    this.shunned = [];
    this.pause = 0;
    loop {
        try {
            if this.resting == true || has_orders() || now() < this.pause {
                wait(10);
            } else if this.moved == true {
                // It was sent away for a reason, so it does not hurry back.
                this.moved = false;
                this.pause = now() + 300;
            } else if battery() < 0.2 * battery_capacity() {
                recharge();
            } else if cargo().room < 1 {
                this.haul();
            } else {
                this.dig();
            }
        } catch (fault) {
            if fault.error != "ErrorNoRoute" && fault.error != "ErrorRefused" { throw fault; }
            // It found no way there, or no ore. For a while it tries other places.
            this.shunned.push(this.goal ?? position());
            if this.shunned.len() > 8 { this.shunned.shift(); }
            set_timer("forget", 6000);
            this.site = ();
            try { move_to(offset(position(), random(360), 15)); } catch { wait(50); }
        }
    }
}

fn on_timer() {
    this.shunned = [];
}

fn dig() {
    let before = cargo().ore;
    this.goal = this.site ?? find_deposit(this.shunned) ?? plain_ground();
    this.aside = false;
    if !mine(this.goal) { return; }
    if cargo().ore == before { wait(10); }
    // A place that it was given is kept while there is a deposit by it.
    if this.site != () { this.site = find_ore(12); }
}

// With no deposit left, any ground has a little.
fn plain_ground() {
    let spot;
    for attempt in 0..12 {
        spot = offset(position(), random(360), 20 + 5 * attempt);
        let ground = terrain(spot);
        if ground != () && ground.passable && ground.ore > 0 { break; }
    }
    spot
}

fn haul() {
    let refinery = nearest_refinery();
    let shunned = this.shunned;
    let open = |it| !shunned.some(|spot| distance(spot, it) < 1);
    if refinery != () && !open.call(refinery) {
        refinery = buildings().find(|it| it.purpose == "refinery" && it.working && open.call(it)) ?? refinery;
    }
    if refinery != () {
        this.goal = refinery;
        dock(refinery);
    } else if this.aside != true {
        // Every refinery is full, so it waits where it is in nobody's way.
        this.aside = true;
        move_to(offset(position(), random(360), 20));
    } else {
        wait(20 + random(20));
    }
}

fn recharge() {
    let charger = buildings().find(|building| building.working);
    if charger != () { dock(charger); }
    wait(10);
}

fn on_order(order) {
    this.resting = order.kind == "stop" || order.kind == "hold";
    this.moved = order.kind == "move";
    if order.kind == "mine" { this.site = place(order.x, order.y); }
    this.pause = 0;
}
