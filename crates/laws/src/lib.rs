//! Internal to pilewise, with no stable API: learning the law of a game.
