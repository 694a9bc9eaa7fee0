// Remembers sightings in a map of maps under computed keys, and forgets old ones.
let seen = #{};
let seed = 9;
let forgotten = 0;
for tick in 0..30000 {
    seed = seed * 48271 % 2147483647;
    let key = `unit${seed % 300}`;
    if key in seen {
        seen[key].times += 1;
        seen[key].last = tick;
    } else {
        seen[key] = #{ times: 1, last: tick };
    }
    if tick % 500 == 0 {
        for name in seen.keys() {
            if tick - seen[name].last > 300 { forgotten += seen.remove(name).times; }
        }
    }
}
forgotten
