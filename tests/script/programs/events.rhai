// Hands events from a queue to closures that listen for them, and that may add more.
let queue = [];
let score = 0;
let listeners = #{
    hit: [|e| score += e.size, |e| if e.size > 5 { queue.push(#{ kind: "heal", size: e.size / 2 }); }],
    heal: [|e| score -= e.size],
};
for i in 0..40000 {
    queue.push(#{ kind: "hit", size: i % 10 });
    while !queue.is_empty() {
        let event = queue.shift();
        for listener in listeners[event.kind] { listener.call(event); }
    }
}
score
