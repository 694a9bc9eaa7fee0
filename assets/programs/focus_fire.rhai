// For a squad of robots: one picks the weakest enemy in range and tells the others, so that all
// shoot at it. Shields recover, so a kill is worth more than the same damage spread about.
// It never moves a robot, so the squad takes orders as usual.

fn main() {
    // The one with the lowest id calls the shots.
    this.elders = squadmates().map(|mate| mate.id).filter(|other| other < id());
    while !this.elders.is_empty() { wait(100); }
    loop {
        let nearest = wait_for_enemy();
        // Only the nearer ones: they take less turning to, and are in the others' range too.
        let reach = min(weapon_range(), nearest.distance + 15);
        let foes = enemies(reach).filter(|foe| foe.kind == "robot");
        if foes.is_empty() {
            wait(30);
            continue;
        }
        let weakest = foes.reduce(|best, foe| if foe.shield < best.shield { foe } else { best }, foes[0]).id;
        set_target(weakest);
        broadcast(weakest);
        // Until it is gone or out of range.
        loop {
            wait(15);
            let foe = contact(weakest);
            if foe == () || foe.distance > weapon_range() { break; }
        }
    }
}

fn on_message(target) {
    set_target(target);
}

fn on_friend_lost(lost) {
    this.elders.retain(|elder| elder != lost);
}
