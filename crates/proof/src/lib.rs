//! Internal to pilewise, with no stable API: the verifier of laws and certificates.
//!
//! Rules become a [`LinearGame`]. A [`Chart`] lays its positions on tracks, giving a [`TrackGame`], and an
//! [`Order`] shows that play ends. [`find_flaw`] then decides whether an automaton accepts just the lost
//! positions. Nothing here finds a chart, an order or an automaton, and nothing here searches a game.

mod arena;
mod certificate;
mod chart;
pub mod condition;
mod decide;
mod found;
pub mod heap_game;
pub mod induction;
mod kernel;
mod law;
mod layout;
mod linear_game;
mod obstacle;
mod order;
mod pairs;
mod recurrence;
mod track_game;
mod translate;

pub use arena::{Arena, MoveAutomaton};
pub use certificate::{Verdict, law_certificate, period_certificate, verify};
pub use chart::{Axis, Chart};
pub use decide::{check_harmless, counterexample, example, needed_numeration};
pub use found::{Attempt, Found};
pub use kernel::{Flaw, find_flaw};
pub use law::{Law, Proof};
pub use layout::Layout;
pub use linear_game::{LinearGame, LinearMove, check_has_no_draws};
pub use obstacle::{Obstacle, Result, optional};
pub use order::{Order, Rank};
pub use recurrence::Recurrence;
pub use track_game::{Misfit, TrackGame, TrackMove};
pub use translate::{Clause, Queries, Translator};

/// A period of heaps of any size.
pub type Period = pilewise_heaps::Period<pilewise_rules::Int>;
