//! The small functions that generated code may call.

use std::collections::BTreeSet;

use super::Language;

/// They index [`HELPERS`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Helper {
    Magnitude,
    FloorMod,
    FloorDiv,
    Lookup,
    InRuns,
    IsPower,
    IsFibonacci,
    Beatty,
    Accepts,
}

impl Helper {
    pub fn name(self) -> &'static str {
        HELPERS[self as usize].0
    }
}

/// Each helper's name, its Python and its C++. One that a language never calls is empty there.
const HELPERS: &[(&str, &str, &str)] = &[
    ("magnitude", "", "Wide magnitude(Wide x) { return x < 0 ? -x : x; }"),
    ("floor_mod", "", "Wide floor_mod(Wide x, Wide m) { return (x % m + m) % m; }"),
    ("floor_div", "", "Wide floor_div(Wide x, Wide m) { return x / m - (x % m < 0); }"),
    (
        "lookup",
        "",
        "Wide lookup(std::initializer_list<long long> values, Wide index) { return values.begin()[index]; }",
    ),
    (
        "in_runs",
        "def in_runs(x, runs):
    return any(first <= x <= last for first, last in runs)",
        "struct Run { long long first, last; };

bool in_runs(Wide x, std::initializer_list<Run> runs) {
    for (Run run : runs) {
        if (run.first <= x && x <= run.last) return true;
    }
    return false;
}",
    ),
    (
        "is_power",
        "def is_power(x, base):
    power = 1
    while power < x:
        power *= base
    return power == x",
        "bool is_power(Wide x, int base) {
    Wide power = 1;
    while (power < x) power *= base;
    return power == x;
}",
    ),
    (
        "is_fibonacci",
        "def is_fibonacci(x):
    low, high = 1, 2
    while low < x:
        low, high = high, low + high
    return low == x",
        "bool is_fibonacci(Wide x) {
    Wide low = 1, high = 2;
    while (low < x) {
        high += low;
        low = high - low;
    }
    return low == x;
}",
    ),
    (
        "beatty",
        r#"def beatty(t, k):
    """k * (2 - t + sqrt(t*t + 4)) / 2, rounded down."""
    return ((2 - t) * k + isqrt((t * t + 4) * k * k)) // 2"#,
        "// k * (2 - t + sqrt(t*t + 4)) / 2, rounded down: k + the greatest y with y * (y + t*k) <= k*k.
Wide beatty(int t, Wide k) {
    Wide low = 0, high = k / t;
    while (low < high) {
        Wide y = (low + high + 1) / 2;
        if (y * t * k <= k * k - y * y) low = y; else high = y - 1;
    }
    return k + low;
}",
    ),
    (
        "accepts",
        r#"def accepts(piles):
    """Feeds the automaton the piles' digits side by side, the highest place first."""
    places = [1, RADIX]
    while places[-1] <= max(piles):
        places.append(TIMES_LAST * places[-1] + TIMES_BEFORE * places[-2])
    state = 0
    for place in reversed(places):
        letter = 0
        for index, pile in enumerate(piles):
            digit, piles[index] = divmod(pile, place)
            letter = letter * RADIX + digit
        state = NEXT[state][letter]
    return ACCEPTING[state] == 1"#,
        "// Feeds the automaton the piles' digits side by side, the highest place first.
bool accepts(std::vector<Wide> piles) {
    std::vector<Wide> places = {1, RADIX};
    while (places.back() <= *std::max_element(piles.begin(), piles.end())) {
        places.push_back(TIMES_LAST * places.back() + TIMES_BEFORE * places[places.size() - 2]);
    }
    int state = 0;
    for (; !places.empty(); places.pop_back()) {
        int letter = 0;
        for (Wide& pile : piles) {
            letter = letter * RADIX + static_cast<int>(pile / places.back());
            pile %= places.back();
        }
        state = NEXT[state][letter];
    }
    return ACCEPTING[state];
}",
    ),
];

const CPP_PREAMBLE: &str = "#include <algorithm>
#include <initializer_list>
#include <vector>

// Piles must fit a long long. Sums and squares of them need the room.
using Wide = __int128;";

/// The lines that open the file, and the helpers that it calls.
pub(super) fn source_of(called: &BTreeSet<Helper>, language: Language) -> (&'static str, Vec<&'static str>) {
    let helpers = called.iter().map(|&helper| HELPERS[helper as usize]);
    match language {
        Language::Python => {
            let preamble = if called.contains(&Helper::Beatty) { "from math import isqrt" } else { "" };
            (preamble, helpers.map(|(_, python, _)| python).collect())
        }
        Language::Cpp => (CPP_PREAMBLE, helpers.map(|(.., cpp)| cpp).collect()),
    }
}
