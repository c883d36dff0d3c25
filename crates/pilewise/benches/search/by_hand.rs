//! For each game, the program that a contestant would write for it alone.

use std::hint::black_box;

/// A flag for each row, column and diagonal that has a losing position.
pub fn wythoff(most: usize) -> u64 {
    let (mut rows, mut columns, mut diagonals) =
        (vec![false; most + 1], vec![false; most + 1], vec![false; 2 * most + 1]);
    let mut count = 0;
    for a in 0..=most {
        for b in 0..=most {
            if !(rows[a] || columns[b] || diagonals[a + most - b]) {
                (rows[a], columns[b], diagonals[a + most - b]) = (true, true, true);
                count += 1;
            }
        }
    }
    count
}

/// A divisor sieve, in blocks that stay in the cache.
pub fn divisors(most: usize) -> u64 {
    const BLOCK: usize = 2048;
    let (mut grundy, mut lists) = (vec![0_u8; most + 1], vec![Vec::new(); BLOCK]);
    for start in (1..=most).step_by(BLOCK) {
        let end = (start + BLOCK).min(most + 1);
        for small in (1..).take_while(|small| small * small < end) {
            for large in start.div_ceil(small).max(small)..end.div_ceil(small) {
                lists[small * large - start].push([small as u32, large as u32]);
            }
        }
        for (n, pairs) in (start..end).zip(&mut lists) {
            let seen = pairs
                .drain(..)
                .flatten()
                .fold(0_u64, |seen, divisor| seen | 1 << grundy[n - divisor as usize]);
            grundy[n] = seen.trailing_ones() as u8;
        }
    }
    grundy.iter().map(|&value| u64::from(value)).sum()
}

/// A table by heap and limit, in which each limit adds one move to the last.
pub fn fibonacci_nim(most: usize) -> u64 {
    let mut wins = vec![vec![false; most + 1]; most + 1];
    for n in 1..=most {
        for limit in 1..=n {
            wins[n][limit] = wins[n][limit - 1] || !wins[n - limit][(2 * limit).min(n - limit)];
        }
    }
    (1..=most).filter(|&n| !wins[n][n - 1]).sum::<usize>() as u64
}

/// Two rows of the table at a time.
pub fn last_coin(most: usize) -> u64 {
    let (mut above, mut count) = (vec![true; most + 1], 0);
    let mut row = above.clone();
    for a in 0..=most {
        row[0] = a == 0 || !above[0];
        for b in 1..=most {
            row[b] = !(row[b - 1] & above[b] & above[b - 1]);
            count += u64::from(a > 0 && !row[b]);
        }
        std::mem::swap(&mut above, &mut row);
    }
    count
}

/// Sorted piles, with a flag for each line along which one, two or three piles shrink.
pub fn three_piles(most: usize) -> u64 {
    let side = most + 1;
    let [mut one, mut two, mut three] = [(); 3].map(|()| vec![false; side * side]);
    let mut sum = 0;
    for a in 0..side {
        for b in a..side {
            for c in b..side {
                let ones = [a * side + b, a * side + c, b * side + c];
                let twos = [(b - a) * side + c, (c - a) * side + b, (c - b) * side + a];
                let all = (b - a) * side + c - a;
                if !(ones.iter().any(|&line| one[line]) || twos.iter().any(|&line| two[line]) || three[all]) {
                    ones.iter().for_each(|&line| one[line] = true);
                    twos.iter().for_each(|&line| two[line] = true);
                    three[all] = true;
                    sum += (a + b + c) as u64;
                }
            }
        }
    }
    sum
}

/// A table of lengths, from the target down.
pub fn race(target: usize) -> u64 {
    let mut lengths = vec![0_u32; target + 1];
    for n in (0..target).rev() {
        lengths[n] = lengths[n + 1] + 1;
    }
    black_box(lengths)[0].into()
}

