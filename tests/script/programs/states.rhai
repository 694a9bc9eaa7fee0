// A state machine that switches on strings, and now and then throws.
fn advance(roll) {
    this.state = switch this.state {
        "idle" => if roll < 30 { "patrol" } else { "idle" },
        "patrol" => if roll < 20 { "chase" } else if roll > 90 { "idle" } else { "patrol" },
        "chase" => { this.fuel -= 3; if roll < 50 { "attack" } else { "chase" } }
        "attack" => { this.kills += roll % 2; if roll > 60 { "patrol" } else { "attack" } }
    };
    if this.fuel < 0 { throw "empty"; }
}
let bot = #{ state: "idle", fuel: 100, kills: 0 };
let seed = 5;
let refills = 0;
for tick in 0..200000 {
    seed = seed * 48271 % 2147483647;
    try { bot.advance(seed % 100); } catch { bot.fuel = 100; refills += 1; }
}
bot.kills + refills
