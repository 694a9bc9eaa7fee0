//! Under `standard`, at equal cost.

use redlamp::driver::ladder::round_robin;
use redlamp::rules::Rulebook;
use redlamp::setup::Force;

#[test]
fn every_stock_force_clearly_beats_something_and_clearly_loses_to_something() {
    let rules = Rulebook::standard();
    let forces = Force::stock(&rules);
    assert_eq!(forces.len(), 14);
    for (force, margins) in forces.iter().zip(round_robin(&forces, &rules, 0..2).unwrap()) {
        let (wins, loses) =
            (margins.iter().any(|&by| by > 0.15), margins.iter().any(|&by| by < -0.15));
        assert!(wins && loses, "{}: {margins:?}", force.title(&rules));
    }
}
