// The edit distance between two strings, character by character.
let a = "";
let b = "";
for i in 0..130 { a += `${i * 37 % 1000}`; b += `${i * 41 % 1000}`; }
let above = [];
for j in 0..=b.len { above.push(j); }
for i in 0..a.len {
    let row = [i + 1];
    for j in 0..b.len {
        let swap = above[j] + if a[i] == b[j] { 0 } else { 1 };
        row.push(min(swap, min(above[j + 1], row[j]) + 1));
    }
    above = row;
}
above[-1]
