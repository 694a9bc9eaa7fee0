// Sorts records with a comparing closure, and plain numbers without one.
let seed = 1;
let total = 0;
for round in 0..10 {
    let records = [];
    let numbers = [];
    for i in 0..1000 {
        seed = seed * 48271 % 2147483647;
        records.push(#{ key: seed, id: i });
        numbers.push(seed % 1000);
    }
    records.sort(|a, b| a.key - b.key);
    numbers.sort();
    total += records[500].id + numbers[500];
}
total
