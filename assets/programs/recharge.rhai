// Goes to the nearest building before its battery runs out, and then comes back.
// Every other robot that runs on a battery starts a conquest with this.
// An order that is given while it is low is obeyed all the same.

fn main() {
    loop {
        wait(30);
        if this.overruled == true && has_orders() { continue; }
        this.overruled = false;
        let charger = buildings().find(|building| building.working);
        if charger == () || !this.is_low(charger) { continue; }
        let post = position();
        this.leaving = true;
        try {
            take_command();
            if dock(charger) && !has_orders() { move_to(post); }
        } catch {
            wait(100);
        }
        this.leaving = false;
        release();
    }
}

// Whether it has only enough to get there, with half as much again and a little to spare.
fn is_low(charger) {
    if this.drain == () { this.drain = figures().full_draw - figures().reactor_output; }
    let needed = 1.5 * this.drain * charger.distance / speed() + 0.1 * battery_capacity();
    battery() < min(needed, 0.6 * battery_capacity())
}

fn on_order(order) {
    if this.leaving == true { this.overruled = true; }
}
