//! The race finds the same law however it is run.

use pilewise_budget::{Budget, Stop};
use pilewise_laws::Learner;
use pilewise_proof::Obstacle;

use crate::core;

/// Its numeration is far down the field, so the race has many rounds.
const CONE: &str =
    "piles a, b; take 1..; move a -= k, b -= j for k in 1.., j in 1.. if j < 2*k + 2 and k < 2*j + 2";

#[test]
fn threads_and_pauses_change_nothing() {
    let learner = || Learner::new(core(CONE), 2, false);
    let alone = learner().law(&Budget::ample()).unwrap();
    assert_eq!(alone.lost.numeration().recurrence(), (3, 2));
    assert_eq!(learner().law(&Budget::ample().with_threads(4)).unwrap().lost, alone.lost);

    let (mut paused, mut pauses) = (learner(), 0);
    let resumed = loop {
        match paused.law(&Budget::ample().with_work(2_000_000)) {
            Err(Obstacle::Stop(Stop::Work)) => pauses += 1,
            other => break other.unwrap(),
        }
    };
    assert!(pauses > 2);
    assert_eq!(resumed.lost, alone.lost);
}
