// For a robot with a cannon: when a missile is launched at it, it drops its target, saves its
// shots, and tracks missiles by hand until the sky is clear. It never moves the robot.

fn on_missile() {
    if barrels().is_empty() { return; }
    loop {
        let missile = missiles().get(0);
        if missile == () { break; }
        aim_cannon(missile);
        // Far off, it need not look on every tick.
        wait(if fire(missile) || missile.distance < weapon_range() + 10 { 2 } else { 8 });
    }
    auto_aim();
}
