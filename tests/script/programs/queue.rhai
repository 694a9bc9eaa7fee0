// Breadth-first search of a grid with walls, with a queue of pairs.
let n = 200;
let steps = [];
for y in 0..n {
    let row = [];
    for x in 0..n { row.push(if (x * 7 + y * 13) % 11 == 5 { -2 } else { -1 }); }
    steps.push(row);
}
let moves = [[1, 0], [0, 1], [-1, 0], [0, -1]];
let queue = [[0, 0]];
steps[0][0] = 0;
let total = 0;
while queue.len() > 0 {
    let at = queue.shift();
    let far = steps[at[1]][at[0]];
    total += far;
    for m in moves {
        let x = at[0] + m[0];
        let y = at[1] + m[1];
        if x >= 0 && y >= 0 && x < n && y < n && steps[y][x] == -1 {
            steps[y][x] = far + 1;
            queue.push([x, y]);
        }
    }
}
total
