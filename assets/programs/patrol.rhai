// Goes round the places that it has been sent to, and fights what it meets. Send it to a few in
// turn to mark out its beat; Stop clears them.

fn main() {
    this.beat = [position()];
    this.next = 0;
    loop {
        try {
            let foe = nearest_enemy();
            if foe != () && foe.id != this.beyond_reach {
                try { attack(foe); } catch { this.beyond_reach = foe.id; }
            } else if this.beat.len() < 2 {
                wait(20);
            } else {
                this.next = (this.next + 1) % this.beat.len();
                this.walking = true;
                move_to(this.beat[this.next]);
                this.walking = false;
            }
        } catch {
            // An enemy came, or there is no way to that place.
            this.walking = false;
            wait(5);
        }
    }
}

fn on_enemy_seen() {
    if this.walking == true { throw "contact"; }
}

fn on_order(order) {
    if order.kind == "stop" { this.beat = [position()]; }
    if order.x != () { this.beat.push(place(order.x, order.y)); }
}
