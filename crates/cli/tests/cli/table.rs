//! Tables, held against `ask`.

use crate::process::run;

fn table(game: &str, more: &[&str]) -> String {
    run(&[&["table", game], more].concat()).printed()
}

#[test]
fn a_long_sequence_is_the_same_in_every_format() {
    let asked = run(&["ask", "take squares", "list grundy(n) for n in 0..9000"]).printed();
    let values: Vec<u64> = serde_json::from_str(&asked).unwrap();
    let lines =
        |between| values.iter().enumerate().map(move |(heap, value)| format!("{heap}{between}{value}\n"));
    let printed = |format| table("take squares", &["--to", "9000", "--format", format]);

    assert_eq!(printed("bfile"), lines(" ").collect::<String>());
    assert_eq!(printed("csv"), format!("n,grundy\n{}", lines(",").collect::<String>()));
    let json: serde_json::Value = serde_json::from_str(&printed("json")).unwrap();
    assert_eq!(json["values"], serde_json::json!(values));
    let text = printed("text");
    assert_eq!(text.split_whitespace().filter_map(|word| word.parse().ok()).collect::<Vec<u64>>(), values);
}

#[test]
fn a_grid_has_the_first_pile_down() {
    let game = "piles a, b; take 1 from a; take 1, 2 from b";
    assert_eq!(table(game, &["--to", "1", "--to", "2", "--format", "csv"]), "a\\b,0,1,2\n0,0,1,2\n1,1,0,3\n");
    assert_eq!(table(game, &["--to", "2", "--format", "bfile"]), "0 0\n1 1\n2 1\n3 2\n4 0\n5 0\n");
    assert!(table("nim", &["--to", "(1, 2)", "--json"]).contains("[[0,1,2],[1,0,3]]"));
}

#[test]
fn a_game_without_grundy_values_shows_what_it_has() {
    let csv = |game| table(game, &["--to", "2", "--format", "csv"]);
    assert_eq!(csv("take 1; last loses"), "n,outcome\n0,win\n1,lose\n2,win\n");
    assert_eq!(csv("take 1; add 1 if n == 1"), "n,outcome\n0,lose\n1,win\n2,lose\n");
    assert_eq!(csv("take 2; minimize moves until n == 0"), "n,best\n0,0\n1,none\n2,1\n");
}

#[test]
fn a_table_that_cannot_be_made_is_refused_before_any_output() {
    for (args, status, words) in [
        (&["piles a, b, c; take 1", "--to", "3"][..], 2, "batch --for"),
        (&["misere-nim", "--to", "3", "--of", "grundy"], 2, "ask for `outcome`"),
        (&["nim", "--to", "-1"], 2, "from 0"),
        (&["nim", "--to", "10^18", "--format", "csv"], 3, "--timeout"),
    ] {
        let ended = run(&[&["table"], args].concat());
        ended.assert_says(status, words);
        assert_eq!(ended.out, "");
    }
}
