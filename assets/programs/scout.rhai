// Looks for the enemy, and keeps it in sight from a safe distance.

fn main() {
    let leads = enemy_starts();
    loop {
        let foe = nearest_threat();
        if foe == () {
            head_for(leads.get(0) ?? unexplored());
            wait_for_enemy(150);
            // It has seen that place, or can get no nearer to it.
            if !leads.is_empty() && (is_explored(leads[0]) || !is_moving()) { leads.shift(); }
        } else {
            leads = [place(foe.x, foe.y)];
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
