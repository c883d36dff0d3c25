//! Internal to pilewise, with no stable API: exact search.
