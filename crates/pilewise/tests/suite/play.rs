//! Games against the solver.

use pilewise::{BigInt, ErrorKind, Game, Opener, Options, Play, Solver, catalogue, read_numbers};

fn start(rules: &str, piles: &str, opener: Opener) -> Play {
    let solver = Solver::new(Game::parse(rules).unwrap(), Options::default().threads(1));
    solver.play(&read_numbers(piles).unwrap(), opener).unwrap()
}

fn said(play: &Play) -> Vec<String> {
    play.moves().collect()
}

#[test]
fn the_solver_wins_every_game_that_it_can() {
    let mut random = fastrand::Rng::with_seed(8);
    for entry in catalogue() {
        let game = Game::parse(entry.rules()).unwrap();
        let piles: Vec<BigInt> =
            (0..game.piles().map_or(3, |names| names.len())).map(|_| random.u8(5..12).into()).collect();
        let mut solver = Solver::new(game, Options::default().threads(1));
        let solution = serde_json::to_value(solver.solve(&piles).unwrap()).unwrap();
        let opener = match solution["outcome"].as_str() {
            Some("win") => Opener::Solver,
            Some("lose") => Opener::User,
            _ => continue,
        };
        let mut play = solver.play(&piles, opener).unwrap();
        while play.result().is_none() {
            let (_, typed) = random.choice(play.choices(20, u64::MAX).unwrap().listed).unwrap();
            play.enter(&typed).unwrap();
        }
        assert!(
            play.result().unwrap().starts_with("Game over: I win"),
            "{}: {:?}",
            entry.name(),
            said(&play)
        );
    }
}

#[test]
fn a_move_is_typed_in_many_ways() {
    let wythoff = "piles a, b; take 1..; take 1.. from both";
    let cases = [
        ("take 1 or 4", "20", &["4", "16", "take 4", "to 16", " TAKE  2^2 ", "take 4 from n"][..], "16"),
        (wythoff, "(9, 7)", &["7 5", "(7, 5)", "7,5", "2 from both", "take 2 from B and a"], "(7, 5)"),
        ("take 1..", "(3, 9)", &["take 5", "take 5 from 9", "take 5 from the heap of 9", "4 3"], "(3, 4)"),
        ("take 1..", "(4, 2, 4)", &["take 1 from heap 3", "1 from pile 3"], "(4, 2, 3)"),
        (
            "split",
            "7",
            &["3 4", "4 3", "split 3 4", "split 7 into 3 and 4", "split n into 3 and 4"],
            "(3, 4)",
        ),
        (
            "octal 0.77",
            "(900, 900)",
            &["take 2 from heap 2 and split the rest into 498 and 400"],
            "(900, 400, 498)",
        ),
        ("piles h[]; take 1..", "(4, 4)", &["take 1 from h[2]", "4 3"], "(4, 3)"),
        ("add 1..9; reaching n >= 99 wins", "20", &["7", "add 7", "27"], "27"),
        ("piles a, b; move a -= 2, b += 1", "(5, 0)", &["take 2 from a, add 1 to b"], "(3, 1)"),
    ];
    for (rules, piles, texts, left) in cases {
        let mut play = start(rules, piles, Opener::User);
        for text in texts {
            play.enter(text).unwrap_or_else(|error| panic!("{rules}: {text}: {error}"));
            assert!(said(&play)[0].ends_with(&format!("leaving {left}.")), "{text}: {:?}", said(&play));
            assert!(play.undo());
        }
        assert!(!play.undo());
    }
}

