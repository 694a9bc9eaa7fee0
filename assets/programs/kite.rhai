// Fights from the edge of its range, and backs away from whatever it outranges.

fn main() {
    let range = weapon_range();
    loop {
        let foe = wait_for_enemy();
        if foe.distance > range {
            head_for(towards(foe, foe.distance - 0.9 * range));
        } else if foe.range < 0.8 * range && foe.distance < 0.8 * range {
            head_for(towards(foe, -20));
        } else {
            // It has as long a reach as ours, so there is nothing to gain by moving.
            stop();
            wait(40);
        }
        wait(25);
    }
}
