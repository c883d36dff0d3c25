//! Files as people, Windows and spreadsheets save them give the right value or a clear refusal.

use crate::process::{Ended, run_on};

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
