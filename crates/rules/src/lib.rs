//! Internal to pilewise, with no stable API: the rule language.
