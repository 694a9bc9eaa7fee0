// Makes closures and calls them, directly and through map, filter and reduce.
fn counter(step) {
    let n = 0;
    || { n += step; n }
}
let total = 0;
for i in 0..20000 {
    let next = counter(i % 7);
    for j in 0..5 { total += next.call(); }
}
let list = [];
for i in 0..500 { list.push(i); }
for k in 0..150 {
    total += list.map(|v| v * k).filter(|v| v % 3 == 0).reduce(|sum, v| sum + v, 0);
}
total