/// The margin of each stretch from i to j.
pub fn ends_of_a_row(length: usize) -> u64 {
    let (side, worth) = (length + 2, Vec::from_iter((0..=length as i64).map(|x| x * x * x % 2003 - 1000)));
    let mut margins = vec![0_i64; side * side];
    for i in (1..=length).rev() {
        for j in i..=length {
            margins[i * side + j] =
                (worth[i] - margins[(i + 1) * side + j]).max(worth[j] - margins[i * side + j - 1]);
        }
    }
    margins[side + length] as u64
}

pub fn guarded_race(target: usize) -> u64 {
    let (mut wins, mut count) = (vec![false; target + 4], 0);
    for n in (0..target).rev() {
        let is_lost = if n % 1009 == 7 { wins[n + 2] } else { wins[n + 1] && wins[n + 3] && wins[n + 4] };
        wins[n] = !is_lost;
        count += u64::from(is_lost);
    }
    count
}

pub fn no_repeat(most: usize) -> u64 {
    let mut wins = vec![[false; 41]; most + 1];
    for n in 0..=most {
        for last in 0..41 {
            wins[n][last] =
                (1..n.min(40) + 1).any(|k| k != last && !(n + k).is_multiple_of(97) && !wins[n - k][k]);
        }
    }
    wins.iter().filter(|wins| !wins[0]).count() as u64
}

pub fn inside_a_circle(radius: usize, most: usize) -> u64 {
    let (side, mut count) = (radius + 2, 0);
    let mut wins = vec![false; side * side];
    for a in (0..radius + 1).rev() {
        for b in (0..radius + 1).rev() {
            let is_lost_inside = |a: usize, b: usize| a * a + b * b <= radius * radius && !wins[a * side + b];
            let is_won = is_lost_inside(a + 1, b) || is_lost_inside(a, b + 1);
            wins[a * side + b] = is_won;
            count += u64::from(!is_won && a.max(b) <= most);
        }
    }
    count
}

/// Each Grundy value that is seen is marked with the number of the position.
pub fn two_names(most: usize) -> u64 {
    let side = most + 1;
    let (mut grundy, mut marks) = (vec![0_u32; side * side], vec![usize::MAX; side * side + 1]);
    for here in 0..side * side {
        let (a, b) = (here / side, here % side);
        for i in 0..a + 1 {
            for j in (0..b + 1).filter(|j| i + j > 0 && (i * j + a) % 7 == 1) {
                marks[grundy[here - i * side - j] as usize] = here;
            }
        }
        grundy[here] = marks.iter().take_while(|mark| **mark == here).count() as u32;
    }
    grundy.iter().map(|&value| u64::from(value)).sum()
}

/// A flag for each line that has a losing position. A row has at most one.
pub fn four_lines(most: usize) -> u64 {
    let (mut flags, mut sum) = ([(); 4].map(|()| vec![false; 4 * most + 1]), 0);
    for a in 0..=most {
        let lines = |b: usize| [b, most + b - a, 3 * most + b - 3 * a, 3 * most + a - 3 * b];
        if let Some(b) = (0..most + 1).find(|&b| flags.iter().zip(lines(b)).all(|(flags, line)| !flags[line]))
        {
            flags.iter_mut().zip(lines(b)).for_each(|(flags, line)| flags[line] = true);
            sum += if b >= a { (a + b) as u64 } else { 0 };
        }
    }
    sum
}

pub fn take_a_digit(most: usize) -> u64 {
    let (mut wins, mut count) = (vec![false; most + 1], 0);
    for n in 0..most + 1 {
        let mut rest = n;
        while rest > 0 && (rest.is_multiple_of(10) || wins[n - rest % 10]) {
            rest /= 10;
        }
        wins[n] = rest > 0;
        count += u64::from(rest == 0);
    }
    count
}

pub fn down_to_one(most: usize) -> u64 {
    let (mut fewest, mut sum) = (vec![0_u32; most + 1], 0);
    for n in 2..most + 1 {
        let divided =
            [2, 3].map(|divisor| if n.is_multiple_of(divisor) { fewest[n / divisor] } else { u32::MAX });
        fewest[n] = 1 + fewest[n - 1].min(divided[0]).min(divided[1]);
        sum += u64::from(fewest[n]);
    }
    sum
}
