use aioson_summary::Cleaner;

pub fn cleaned(text: &str) -> String {
    cleaned_in([text])
}

pub fn cleaned_by_character(text: &str) -> String {
    cleaned_in(text.split_inclusive(|_| true))
}

fn cleaned_in<'a>(chunks: impl IntoIterator<Item = &'a str>) -> String {
    let (mut cleaner, mut out) = (Cleaner::default(), Vec::new());
    for chunk in chunks {
        cleaner.push(chunk.as_bytes(), &mut out);
    }
    cleaner.finish(&mut out);
    String::from_utf8(out).unwrap()
}

#[test]
fn an_error_survives_the_bar_that_was_drawn_over_it() {
    let text = format!(
        "{0}\rerror: chunk 4 is corrupt{0}\r100%\n",
        "\r10%".repeat(100)
    );
    assert_eq!(cleaned(&text), "error: chunk 4 is corrupt\n100%\n");
}

#[test]
fn a_message_replaces_a_bar_of_one_frame() {
    let wipe = format!("\r{}\r", " ".repeat(79));
    for (text, shown) in [
        (format!("Rebasing (2/2)\r{wipe}Done.\n").as_str(), "Done.\n"),
        (format!("Saving\r{wipe}Saved\n").as_str(), "Saved\n"),
        ("Rebasing (2/2)\rDone.\n", "Done.\n"),
        ("Rebasing (2/3)\r[main 1a2b] fix\n", "[main 1a2b] fix\n"),
        (
            "Objects:  11% (1/9)\rremote: Total 9\n",
            "remote: Total 9\n",
        ),
    ] {
        assert_eq!(cleaned(text), shown);
    }
}

#[test]
fn a_cell_with_a_count_or_a_share_is_no_bar() {
    for text in [
        "Part (1/2)\rAnn\n",
        "Housing 10%\rAnn\n",
        "Marketing 3/4\rAnn\n",
        "Marketing (3/4)\r Ann\n",
        "Marketing (3/4)\r,Ann\n",
        "Paris\r\r Ann\n",
    ] {
        assert_eq!(cleaned(text), text.replace('\r', "␍"));
    }
}

#[test]
fn moves_that_draw_nothing_take_back_text_in_proportion_to_their_bytes() {
    let text = format!("{}\n", "x".repeat(150)).repeat(300);
    let (mut cleaner, mut out) = (Cleaner::default(), Vec::new());
    cleaner.push(text.as_bytes(), &mut out);
    let (moves, rounds) = (b"\x1b[199A\x1b[199B", 20_000);
    let taken_back: usize = (0..rounds)
        .map(|_| text.len() - cleaner.push(moves, &mut out))
        .sum();
    assert!(taken_back > 0 && taken_back < 200 * moves.len() * rounds);
    assert!(out == text.as_bytes());
}

#[test]
fn backspaces_take_back_frames() {
    for (text, shown) in [
        (
            "Building ... |\x08/\x08-\x08\\\x08done\n",
            "Building ... done\n",
        ),
        (
            "Building ... -\x08 \x08\\\x08 \x08done\r\n",
            "Building ... done\r\n",
        ),
        ("Solving: ⠋\x08⠙\x08done", "Solving: done"),
        ("Writing:  9%\x08\x08\x08\x08100%\n", "Writing:100%\n"),
        ("first\n\x08\x08second\n", "first\nsecond\n"),
    ] {
        assert_eq!(cleaned(text), shown);
    }
}

#[test]
fn backspaces_join_no_word_that_redaction_saw_in_pieces() {
    assert_eq!(cleaned("abc|\x08def"), "abc def");
    assert_eq!(cleaned("a\x08ab\x08b"), "a␈ab␈b");
}
