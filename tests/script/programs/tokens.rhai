// Works out sums in reverse Polish, from their characters, with a stack.
fn work_out(text) {
    let stack = [];
    let number = -1;
    for c in text {
        if c >= '0' && c <= '9' { number = max(number, 0) * 10 + c.to_int() - 48; continue; }
        if number >= 0 { stack.push(number); number = -1; }
        switch c {
            '+' => stack.push(stack.pop() + stack.pop()),
            '*' => stack.push(stack.pop() * stack.pop() % 9973),
        }
    }
    stack[0]
}
let total = 0;
for i in 0..8000 { total += work_out(`${i} 37 + ${i % 91} 512 * + 7 *`); }
total
