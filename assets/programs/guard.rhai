// Guards the place where it was last sent. It fights whatever comes, but is not lured away.

// How far from its post it follows an enemy, in metres.
const LEASH = 40;

fn main() {
    this.post = position();
    loop {
        try {
            let foe = wait_for_enemy();
            if distance(foe, this.post) > global::LEASH + weapon_range() {
                wait(20);
                continue;
            }
            every("leash", 60);
            attack(foe);
            cancel_timer("leash");
            if nearest_enemy(weapon_range()) == () { move_to(this.post); }
        } catch {
            cancel_timer("leash");
            try { move_to(this.post); } catch { this.post = position(); }
        }
    }
}

// What a handler throws is caught in `main`, where that is waiting.
fn on_timer() {
    if distance(this.post) > global::LEASH && !has_orders() { throw "too far"; }
}

fn on_order(order) {
    this.post = if order.x == () { position() } else { place(order.x, order.y) };
}
