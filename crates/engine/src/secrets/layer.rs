//! A bounded set of known values, and the index that finds them.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use aioson_redact::{Known, KnownValues, Origin, Rules};

use crate::lock::lock;

/// For the values from output, from files, and from anywhere else. Beyond so many of one kind, or so many
/// bytes of it, its oldest are forgotten. So no flood and no folder of fixtures can push out a variable's.
const MOST_VALUES: [usize; 3] = [1000, 3000, 1000];
const MOST_BYTES: usize = 2 * 1024 * 1024;
/// Up to so many new values get an index of their own, so that a large one is not built again for each.
const MOST_RECENT: usize = 32;
/// Most calls know the same values as the call before, and share its index.
const MOST_INDEXES_KEPT: usize = 8;

type Values = Vec<Arc<Known>>;
pub type Index = Option<Arc<KnownValues>>;

/// The most recently built are last.
static INDEXES: Mutex<Vec<(Values, Index)>> = Mutex::new(Vec::new());

#[derive(Default)]
pub struct Layer {
    state: Mutex<State>,
    changes: AtomicU64,
}

#[derive(Default)]
struct State {
    /// The oldest are first.
    values: Values,
    by_value: HashMap<String, Arc<Known>>,
    /// The index of all but the `recent` values.
    settled: Index,
    recent: Values,
    /// `None` after a change.
    recent_index: Option<Index>,
}

impl Layer {
    /// Leaves out what `rules` allow, and says whether anything was new.
    pub fn add<'a>(&self, values: impl IntoIterator<Item = &'a Arc<Known>>, rules: &Rules) -> bool {
        let mut state = lock(&self.state);
        let mut is_changed = false;
        for known in values {
            is_changed |= state.is_news(known) && !rules.allows(&known.value) && state.put(known);
        }
        if is_changed {
            state.forget_excess();
            state.recent_index = None;
            self.changes.fetch_add(1, Ordering::Release);
        }
        is_changed
    }

    /// How often something was new.
    pub fn changes(&self) -> u64 {
        self.changes.load(Ordering::Acquire)
    }

    pub fn values(&self) -> Values {
        lock(&self.state).values.clone()
    }

    pub fn count(&self) -> usize {
        lock(&self.state).values.len()
    }

    pub fn get(&self, value: &str) -> Option<Arc<Known>> {
        lock(&self.state).by_value.get(value).cloned()
    }

    pub fn indexes(&self) -> [Index; 2] {
        let state = &mut *lock(&self.state);
        if state.recent.len() > MOST_RECENT {
            (state.settled, state.recent) = (index_of(&state.values), Vec::new());
        }
        let recent = state
            .recent_index
            .get_or_insert_with(|| index_of(&state.recent));
        [state.settled.clone(), recent.clone()]
    }
}

impl State {
    fn is_news(&self, known: &Arc<Known>) -> bool {
        match self.by_value.get(&known.value) {
            None => true,
            // One that is masked only beside its key is needed once for each key.
            Some(earlier) if !earlier.is_masked_bare() => !self.values.contains(known),
            Some(earlier) if known.is_masked_anywhere() && !earlier.is_masked_anywhere() => true,
            // A variable or a file says whose it is.
            Some(earlier) => earlier.origin == Origin::Output && known.origin != Origin::Output,
        }
    }

    fn put(&mut self, known: &Arc<Known>) -> bool {
        let earlier = self.by_value.insert(known.value.clone(), Arc::clone(known));
        if let Some(earlier) = earlier.filter(|earlier| earlier.is_masked_bare()) {
            for values in [&mut self.values, &mut self.recent] {
                values.retain(|value| !Arc::ptr_eq(value, &earlier));
            }
        }
        self.values.push(Arc::clone(known));
        self.recent.push(Arc::clone(known));
        true
    }

    fn forget_excess(&mut self) {
        let mut kept = [(0, 0); MOST_VALUES.len()];
        let before = self.values.len();
        self.values.reverse();
        self.values.retain(|known| {
            let kind = match known.origin {
                Origin::Output => 0,
                Origin::File { .. } => 1,
                _ => 2,
            };
            let (count, bytes) = &mut kept[kind];
            (*count, *bytes) = (*count + 1, *bytes + known.value.len());
            *count <= MOST_VALUES[kind] && *bytes <= MOST_BYTES
        });
        self.values.reverse();
        if self.values.len() < before {
            let entry = |known: &Arc<Known>| (known.value.clone(), Arc::clone(known));
            self.by_value = self.values.iter().map(entry).collect();
        }
    }
}

pub fn index_of(values: &[Arc<Known>]) -> Index {
    if values.is_empty() {
        return None;
    }
    if let Some((_, index)) = lock(&INDEXES).iter().find(|(kept, _)| kept == values) {
        return index.clone();
    }
    let index = KnownValues::new(values).map(Arc::new);
    let mut indexes = lock(&INDEXES);
    indexes.push((values.to_vec(), index.clone()));
    let forgotten = (indexes.len() > MOST_INDEXES_KEPT).then(|| indexes.remove(0));
    // Freeing many secrets takes a while, and other jobs want the lock.
    drop(indexes);
    drop(forgotten);
    index
}
