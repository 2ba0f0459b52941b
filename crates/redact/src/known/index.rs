//! Finds the forms of many values in one pass.
//!
//! The fast search looks for *anchors*: pieces of up to eight bytes, each with the places that it has in
//! the forms. A form that counts only whole needs one anchor, and a random value has one for each piece.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use aioson_text::contains;
use aioson_text::literals::Literals;

use super::forms::{self, LONGEST_PART, SHORTEST_FORM, Style};
use super::matching::{self, Form, Wrapping};
use super::random_parts::{PIECE, piece_offsets};
use super::value::{Known, Reach};
use crate::scan::Scan;

/// The start of a longer form is not looked for at a text's end. Such forms are random, and have pieces.
const LONGEST_CUT_SHORT: usize = 128;

pub struct KnownValues {
    /// In the order of their bytes.
    forms: Vec<Form>,
    anchors: Literals,
    /// For each anchor.
    places: Vec<Vec<Place>>,
}

struct Place {
    form: u32,
    offset: u16,
    /// The anchor is a random piece, and is enough by itself.
    is_enough: bool,
}

impl KnownValues {
    /// `None` if there is nothing to look for.
    pub fn new(values: &[Arc<Known>]) -> Option<Self> {
        let mut forms = Vec::new();
        for (number, known) in values.iter().enumerate() {
            forms.extend(forms::of(known).into_iter().map(|(bytes, style)| Form {
                bytes,
                style,
                known: Arc::clone(known),
                number,
            }));
        }
        forms.sort_by(|one, other| one.bytes.cmp(&other.bytes));
        forms.dedup_by(|later, earlier| {
            later.bytes == earlier.bytes && later.known.reach == earlier.known.reach
        });

        // In the order of the values, so that a later value changes nothing about an earlier one.
        let mut in_order: Vec<_> = (0..).zip(&forms).collect();
        in_order.sort_by_key(|(_, form)| form.number);
        let mut table = AnchorTable::default();
        for (index, form) in in_order {
            table.add(index, form);
        }
        let (anchors, places): (Vec<_>, _) = table.places.into_iter().unzip();
        let anchors: Vec<_> = anchors.iter().map(Anchor::bytes).collect();
        (!forms.is_empty()).then(|| Self {
            anchors: Literals::new(&anchors),
            forms,
            places,
        })
    }

    /// The values as they are written and as they are escaped, other than those that count only as words.
    pub(crate) fn spellings(&self) -> impl Iterator<Item = &[u8]> {
        let is_spelling = |form: &&Form| {
            matches!(form.style, Style::Verbatim | Style::Escaped)
                && form.known.reach == Reach::Anywhere
        };
        self.forms
            .iter()
            .filter(is_spelling)
            .map(|form| &form.bytes[..])
    }

    pub(crate) fn scan(&self, scan: &mut Scan, start: usize) {
        self.scan_where(scan, start, Wrapping::Followed, |_, _| true);
    }

    /// `counts` says whether the value of a number counts at a position.
    pub(super) fn scan_where(
        &self,
        scan: &mut Scan,
        start: usize,
        wrapping: Wrapping,
        counts: impl Fn(usize, usize) -> bool,
    ) {
        let mut masked_to = 0;
        for (offset, anchor) in self.anchors.candidates(&scan.text[start..]) {
            let position = start + offset;
            for place in &self.places[anchor] {
                let (form, offset) = (&self.forms[place.form as usize], usize::from(place.offset));
                let is_inside_a_mask = place.is_enough && position + PIECE <= masked_to;
                if is_inside_a_mask || !counts(form.number, position) {
                    continue;
                }
                let found = if place.is_enough || form.style == Style::Encoded {
                    matching::around(scan, form, position, offset, wrapping)
                } else {
                    position
                        .checked_sub(offset)
                        .and_then(|start| matching::whole(scan, form, start))
                };
                if let Some(found) = found {
                    masked_to = masked_to.max(found.end);
                    matching::note(scan, form, found);
                }
            }
        }
        if scan.complete && !scan.text.ends_with(b"\n") {
            self.find_cut_short(scan, counts);
        }
    }

    /// A timeout may have cut the text inside a value.
    fn find_cut_short(&self, scan: &mut Scan, counts: impl Fn(usize, usize) -> bool) {
        let text = scan.text;
        let starts = text.len().saturating_sub(LONGEST_CUT_SHORT)
            ..(text.len() + 1).saturating_sub(SHORTEST_FORM);
        for start in starts {
            let Some(form) = self.begun_by(&text[start..]) else {
                continue;
            };
            let (is_long, starts_word) = (text.len() - start >= PIECE, scan.starts_word(start));
            // `shop` at a text's end is no sign of the password `shopfront`.
            let is_enough = match form.known.reach {
                Reach::WholeWord => is_long && matching::starts_alone(scan, start),
                _ => is_long || starts_word,
            };
            if is_enough && counts(form.number, start) {
                return matching::note(scan, form, start..text.len());
            }
        }
    }

