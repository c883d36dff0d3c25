//! Counts by xor against lists of the positions.

use fastrand::Rng;
use num_bigint::BigInt;
use pilewise_budget::Budget;
use pilewise_heaps::{Draw, Group, count_by_xor, count_partitions_by_xor};

/// The xor of every draw of `heaps` from the sizes with these values.
fn draws(values: &[u32], draw: Draw, heaps: u32) -> Vec<u32> {
    if heaps == 0 {
        return vec![0];
    }
    let starting_with = |first: usize| {
        let rest = match draw {
            Draw::Tuple => values,
            Draw::Multiset => &values[first..],
            Draw::Subset => &values[first + 1..],
        };
        draws(rest, draw, heaps - 1).into_iter().map(move |xor| xor ^ values[first])
    };
    (0..values.len()).flat_map(starting_with).collect()
}

fn partitions(values: &[u32], total: usize, largest: usize) -> Vec<u32> {
    let with = |part: usize| {
        partitions(values, total - part, part).into_iter().map(move |xor| xor ^ values[part - 1])
    };
    if total == 0 { vec![0] } else { (1..=largest.min(total)).flat_map(with).collect() }
}

fn tally(values: &[u32], size: usize) -> Vec<BigInt> {
    (0..size as u32).map(|value| values.iter().filter(|&&other| other == value).count().into()).collect()
}

#[test]
fn tuples_multisets_and_subsets() {
    let mut random = Rng::with_seed(6);
    for _ in 0..200 {
        let (mut groups, mut xors) = (Vec::new(), vec![0]);
        for _ in 0..random.usize(1..3) {
            let values: Vec<u32> = (0..random.usize(..6)).map(|_| random.u32(..6)).collect();
            let (draw, heaps) =
                ([Draw::Tuple, Draw::Multiset, Draw::Subset][random.usize(..3)], random.u32(..5));
            xors = draws(&values, draw, heaps).iter().flat_map(|a| xors.iter().map(move |b| a ^ b)).collect();
            groups.push(Group { histogram: tally(&values, 6), draw, heaps });
        }
        assert_eq!(count_by_xor(&groups, &Budget::ample()).unwrap(), tally(&xors, 8), "{groups:?}");
    }
}

#[test]
fn partitions_of_small_numbers() {
    let mut random = Rng::with_seed(7);
    for total in 0..18 {
        let values: Vec<u32> = (0..total).map(|_| random.u32(..7)).collect();
        let counts =
            count_partitions_by_xor(&values.iter().copied().map(Some).collect::<Vec<_>>(), &Budget::ample())
                .unwrap();
        assert_eq!(counts, tally(&partitions(&values, total, total), counts.len()));
    }
}
