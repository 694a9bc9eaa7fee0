// Multiplies square matrices of integers.
fn square(n, seed) {
    let rows = [];
    for i in 0..n {
        let row = [];
        for j in 0..n { row.push((i * j + seed) % 17); }
        rows.push(row);
    }
    rows
}
fn times(a, b) {
    let n = a.len;
    let c = square(n, 0);
    for i in 0..n {
        for j in 0..n {
            let sum = 0;
            for k in 0..n { sum += a[i][k] * b[k][j]; }
            c[i][j] = sum % 1000;
        }
    }
    c
}
let m = times(times(square(70, 1), square(70, 2)), square(70, 3));
m[10][20] + m[69][69]
