// Stays with a friend and fights whatever threatens it. Tell it whom with a Guard order; until
// then it takes the nearest friend of another kind.

// How close it keeps, and how near its ward an enemy must be to be a threat, in metres.
const CLOSE = 18;
const THREAT = 50;

fn main() {
    loop {
        let ward = if this.ward == () { () } else { contact(this.ward) };
        if ward == () {
            let own = id().name();
            this.ward = friends(25).find(|friend| friend.name() != own)?.id;
            wait(if this.ward == () { 200 } else { 1 });
            continue;
        }
        let foe = nearest_enemy();
        let threatened = foe != () && distance(foe, ward) < global::THREAT;
        if threatened && foe.distance > weapon_range() {
            head_for(foe);
        } else if !threatened && ward.distance > global::CLOSE {
            head_for(towards(ward, ward.distance - global::CLOSE / 2));
        } else if is_moving() {
            stop();
        }
        wait(if is_moving() { 20 } else { 60 });
    }
}

fn on_order(order) {
    if order.kind == "guard" && order.unit != () {
        this.ward = order.unit.id;
        take_command();
    }
}
