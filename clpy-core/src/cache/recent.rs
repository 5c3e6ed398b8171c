//! A map that forgets what has not been used for long, so that a process which keeps meeting new
//! work does not keep growing.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Keeps an entry at least until `N` others have been used, and never more than twice as many.
pub(crate) struct Recent<K, V, const N: usize> {
    young: FxHashMap<K, V>,
    old: FxHashMap<K, V>,
}

impl<K, V, const N: usize> Default for Recent<K, V, N> {
    fn default() -> Self {
        Self { young: FxHashMap::default(), old: FxHashMap::default() }
    }
}

impl<K: Eq + Hash, V, const N: usize> Recent<K, V, N> {
    pub fn entry(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        let known = self.young.remove(&key).or_else(|| self.old.remove(&key));
        if self.young.len() >= N {
            self.old = std::mem::take(&mut self.young);
        }
        self.young.entry(key).or_insert(known.unwrap_or_else(make))
    }

    pub fn remove(&mut self, key: &K) {
        self.young.remove(key);
        self.old.remove(key);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_in_use_stays_and_the_rest_is_bounded() {
        let mut recent = Recent::<i32, i32, 4>::default();
        for step in 1..100 {
            assert_eq!(*recent.entry(0, || step), 1);
            recent.entry(step, || step);
            assert!(recent.young.len() + recent.old.len() <= 8);
        }
    }
}
