// Vectors as small maps, with square roots and angles.
fn towards(from, to, speed) {
    let dx = to.x - from.x;
    let dy = to.y - from.y;
    let far = max(sqrt(dx * dx + dy * dy), 0.5);
    #{ x: from.x + dx / far * speed, y: from.y + dy / far * speed }
}
let at = #{ x: 0.0, y: 0.0 };
for i in 0..60000 {
    let angle = i * 0.001;
    at = towards(at, #{ x: 100.0 * cos(angle), y: 100.0 * sin(angle) }, 0.07);
}
to_int(abs(at.x)) * 1000 + to_int(abs(at.y))
