// Conway's Life on a board that wraps round.
fn next(cells, n) {
    let after = [];
    for y in 0..n {
        for x in 0..n {
            let near = 0;
            for dy in -1..=1 {
                for dx in -1..=1 { near += cells[(y + dy + n) % n * n + (x + dx + n) % n]; }
            }
            after.push(if near == 3 || near == 4 && cells[y * n + x] == 1 { 1 } else { 0 });
        }
    }
    after
}
let cells = [];
for i in 0..1600 { cells.push(if i * i % 7 < 3 && i % 11 > 3 { 1 } else { 0 }); }
for turn in 0..30 { cells = next(cells, 40); }
cells.reduce(|sum, cell, i| sum + cell * i, 0)
