//! Each word's input to the GRU's gates. It is two fifths of the network's arithmetic and depends on the word alone, so
//! the CPU works it out once for each word that it meets. Doing so for all words at the start would slow the first hint.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use burn::tensor::{Device, Tensor};

use crate::error::Result;
use crate::models::layers::Recurrent;
use crate::models::table::Table;
use crate::ops;

/// The words that are kept while someone types, so that a long visit to a page does not go on taking memory.
pub const TYPING_ROOM: usize = 512;

pub struct Lookup {
    table: Table,
    device: Device,
    /// By row of the table. Empty on a GPU, which multiplies faster than it uploads.
    gates: Box<[OnceLock<Box<[f32]>>]>,
    kept: AtomicUsize,
}

impl Lookup {
    pub fn new(table: Table, device: &Device) -> Self {
        let rows = if ops::is_cpu(device) { table.rows() } else { 0 };
        Self { gates: vec![OnceLock::new(); rows].into(), kept: AtomicUsize::new(0), table, device: device.clone() }
    }

    /// New words are kept until there are `room` in all. Later ones are worked out each time.
    pub async fn gates(&self, ids: Vec<u32>, layer: &Recurrent, room: usize) -> Result<Tensor<2>> {
        let project = |ids: &[u32]| layer.project(&self.table.gather(ids));
        if self.gates.is_empty() {
            return Ok(project(&ids));
        }
        let (row, width) = (|id: &u32| &self.gates[*id as usize], layer.gate_width());
        let known: Vec<_> = ids.iter().map(|id| row(id).get().map(Box::as_ref)).collect();
        let new: Vec<_> = ids.iter().zip(&known).filter(|(_, known)| known.is_none()).map(|(id, _)| *id).collect();
        let fresh = if new.is_empty() { Vec::new() } else { ops::read(project(&new)).await? };
        for (id, gates) in new.iter().zip(fresh.chunks_exact(width)).take_while(|_| self.kept.load(Relaxed) < room) {
            if row(id).set(gates.into()).is_ok() {
                self.kept.fetch_add(1, Relaxed);
            }
        }
        let (mut values, mut fresh) = (Vec::with_capacity(ids.len() * width), fresh.chunks_exact(width));
        for gates in known.into_iter().filter_map(|known| known.or_else(|| fresh.next())) {
            values.extend_from_slice(gates);
        }
        Ok(ops::matrix(values, width, &self.device))
    }
}

#[cfg(test)]
mod tests {
    use burn::tensor::read_sync;

    use super::*;
    use crate::file::ModelFile;
    use crate::models::han::network::Network;
    use crate::models::store::{Store, Stored};

    #[test]
    fn words_beyond_the_room_are_right_and_are_not_kept() {
        let (file, device) = (ModelFile::open(include_bytes!("../../../models/han.phm")).unwrap(), Device::flex());
        let store = Stored { file: &file, device: &device };
        let lookup = Lookup::new(store.table("table", None).unwrap(), &device);
        let layer = Network::new(&store, lookup.table.width(), file.header.labels.len()).unwrap().words.bigru;
        for ids in [vec![7, 8, 7], vec![9, 7, 10, 11, 8, 10], vec![11, 9, 12]] {
            let expected = read_sync(ops::read(layer.project(&lookup.table.gather(&ids)))).unwrap();
            let gates = read_sync(lookup.gates(ids, &layer, 3)).unwrap();
            assert_eq!(read_sync(ops::read(gates)).unwrap(), expected);
        }
        let kept = lookup.gates.iter().enumerate().filter_map(|(id, gates)| gates.get().map(|_| id));
        assert_eq!(kept.collect::<Vec<_>>(), [7, 8, 9]);
    }
}
