// Backtracking: places eight queens, with the board as `this`.
fn safe(row, column) {
    for r in 0..row {
        let c = this[r];
        if c == column || c - column == row - r || column - c == row - r { return false; }
    }
    true
}
fn solve(row) {
    if row == this.len { return 1; }
    let found = 0;
    for column in 0..this.len {
        if this.safe(row, column) { this[row] = column; found += this.solve(row + 1); }
    }
    found
}
let total = 0;
for round in 0..6 { total += [0, 0, 0, 0, 0, 0, 0, 0].solve(0); }
total