#[test]
fn an_illegal_or_unclear_move_is_explained_and_changes_nothing() {
    let cases = [
        ("take 1 or 4", "10", "3", "take 4, leaving 6"),
        ("take 1 or 4", "3", "take 4", "can't go below 0"),
        ("take 1 or 4", "5", "4", "`to 4` to take 1"),
        ("take 1..", "5000", "1,000", "could be one number or several"),
        ("take 1..", "5000", "to 1 000", "could be one number or several"),
        ("take 1..3", "7", "4", "if you mean to take 3, leaving 4, type `to 4`"),
        ("take 1..", "(3, 4, 5)", "take 1 from all", "a move is made in one heap"),
        ("take 1..", "(3, 4, 5)", "take 1 from 4, take 1 from 5", "a move is made in one heap"),
        ("take 1..", "(3, 4, 5)", "take 1 from heap 2 and heap 3", "a move is made in one heap"),
        ("take 1..", "(3, 4, 5)", "take 1 from heap 4", "there is no heap 4 among 3 heaps"),
        ("octal 0.77", "9", "split 9 into 4 and 4", "the pieces add up to 8"),
        ("take 1 or 4", "5", "fore", "`fore` is not a number or a move"),
        ("piles a, b; take 1", "(5, 5)", "1", "`to (5, 4)` to take 1 from b"),
        ("piles a, b; take 1", "(5, 5)", "1 from c", "only a and b"),
        ("piles a, b; take 1", "(5, 5)", "4 5 5", "the game has 2 piles"),
        ("take 1.. by 2", "10^18", "take 10^9", "the rules allow `take 1.. by 2`"),
        (
            "memory m = 0; move n -= 1, m = k for k in 1..2",
            "5",
            "to 4",
            "`to 4 #2` to take 1, leaving 4 with m = 2",
        ),
    ];
    for (rules, piles, text, expected) in cases {
        let mut play = start(rules, piles, Opener::User);
        let error = play.enter(text).unwrap_err();
        assert_eq!((error.kind(), play.moves().len()), (ErrorKind::Input, 0));
        assert!(error.to_string().contains(expected), "{rules}: {text}: {error}");
    }
}

#[test]
fn a_record_restores_the_moves_of_both_sides() {
    let mut play = start("octal 0.77", "(9, 4)", Opener::Solver);
    play.enter("take 1 from heap 1").unwrap();
    let record = play.record(0).unwrap();
    let mut other = start("octal 0.77", "(9, 4)", Opener::Solver);
    other.restore(&record).unwrap();
    assert_eq!((said(&other), record.len()), (said(&play), 3));

    // The solver would have taken 1.
    let mut play = start("take 1..3", "5", Opener::Solver);
    play.restore(&["to 2".into()]).unwrap();
    assert!(play.restore(&["to 0".into()]).is_err());
    assert_eq!(said(&play), ["I take 3, leaving 2."]);
}

#[test]
fn why_gives_the_refutation_and_a_better_move() {
    let mut play = start("take 1 or 4", "9", Opener::User);
    assert_eq!(play.hint().unwrap(), "Take 4, leaving 5. With best play you win.");
    let before = play.why(Some("take 1")).unwrap();
    play.enter("take 1").unwrap();
    assert_eq!(play.why(None).unwrap(), before);
    assert_eq!(
        before,
        "The move `take 1, leaving 8` loses. The refutation: I take 1, leaving 7.\n\
         Better: take 4, leaving 5. Then you win."
    );
}

#[test]
fn huge_piles_are_played_like_small_ones() {
    let mut play = start("take 1..", "(10^30, 10^30)", Opener::User);
    play.enter("10^30 12345").unwrap();
    assert_eq!(play.piles(), [12345.into(), 12345.into()]);

    let mut play = start("piles a, b; take 1..; take 1.. from both", "(10^18, 10^18 + 1)", Opener::User);
    play.enter("take 10^17 from both").unwrap();
    assert_eq!(play.piles(), [1.into(), 2.into()]);
}

#[test]
fn one_player_is_measured_against_the_best_play() {
    let mut play = start("piles a, b; take 1..3 from both once; minimize a + b", "(4, 5)", Opener::User);
    play.enter("2").unwrap();
    assert_eq!(play.to_string(), "a = 2, b = 3, used {2}");
    assert!(play.enter("2").unwrap_err().message().contains("the amount 2 has been used"));
    play.enter("1").unwrap();
    assert_eq!(play.result(), Some("Game over: a + b comes to 3. With best play a + b comes to 1."));
}

#[test]
fn scores_add_up() {
    let mut play = start("take k for k in 1..3 score k", "5", Opener::Solver);
    assert_eq!(play.to_string(), "n = 2; you have 0 and I have 3");
    play.enter("take 2").unwrap();
    assert_eq!(play.result(), Some("Game over: I win by 1 point."));
    assert_eq!(play.hint().unwrap_err().message(), "the game is over");
}