    /// Where a value has begun that the end of the text cuts short, however little of it is there.
    pub(crate) fn unfinished_start(&self, scan: &Scan) -> Option<usize> {
        // After a line break only an encoded value can go on, and only from a row.
        let is_after_row = crate::rows::start_before(scan.text, scan.text.len()) < scan.text.len();
        let text = if is_after_row {
            scan.text.trim_ascii_end()
        } else {
            scan.text
        };
        (text.len().saturating_sub(LONGEST_PART)..text.len()).find(|&start| {
            // The last letters of any word are the first of some form.
            let could_start = scan.starts_word(start) || text.len() - start >= SHORTEST_FORM;
            could_start && self.begun_by(&text[start..]).is_some()
        })
    }

    /// A form of which `text` is the start, and not the whole. Blanks at its end say nothing.
    fn begun_by(&self, text: &[u8]) -> Option<&Form> {
        let first_after = self.forms.partition_point(|form| form.bytes[..] <= *text);
        let form = self.forms.get(first_after)?;
        let is_a_column = form.style == Style::Encoded && form.bytes.contains(&b' ');
        let counts =
            !matches!(form.style, Style::AfterKey(_)) && (!is_a_column || text.len() >= 2 * PIECE);
        (counts && form.bytes.starts_with(text)).then_some(form)
    }
}

/// In lower case, since the fast search ignores case.
#[derive(PartialEq, Eq, Hash)]
struct Anchor {
    padded: [u8; PIECE],
    length: usize,
}

impl Anchor {
    fn of(piece: &[u8]) -> Self {
        let byte = |index| piece.get(index).map_or(0, u8::to_ascii_lowercase);
        Self {
            padded: std::array::from_fn(byte),
            length: piece.len(),
        }
    }

    fn bytes(&self) -> &[u8] {
        &self.padded[..self.length]
    }
}

#[derive(Default)]
struct AnchorTable<'a> {
    places: HashMap<Anchor, Vec<Place>>,
    /// A piece that several values share leads to the first of them.
    pieces: HashSet<&'a [u8]>,
}

impl<'a> AnchorTable<'a> {
    fn add(&mut self, index: u32, form: &'a Form) {
        let bytes = &form.bytes[..];
        // A line break can fall inside one half of an encoded form, but not inside both.
        if form.style == Style::Encoded && bytes.len() >= 2 * SHORTEST_FORM {
            let length = PIECE.min(bytes.len() / 2);
            let first = self.rarest(&bytes[..bytes.len() - length], length);
            let second = first + length + self.rarest(&bytes[first + length..], length);
            self.put(index, bytes, first..first + length, false);
            self.put(index, bytes, second..second + length, false);
        } else {
            let length = PIECE.min(bytes.len());
            let offset = self.rarest(bytes, length);
            self.put(index, bytes, offset..offset + length, false);
        }
        // A private key shares pieces with its public key and its certificate.
        let has_pieces =
            form.known.is_random && !contains(form.known.value.as_bytes(), "PRIVATE KEY");
        if has_pieces && form.style == Style::Verbatim {
            for offset in piece_offsets(bytes) {
                if self.pieces.insert(&bytes[offset..offset + PIECE]) {
                    self.put(index, bytes, offset..offset + PIECE, true);
                }
            }
        }
    }

    /// The offset of the first piece that the fewest forms have as an anchor so far. With it, thousands
    /// of values that start alike cost no more than a few.
    fn rarest(&self, bytes: &[u8], length: usize) -> usize {
        let mut rarest = (usize::MAX, 0);
        for (offset, piece) in bytes.windows(length).enumerate() {
            rarest = rarest.min((
                self.places.get(&Anchor::of(piece)).map_or(0, Vec::len),
                offset,
            ));
            if rarest.0 == 0 {
                break;
            }
        }
        rarest.1
    }

    fn put(&mut self, form: u32, bytes: &[u8], piece: std::ops::Range<usize>, is_enough: bool) {
        let place = Place {
            form,
            offset: piece.start as u16,
            is_enough,
        };
        self.places
            .entry(Anchor::of(&bytes[piece]))
            .or_default()
            .push(place);
    }
}
