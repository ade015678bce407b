//! Recently encoded sentences, so that a keystroke encodes one and not the whole comment.

use std::sync::Arc;

use rustc_hash::FxHashMap;

/// Room for a 10,000-word comment.
const GENERATION: usize = 1024;

/// Holds at most two generations of entries. One that is not used for a whole generation is dropped.
pub struct Cache<T> {
    young: FxHashMap<Box<[u32]>, Arc<T>>,
    old: FxHashMap<Box<[u32]>, Arc<T>>,
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self { young: FxHashMap::default(), old: FxHashMap::default() }
    }
}

impl<T> Cache<T> {
    pub fn get(&mut self, ids: &[u32]) -> Option<Arc<T>> {
        if let Some(value) = self.young.get(ids) {
            return Some(value.clone());
        }
        let value = self.old.remove(ids)?;
        self.insert(ids, value.clone());
        Some(value)
    }

    pub fn insert(&mut self, ids: &[u32], value: Arc<T>) {
        if self.young.len() >= GENERATION {
            std::mem::swap(&mut self.young, &mut self.old);
            self.young.clear();
        }
        self.young.insert(ids.into(), value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stays_bounded_and_keeps_what_is_in_use() {
        let mut cache = Cache::default();
        for id in 0..5 * GENERATION as u32 {
            cache.insert(&[id], Arc::new(id));
            assert_eq!(cache.get(&[0]).as_deref(), Some(&0));
        }
        assert_eq!(cache.get(&[1]), None);
        assert!(cache.young.len() + cache.old.len() <= 2 * GENERATION);
    }
}
