// A priority queue as an object that carries its own methods.
let queue = #{
    items: [],
    put: |value| {
        let at = this.items.len;
        this.items.push(value);
        while at > 0 && this.items[(at - 1) / 2] > value {
            this.items[at] = this.items[(at - 1) / 2];
            at = (at - 1) / 2;
        }
        this.items[at] = value;
    },
    least: || {
        let best = this.items[0];
        let value = this.items.pop();
        let n = this.items.len;
        let at = 0;
        while 2 * at + 1 < n {
            let child = 2 * at + 1;
            if child + 1 < n && this.items[child + 1] < this.items[child] { child += 1; }
            if this.items[child] >= value { break; }
            this.items[at] = this.items[child];
            at = child;
        }
        if n > 0 { this.items[at] = value; }
        best
    },
};
let seed = 3;
let total = 0;
for i in 0..30000 {
    seed = seed * 48271 % 2147483647;
    queue.put(seed % 100000);
    if i >= 500 { total += queue.least(); }
}
total
