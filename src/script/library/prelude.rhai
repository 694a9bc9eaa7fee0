// The standard functions that call back into the program. Arguments that were left out are `()`.
//
// `visit(f, least, ..)` calls `f` with as many of the arguments as it takes, and at least `least`.
// If it takes no more than that, the next argument is its `this`. `x.bind(f)` is `x.call(f)`, even
// where `x` is itself a pointer.

fn each(f) {
    let counted = !takes(f, 0) && takes(f, 1);
    let i = 0;
    while i < this.len {
        if counted { this[i].bind(f, i); } else { this[i].bind(f); }
        i += 1;
    }
}

fn mapped(f) {
    let items = this;
    let results = [];
    for i in 0..items.len { results.push(visit(f, 0, items[i], i)); }
    results
}

fn filtered(f) {
    let items = this;
    let passed = [];
    for i in 0..items.len { if visit(f, 0, items[i], i) == true { passed.push(items[i]); } }
    passed
}

fn first_index(start) {
    if start == () { 0 } else if start < 0 { max(this.len + start, 0) } else { start }
}

fn index_where(f, start) {
    let items = this;
    for i in this.first_index(start)..items.len { if visit(f, 0, items[i], i) == true { return i; } }
    -1
}

fn first_where(f, start) {
    let items = this;
    let i = this.index_where(f, start);
    if i >= 0 { items[i] }
}

fn first_result(f, start) {
    let items = this;
    for i in this.first_index(start)..items.len {
        let result = visit(f, 0, items[i], i);
        if result != () { return result; }
    }
}

fn any_passes(f) {
    for (item, i) in this { if visit(f, 0, item, i) == true { return true; } }
    false
}

fn all_pass(f) {
    for (item, i) in this { if visit(f, 0, item, i) != true { return false; } }
    true
}

fn fold(f, total) {
    for (item, i) in this { total = visit(f, 1, total, item, i); }
    total
}

fn fold_back(f, total) {
    let items = this;
    let i = items.len;
    while i > 0 {
        i -= 1;
        total = visit(f, 1, total, items[i], i);
    }
    total
}

fn zipped(others, f) {
    let items = this;
    let counted = !takes(f, 2) && takes(f, 3);
    let results = [];
    for i in 0..min(items.len, others.len) {
        results.push(if counted { call(f, items[i], others[i], i) } else { call(f, items[i], others[i]) });
    }
    results
}

fn dedup_by(f) {
    let kept = [];
    for item in this {
        if kept.len == 0 || call(f, kept[kept.len - 1], item) != true { kept.push(item); }
    }
    this = kept;
}

fn divide(f, taking) {
    let kept = [];
    let taken = [];
    for (item, i) in this {
        if (visit(f, 0, item, i) == true) == taking { taken.push(item); } else { kept.push(item); }
    }
    this = kept;
    taken
}

fn drain_where(f) { this.divide(f, true) }

fn retain_where(f) { this.divide(f, false) }

// A merge sort, from runs of one item upwards.
fn ordered(f) {
    let source = this;
    let target = source;
    let count = source.len;
    let width = 1;
    while width < count {
        let out = 0;
        while out < count {
            let left = out;
            let middle = left + width;
            if middle > count { middle = count; }
            let right = middle;
            let end = right + width;
            if end > count { end = count; }
            if right < end {
                loop {
                    let order = call(f, source[right], source[left]);
                    if order < 0 || order == true {
                        target[out] = source[right];
                        out += 1;
                        right += 1;
                        if right == end { break; }
                    } else {
                        target[out] = source[left];
                        out += 1;
                        left += 1;
                        if left == middle { break; }
                    }
                }
            }
            while left < middle { target[out] = source[left]; left += 1; out += 1; }
            while right < end { target[out] = source[right]; right += 1; out += 1; }
        }
        let merged = take(target);
        target = take(source);
        source = take(merged);
        width *= 2;
    }
    source
}

fn sort_with(f) { this = this.ordered(f); }

fn mapped_entries(f) {
    let entries = this;
    let results = #{};
    for key in keys(entries) { results[key] = visit(f, 1, key, entries[key]); }
    results
}

fn filtered_entries(f) {
    let entries = this;
    entries.divide_entries(f, true)
}

fn divide_entries(f, taking) {
    let entries = this;
    let kept = #{};
    let taken = #{};
    for key in keys(entries) {
        let value = entries[key];
        if (visit(f, 1, key, value) == true) == taking { taken[key] = value; } else { kept[key] = value; }
    }
    this = kept;
    taken
}

fn drain_entries(f) { this.divide_entries(f, true) }

fn retain_entries(f) { this.divide_entries(f, false) }
