// The longest Collatz chain, and a hash of all their lengths.
let longest = 0;
let hash = 0;
for start in 1..8000 {
    let n = start;
    let steps = 0;
    while n != 1 {
        n = if (n & 1) == 0 { n >> 1 } else { 3 * n + 1 };
        steps += 1;
    }
    if steps > longest { longest = steps; }
    hash = ((hash << 5) ^ steps) & 0xffffff;
}
longest + hash
