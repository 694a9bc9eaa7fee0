// Looks for the enemy, and keeps it in sight from a safe distance.

fn main() {
    let starts = enemy_starts();
    loop {
        let foe = nearest_threat();
        if foe == () {
            head_for(if starts.is_empty() || is_explored(starts[0]) { unexplored() } else { starts[0] });
            if !starts.is_empty() && is_explored(starts[0]) { starts.shift(); }
            wait_for_enemy(150);
        } else {
            let safe = max(foe.range + 25, 0.7 * sight());
            if foe.distance < safe { head_for(towards(foe, foe.distance - safe - 10)); } else { stop(); }
            wait(30);
        }
    }
}

// A place that its side has not seen, or any place once it has seen them all.
fn unexplored() {
    let spot;
    for attempt in 0..10 {
        spot = offset(position(), random(360), sight() * (1 + attempt * 0.3));
        let edge = map_size();
        spot = place(min(max(spot.x, 5), edge.x - 5), min(max(spot.y, 5), edge.y - 5));
        if !is_explored(spot) { break; }
    }
    spot
}
