//! Names for masks, as in `[REDACTED:k7f2qa]`, and the values that they stand for.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use aioson_text::mask::{NAME_LENGTH, NAME_LETTERS, named_masks};
use siphasher::sip::SipHasher24;

use crate::known::{Known, is_well_known};

/// A longer value has a name, but is not kept.
pub const LONGEST_RESTORED: usize = 64 * 1024;
/// At least the last this many names are remembered, unless their values take more than [`MOST_BYTES`].
const MOST_NAMES: usize = 2000;
const MOST_BYTES: usize = 4 * 1024 * 1024;

pub type NameKey = [u8; 16];
type Name = [u8; NAME_LENGTH];

/// Why a mask cannot be put back.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Unusable {
    #[error(
        "it is not a mask that was shown here, or it was shown so long ago that it is forgotten"
    )]
    Unknown,
    #[error("two different secrets have that name")]
    Shared,
    #[error("its value is longer than 64 KiB")]
    TooLong,
}

/// What there is to say of a mask besides its place.
#[derive(Clone)]
pub struct Provenance {
    /// The known value that it is, or is a part or an encoding of.
    pub known: Option<Arc<Known>>,
    /// Whether it is that value exactly.
    pub is_whole: bool,
    /// Whether that value's key stood before it on its line.
    pub is_beside_key: bool,
}

pub struct MaskNote {
    pub mask: String,
    pub provenance: Provenance,
    /// Its value is a default or a placeholder, such as `changeme`.
    pub is_well_known: bool,
}

pub struct Names {
    hasher: SipHasher24,
    tables: Mutex<Tables>,
}

/// They are apart so that a flood of masks that nobody sees cannot push out those that a model has.
#[derive(Default)]
struct Tables {
    made: Recent,
    shown: Recent,
}

struct Entry {
    value: Result<Vec<u8>, Unusable>,
    /// Of the last place where it was masked. `None` once it has been told.
    untold: Option<Provenance>,
}

impl Names {
    pub fn new(key: &NameKey) -> Self {
        Self {
            hasher: SipHasher24::new_with_key(key),
            tables: Mutex::default(),
        }
    }

    /// The same value always gets the same name. `is_complete` is false if only part of it is at hand.
    pub(crate) fn name(&self, value: &[u8], is_complete: bool, provenance: Provenance) -> Name {
        let hash = self.hasher.hash(value);
        let name = std::array::from_fn(|index| NAME_LETTERS[(hash >> (5 * index)) as usize % 32]);
        let mut tables = self.tables();
        let Tables { made, shown } = &mut *tables;
        match shown.get(&name).or_else(|| made.get(&name)) {
            Some(entry) => {
                if entry.value.as_ref().is_ok_and(|kept| kept != value) {
                    entry.value = Err(Unusable::Shared);
                }
                // Of several places, the one that says least needs the note.
                if let Some(earlier) = entry.untold.as_mut()
                    && provenance.known.is_some()
                    && (earlier.known.is_none() || !provenance.is_beside_key)
                {
                    *earlier = provenance;
                }
            }
            None => {
                let fits = is_complete && value.len() <= LONGEST_RESTORED;
                let value = fits.then(|| value.to_vec()).ok_or(Unusable::TooLong);
                made.put(
                    name,
                    Entry {
                        value,
                        untold: Some(provenance),
                    },
                );
            }
        }
        name
    }

    /// `name` is the six characters alone.
    pub fn value_of(&self, name: &str) -> Result<Vec<u8>, Unusable> {
        let name = Name::try_from(name.as_bytes()).map_err(|_| Unusable::Unknown)?;
        self.tables()
            .show(name)
            .ok_or(Unusable::Unknown)?
            .value
            .clone()
    }

    /// For a text that a model is about to get. Its masks are kept longer, and `tell` hears of each
    /// until it has once answered that it told.
    pub fn note_shown(&self, text: &str, mut tell: impl FnMut(MaskNote) -> bool) {
        let mut tables = self.tables();
        for (place, name) in named_masks(text) {
            let entry = Name::try_from(name.as_bytes())
                .ok()
                .and_then(|name| tables.show(name));
            let Some(Entry { value, untold }) = entry else {
                continue;
            };
            untold.take_if(|provenance| {
                let value = value
                    .as_deref()
                    .ok()
                    .and_then(|value| str::from_utf8(value).ok());
                tell(MaskNote {
                    mask: text[place].to_owned(),
                    provenance: provenance.clone(),
                    is_well_known: value.is_some_and(is_well_known),
                })
            });
        }
    }

    fn tables(&self) -> MutexGuard<'_, Tables> {
        self.tables.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Tables {
    fn show(&mut self, name: Name) -> Option<&mut Entry> {
        if let Some(entry) = self.made.take(&name) {
            self.shown.put(name, entry);
        }
        self.shown.get(&name)
    }
}

/// A table that forgets what has not been used for long. When the newer half is full, the older goes.
#[derive(Default)]
struct Recent {
    newer: HashMap<Name, Entry>,
    older: HashMap<Name, Entry>,
    newer_bytes: usize,
}

impl Recent {
    fn get(&mut self, name: &Name) -> Option<&mut Entry> {
        if let Some(entry) = self.older.remove(name) {
            self.put(*name, entry);
        }
        self.newer.get_mut(name)
    }

    fn take(&mut self, name: &Name) -> Option<Entry> {
        self.newer.remove(name).or_else(|| self.older.remove(name))
    }

    fn put(&mut self, name: Name, entry: Entry) {
        if self.newer.len() >= MOST_NAMES || self.newer_bytes >= MOST_BYTES {
            self.older = std::mem::take(&mut self.newer);
            self.newer_bytes = 0;
        }
        self.newer_bytes += entry.value.as_ref().map_or(0, Vec::len);
        self.newer.insert(name, entry);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(names: &Names, value: &str) -> String {
        let provenance = Provenance {
            known: None,
            is_whole: false,
            is_beside_key: false,
        };
        String::from_utf8(names.name(value.as_bytes(), true, provenance).to_vec()).unwrap()
    }

    /// An installed client's key is stored, and a model may hold its masks across an upgrade.
    #[test]
    fn a_key_and_a_value_always_give_the_same_name() {
        assert_eq!(name(&Names::new(&[7; 16]), "quince"), "77siif");
        assert_ne!(name(&Names::new(&[8; 16]), "quince"), "77siif");
    }

    #[test]
    fn a_name_that_two_values_share_stands_for_neither() {
        let mut seen = HashMap::new();
        let names = Names::new(&[7; 16]);
        let mut values = (0..).map(|number: u32| number.to_string());
        let pair = values
            .find_map(|value| Some((seen.insert(name(&names, &value), value.clone())?, value)));
        let (first, second) = pair.unwrap();

        let names = Names::new(&[7; 16]);
        let shared = name(&names, &first);
        assert_eq!(names.value_of(&shared), Ok(first.into_bytes()));
        assert_eq!(name(&names, &second), shared);
        assert_eq!(names.value_of(&shared), Err(Unusable::Shared));
    }

    #[test]
    fn a_flood_pushes_out_only_the_names_that_were_not_shown() {
        let names = Names::new(&[7; 16]);
        let (shown, unseen) = (name(&names, "shown"), name(&names, "unseen"));
        names.note_shown(&format!("[REDACTED:{shown}]"), |_| true);
        for number in 0..2 * MOST_NAMES {
            name(&names, &number.to_string());
        }
        assert_eq!(names.value_of(&shown), Ok(b"shown".to_vec()));
        assert_eq!(names.value_of(&unseen), Err(Unusable::Unknown));
    }
}
