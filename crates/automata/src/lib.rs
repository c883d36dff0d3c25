//! Internal to pilewise, with no stable API: automata over numerations.
