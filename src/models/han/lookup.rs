//! Each word's input to the GRU's gates. It is two fifths of the network's arithmetic and depends on the word alone, so
//! the CPU works it out once for each word that it meets. Doing so for all words at the start would slow the first hint.

use std::sync::OnceLock;

use burn::tensor::{Device, Tensor};

use crate::error::Result;
use crate::models::layers::Recurrent;
use crate::models::table::Table;
use crate::ops;

pub struct Lookup {
    table: Table,
    device: Device,
    /// By row of the table. Empty on a GPU, which multiplies faster than it uploads.
    gates: Box<[OnceLock<Box<[f32]>>]>,
}

impl Lookup {
    pub fn new(table: Table, device: &Device) -> Self {
        let rows = if ops::is_cpu(device) { table.rows() } else { 0 };
        Self { gates: vec![OnceLock::new(); rows].into(), table, device: device.clone() }
    }

    pub async fn gates(&self, ids: Vec<u32>, layer: &Recurrent) -> Result<Tensor<2>> {
        let project = |ids: &[u32]| layer.project(&self.table.gather(ids));
        if self.gates.is_empty() {
            return Ok(project(&ids));
        }
        let (row, width) = (|id: &u32| &self.gates[*id as usize], layer.gate_width());
        let new: Vec<_> = ids.iter().copied().filter(|id| row(id).get().is_none()).collect();
        if !new.is_empty() {
            for (id, gates) in new.iter().zip(ops::read(project(&new)).await?.chunks_exact(width)) {
                row(id).get_or_init(|| gates.into());
            }
        }
        let mut values = Vec::with_capacity(ids.len() * width);
        ids.iter().filter_map(|id| row(id).get()).for_each(|gates| values.extend_from_slice(gates));
        Ok(ops::matrix(values, width, &self.device))
    }
}
