use super::*;

const NEWLINE: u16 = b'\n' as u16;

fn units(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

fn parts_of(text: &[u16]) -> Option<Vec<Part>> {
    redact_utf16(Arc::default(), text.len(), |range| {
        text.get(range).ok_or(())
    })
    .unwrap()
}

/// The parts, joined, are what one stream makes of the same text in UTF-8.
fn check(text: &[u16], parts: Option<Vec<Part>>) {
    let expected = Arc::new(Rules::default()).redact(&String::from_utf16_lossy(text));
    let joined = parts.unwrap().into_iter().flat_map(|part| match part {
        Part::Same(range) => text[range].to_vec(),
        Part::Changed(changed) => units(&changed),
    });
    assert!(joined.eq(units(&expected)));
}

#[test]
fn text_around_a_secret_comes_back_whole() {
    for line in ["plain\n", "é\n", "€€€ ", "😀", "a😀€é\n"] {
        for (start, repeats) in [("", 0), ("", 9), ("", BLOCK / 2), ("a", BLOCK / 2)] {
            let filler = start.to_owned() + &line.repeat(repeats);
            let text = units(&format!("{filler} secret=abc {filler}"));
            check(&text, parts_of(&text));
            assert_eq!(parts_of(&units(&filler)), None);
        }
    }
}

#[test]
fn only_the_pieces_with_masks_are_copied() {
    let lines = "a😀é line\n".repeat(BLOCK / 10);
    let parts = parts_of(&units(&format!("{lines}secret=abc\n{lines}"))).unwrap();
    let changed = parts.iter().filter_map(|part| match part {
        Part::Changed(text) => Some(text.len()),
        Part::Same(_) => None,
    });
    assert!((1..lines.len() / 8).contains(&changed.sum::<usize>()));
}

#[test]
fn a_secret_that_loses_its_middle_leaves_the_rest_in_place() {
    let (secret, lines) = ("aB3é€😀".repeat(70_000), "é line\n".repeat(30_000));
    let text = units(&format!("{lines}password=\"{secret}\"\n{lines}"));
    check(&text, parts_of(&text));
}

#[test]
fn a_lone_surrogate_is_replaced_only_in_a_text_with_masks() {
    let lone = [0xd800, NEWLINE, 0xdc00, NEWLINE, 0xd800, 0xd800].repeat(BLOCK / 4);
    assert_eq!(parts_of(&lone), None);
    let text = [&lone[..], &units(" secret=abc\n"), &lone].concat();
    check(&text, parts_of(&text));
}
