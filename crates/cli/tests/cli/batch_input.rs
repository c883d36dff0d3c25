//! Files as people, Windows and spreadsheets save them give the right value or a clear refusal.

use crate::process::{Ended, run, run_on};

const ROWS: &str = "(31, 40, 10)\n(5, 1000, 2)\n";

/// Prints back what was read.
fn echo(input: impl AsRef<[u8]>, flags: &[&str]) -> Ended {
    run_on(&[&["batch", "each-amount-once", "(a, b, m)"], flags].concat(), input)
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn a_header_is_found_in_any_dialect() {
    for input in [
        "a,b,m\n31,40,10\n5,1000,2",
        "\u{feff}A;B;M\r\n31;40;10\r\n;;\r\n\r\n5;1000,00;2;;\r\n\x1a",
        "a\tb\tm\r31\t40\t10\r5\t1 000\t2\r",
        "  a   b  m\n 31\t40 10\n5 1\u{a0}000 2\n",
        "sep=;\nPiles a and b with m\nExported 2024-01-05;;\n\nm;b;a\n10;40;31\n2;1'000;5\n",
        "id,\" a \",b,m,note\nx,\"31\",40,10,\"two\nlines, \"\"quoted\"\"\"\ny,5,1e3,2,5\" disk\n",
        "a,b,m,note\n31,40,10,\"never closed\n5,1000,2,\"ok\"\n",
        "| a | b | m |\n|---|---|---|\n| 31 | 40 | 10 |\n| 5 | 10^3 | 2 |\n",
        "```csv\na,b,m\n３１,40,10\n5,1000,2\n```\n",
        "# a b m\n31 40 10\n# the second\na b m\n5 1000 2\n",
    ] {
        assert_eq!(echo(input, &[]).printed(), ROWS, "{input:?}");
    }
}

#[test]
fn named_columns_need_no_header() {
    for input in [
        "31 40 10\n5,1000,2\n",
        "31\t40 10\n5\u{a0}1000\u{a0}2\n",
        "31, 40, 10,\n5;1000;2\n",
        "Results for 2024\nPile A,Pile B,Most\n31,40,10\n5,1000,2\n",
        "A,B,M\n31,40,10\n5,1000,2\n",
    ] {
        assert_eq!(echo(input, &["--columns", "a,b,m"]).printed(), ROWS, "{input:?}");
    }
    echo("Results\n1 2 3\n", &["--columns", "a,b,m"]).assert_says(0, "line 1: skipped as a title");
    echo("id,a,b,m\nx,1,2,3\nTotal,1,2,3\n", &[]).assert_says(2, "line 3: `Total` marks");
    echo("oops\n", &["--columns", "a,b,m"]).assert_says(2, "line 1: 1 cell");
}

#[test]
fn encodings_are_told_apart() {
    let text = "Größen\r\na,b,m\r\n31,40,10\r\n5,1000,2\r\n";
    let marked = format!("\u{feff}{text}");
    let latin = text.chars().map(|letter| letter as u8).collect();
    for bytes in [
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        latin,
    ] {
        assert_eq!(echo(bytes, &[]).printed(), ROWS);
    }
    echo(b"PK\x03\x04rest", &[]).assert_says(2, "save it as CSV");
}

#[test]
fn a_number_is_read_only_where_it_has_one_meaning() {
    let read = |cell: &str, flags: &[&str]| {
        run_on(&[&["batch", "nim", "n"], flags].concat(), format!("n;x\n1;\n{cell};\n"))
    };
    for (cell, value) in [
        ("+12", "12"),
        ("−12", "-12"),
        ("012", "12"),
        ("12.0", "12"),
        ("1,234,567", "1234567"),
        ("1.234.567,00", "1234567"),
        ("12,34,567", "1234567"),
        ("1.234E+03", "1234"),
        ("1e+05", "100000"),
        ("1e+06", "1000000"),
        ("1.25e+10", "12500000000"),
        ("2.5e8", "250000000"),
        ("10^9+7", "1000000007"),
        ("=\"123456789012345678901\"", "123456789012345678901"),
    ] {
        assert_eq!(read(cell, &[]).printed(), format!("1\n{value}\n"), "{cell}");
    }
    for (cell, words) in [
        ("1,000", "could be 1000 or 1"),
        ("1.000", "could be 1000 or 1"),
        ("1E+18", "lost digits"),
        ("1E+06", "lost digits"),
        ("1e+15", "lost digits"),
        ("1.23457e+11", "lost digits"),
        ("1.23e+03", "lost digits"),
        ("\"12\"3", "not a whole number"),
        ("1.23E+03", "lost digits"),
        ("1.23457E17", "lost digits"),
        ("1000000000000000000.0", "lost digits"),
        ("1e999999999", "100,000 digits"),
        ("12.5", "not a whole number"),
        ("2024-01-05", "not a whole number"),
        ("1/2", "not a whole number"),
        ("(5)", "not a whole number"),
        ("#N/A", "not a whole number"),
    ] {
        read(cell, &[]).assert_says(2, words);
    }
    assert_eq!(read("1,000", &["--thousands", ","]).printed(), "1\n1000\n");
    assert_eq!(read("1,000", &["--thousands", "."]).printed(), "1\n1\n");
}

#[test]
fn a_number_is_not_split_at_its_thousands() {
    echo("1,000,5\n", &["--columns", "a,b,m"]).assert_says(2, "one number or two");
    echo("a,b,m\n1,500,40,5\n", &[]).assert_says(2, "4 cells");
    let heaps = |input| run_on(&["batch", "nim", "h", "--columns", "h..."], input);
    assert_eq!(heaps("1,500\n[3, 4]\n").printed(), "[1, 500]\n[3, 4]\n");
    heaps("1 000\n").assert_says(2, "one number or two");
    heaps("1 2\n1,500\n").assert_says(2, "could be 1500");
    heaps("1,,2\n").assert_says(2, "empty");
}

#[test]
fn columns_that_could_be_mixed_up_are_pointed_out() {
    echo("1 2 3\n", &[]).assert_says(2, "--columns a,b,m");
    echo("a,c,m\n1,2,3\n", &[]).assert_says(2, "no column is named `b`");
    assert!(!run_on(&["batch", "nim", "wim(a)"], "a\n1\n").err.contains("no column"));
    echo("a,b,A\n1,2,3\n", &[]).assert_says(2, "two columns");
    echo("a,b,max\n1,2,3\n", &[]).assert_says(0, "the param `m` keeps its default");
    echo("m,a,b\n1,2,3\n", &["--columns", "a,b,m"]).assert_says(2, "another order");
    echo("a,b,m\n1,2,3\nm,a,b\n1,2,3\n", &[]).assert_says(2, "another order");
}

#[test]
fn a_column_can_set_a_set() {
    let input = "s,n\n\"{1, 4}\",4\n1..3,4\n3,4\n\"2,3\",4\n";
    assert_eq!(run_on(&["batch", "param s = {1}; take s", "grundy(n)"], input).printed(), "2\n0\n1\n2\n");
}

#[test]
fn what_batch_prints_can_be_read_back() {
    let sizes = |input: &str| run_on(&["batch", "param s = {1}; take s", "size(s)", "--columns", "s"], input);
    let takes = run(&["batch", "take 1..3, 7, 9", "takes(n)", "--for", "n in 7..9"]).printed();
    assert_eq!(takes, "[3, 7]\n[]\n[1, 9]\n");
    assert_eq!(sizes(&takes).printed(), "2\n0\n2\n");
    let long = run(&["batch", "nim", "list k in 1..n", "--for", "n in {3000}"]).printed();
    assert_eq!(sizes(&long).printed(), "3000\n");

    let sweep = |game, question, binders| {
        let table = run(&["batch", game, question, "--for", binders, "--format", "csv"]).printed();
        let again = run_on(&["batch", game, question], &table).printed();
        assert_eq!(again, run(&["batch", game, question, "--for", binders]).printed(), "{table}");
    };
    sweep("nim", "grundy(h)", "h in partitions(4)");
    sweep("param s = {1}; take s", "grundy(9)", "s in (squares, powers(2), 1..9 by 2, {1..3, 7}, 2..)");
    let named = ["batch", "param s = {1}; take s", "grundy(4)", "--columns", "s"];
    assert_eq!(run_on(&named, "squares\n1..9 by 2\n{1, 2}\n").printed(), "2\n0\n1\n");
}

#[test]
fn brackets_join_cells_only_where_the_plain_split_does_not_fit() {
    let read = |input| run_on(&["batch", "param s = {1}; take s", "n + size(s)"], input);
    for input in [
        "lo,hi,n,year\n[0,10),5,2024\n",
        "lo,hi,n,year\n[0,10),5,\n",
        "range,n,year\n[0,10),5,2024\n",
        "range,n,year\n\"[0,10)\",5,2024\n",
        "s,n\n{1,4,9},3\n",
        "s,n,note\n{1,4},4\n",
        "s n\n{(1, 2), (3, 4)} 4\n",
    ] {
        assert_eq!(read(input).printed(), "6\n", "{input:?}");
    }
    read("label,n,x,y\n(1,2,3),5,,\n").assert_says(2, "one cell or several");
}

#[test]
fn a_bad_first_row_is_no_title() {
    for first in ["#N/A,5,1", "#DIV/0!,#DIV/0!,#DIV/0!", "NA NA NA", "x y 5", "x,y,5", "?,?,?", ",,5", "\"\""]
    {
        let ended = echo(format!("Results\n{first}\n31 40 10\n5 1000 2\n"), &["--columns", "a,b,m"]);
        assert_eq!(ended.out, format!("error\n{ROWS}"), "{first}");
        ended.assert_says(2, "error: line 2");
    }
}

#[test]
fn an_empty_cell_does_not_vanish() {
    for (columns, input) in [
        ("h", "1\n\"\"\n3\n"),
        ("h...", "1\n2\t\t2\n3\n"),
        ("h...", "1\n2 \"\" 2\n3\n"),
        ("_,h", "0\t1\n2\t\t2\n0\t3\n"),
        ("_,h,_", "0\t1\t0\n2\t\t2 2\n0\t3\t0\n"),
    ] {
        let ended = run_on(&["batch", "nim", "grundy(h)", "--columns", columns], input);
        assert_eq!((ended.status, &*ended.out), (2, "1\nerror\n3\n"), "{input:?}");
    }
}

#[test]
fn a_quoted_cell_may_have_many_lines_and_a_stray_quote_takes_no_row() {
    let lines = "1,2,3,\"\"four\"\"\n".repeat(5000);
    for input in [
        format!("a,b,m,note\n31,40,10,\"{lines}\"\n5,1000,2,\n"),
        "a,b,m,note\n31,40,10,\"never closed\n5,1000,2,a 5\" disk\n".into(),
        "a,b,m,note\n31,40,10,so \"it\n5,1000,2,goes\"\n".into(),
        "note a b m\n\"two\nlines\" 31 40 10\n\"x, y\"\t5 1000 2\n".into(),
    ] {
        assert_eq!(echo(&input, &[]).printed(), ROWS, "{input:.60}");
    }
}
