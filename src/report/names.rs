//! The names of reviewers, questions and the like, each kept once.

use rustc_hash::FxHashMap;

/// A way to divide the comments.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Facet {
    Reviewer,
    Reviewee,
    Question,
    Round,
    /// The values of the column that is being compared.
    Group,
}

pub const FACETS: usize = 5;

#[derive(Default)]
pub struct Names {
    ids: FxHashMap<String, usize>,
    /// By id, which is the order of first appearance.
    pub list: Vec<String>,
}

impl Names {
    pub fn id(&mut self, name: &str) -> usize {
        self.ids.get(name).copied().unwrap_or_else(|| {
            self.ids.insert(name.to_owned(), self.list.len());
            self.list.push(name.to_owned());
            self.list.len() - 1
        })
    }

    /// The ids in the order of their names, with `s2` before `s10`.
    pub fn sorted(&self) -> Vec<usize> {
        let mut ids: Vec<_> = (0..self.list.len()).collect();
        ids.sort_by_cached_key(|&id| natural(&self.list[id]));
        ids
    }
}

/// Each run of digits is keyed by its length first, so that numbers of any size compare by value.
fn natural(name: &str) -> Vec<(usize, Vec<u8>)> {
    let key = |run: &[u8]| {
        if !run[0].is_ascii_digit() {
            return (usize::MAX, run.to_vec());
        }
        let digits: Vec<_> = run.iter().copied().skip_while(|&digit| digit == b'0').collect();
        (digits.len(), digits)
    };
    name.to_lowercase().as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(key).collect()
}
