//! A checkpoint resumes its own game, and nothing else is taken for one.

use pilewise_budget::Budget;
use pilewise_heaps::{Checkpoint, CheckpointError, HeapGame, Sequence};

use crate::naive;

fn saved(game: HeapGame, count: u64) -> Vec<u8> {
    let mut sequence = Sequence::new(game, &Budget::ample()).unwrap();
    sequence.extend(count, &Budget::ample()).unwrap();
    let mut bytes = Vec::new();
    sequence.save(&mut bytes).unwrap();
    bytes
}

fn resume(mut bytes: &[u8], game: HeapGame) -> Result<Sequence, CheckpointError> {
    Checkpoint::read(&mut bytes, &Budget::ample())?.resume(game)
}

#[test]
fn a_resumed_sequence_has_the_same_values() {
    let mut random = fastrand::Rng::with_seed(8);
    let mut games = vec![HeapGame::octal(&[0, 6]), HeapGame::octal(&[0, 1, 0, 4]), naive::squares(4000)];
    games.extend((0..12).map(|_| naive::unsplit_game(&mut random)));
    for game in games {
        let mut sequence = resume(&saved(game.clone(), random.u64(..3000)), game.clone()).unwrap();
        sequence.extend(4000, &Budget::ample()).unwrap();
        let values: Vec<u32> = (0..4000).map(|heap| sequence.get(heap).unwrap()).collect();
        assert!(values == naive::grundy(&game, 4000), "{game:?}");
    }
}

#[test]
fn version_1_is_still_read() {
    let sequence = resume(include_bytes!("officers.v1.checkpoint"), HeapGame::octal(&[0, 6])).unwrap();
    let values: Vec<u32> = (0..sequence.solved()).map(|heap| sequence.get(heap).unwrap()).collect();
    assert_eq!(values, naive::grundy(sequence.game(), 40));
}

#[test]
fn any_damage_is_noticed() {
    let game = HeapGame::octal(&[0, 6]);
    let bytes = saved(game.clone(), 50);
    for place in 0..bytes.len() {
        assert!(resume(&bytes[..place], game.clone()).is_err(), "cut at {place}");
        for bit in 0..8 {
            let mut changed = bytes.clone();
            changed[place] ^= 1 << bit;
            assert!(resume(&changed, game.clone()).is_err(), "bit {bit} of byte {place}");
        }
    }
    assert!(matches!(resume(&[&bytes[..], b"\n"].concat(), game), Err(CheckpointError::Damaged)));
}

#[test]
fn another_game_is_refused() {
    let bytes = saved(HeapGame::octal(&[4]), 9);
    let unequal = HeapGame { unequal: true, ..HeapGame::octal(&[4]) };
    for other in [unequal, HeapGame::octal(&[0, 4]), naive::squares(100)] {
        assert!(matches!(resume(&bytes, other), Err(CheckpointError::OtherGame)));
    }
    assert!(resume(&saved(naive::squares(100), 100), naive::squares(900)).is_ok());
}
