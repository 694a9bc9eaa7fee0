// Finds ore, and hauls it to a refinery. Every miner in a conquest starts with this.
// Sent to mine somewhere, it keeps to that place. Told to stop or hold, it rests until its next order.

fn main() {
    loop {
        try {
            if this.resting == true || has_orders() {
                wait(10);
            } else if this.moved == true {
                // It was sent away for a reason, so it does not hurry back.
                this.moved = false;
                wait(300);
            } else if battery() < 0.2 * battery_capacity() {
                recharge();
            } else if cargo().room < 1 {
                this.haul();
            } else {
                this.dig();
            }
        } catch (fault) {
            if fault.error != "ErrorNoRoute" && fault.error != "ErrorRefused" { throw fault; }
            // It found no way there, or no ore. It gets clear of the spot, and tries afresh.
            this.site = ();
            try { move_to(offset(position(), random(360), 15)); } catch { wait(50); }
        }
    }
}

fn dig() {
    let before = cargo().ore;
    let site = this.site ?? find_deposit() ?? plain_ground();
    this.aside = false;
    if !mine(site) { return; }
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
    if refinery != () {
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
    // These two orders would never end, so it carries them out in its own way.
    if order.kind == "mine" { take_command(); }
    if order.kind == "dock" && order.unit?.kind == "building" {
        take_command();
        try { dock(order.unit); } catch {}
    }
}
