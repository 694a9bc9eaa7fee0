// Picks the best of some contacts again and again, comparing strings and squared distances.
let contacts = [];
for i in 0..60 {
    let kind = ["tank", "scout", "miner"][i % 3];
    contacts.push(#{ id: i, kind: kind, x: i * 13 % 50 + 0.5, y: i * 7 % 40 + 0.25, hp: 50 + i });
}
let total = 0;
for tick in 0..2500 {
    let x = tick % 50 + 0.5;
    let y = tick % 37 + 0.5;
    let best;
    let lowest = 1000000.0;
    for c in contacts {
        if c.kind == "miner" { continue; }
        let dx = c.x - x;
        let dy = c.y - y;
        let score = dx * dx + dy * dy + c.hp * 0.5;
        if score < lowest { lowest = score; best = c; }
    }
    total += best.id;
}
total
