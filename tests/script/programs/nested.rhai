// Updates maps within maps, by field, by position and through a method.
fn hurt(by) {
    this.stats.hp -= by;
    if this.stats.hp <= 0 { this.stats.hp = 100; this.stats.deaths += 1; }
}
let world = #{ units: [], sides: #{ red: #{ score: 0 }, blue: #{ score: 0 } } };
for i in 0..200 {
    let side = if i % 2 == 0 { "red" } else { "blue" };
    world.units.push(#{ side: side, at: #{ x: i, y: 0 }, stats: #{ hp: 100, deaths: 0 } });
}
for tick in 0..400 {
    for i in 0..world.units.len() {
        world.units[i].at.x = (world.units[i].at.x + tick) % 97;
        world.units[i].at.y += 1;
        world.units[i].hurt(i % 9);
        world.sides[world.units[i].side].score += world.units[i].at.x;
    }
}
world.sides.red.score + 2 * world.sides.blue.score + world.units[8].stats.deaths
