//! Moving numbers to and from the device.

use std::pin::Pin;

use burn::tensor::{Device, Int, Tensor, TensorData};

#[cfg(feature = "cpu")]
use super::cpu::direct;
use crate::error::{Error, ErrorKind, Result};

/// A matrix from its rows, laid end to end.
pub fn matrix(values: Vec<f32>, columns: usize, device: &Device) -> Tensor<2> {
    #[cfg(feature = "cpu")]
    if direct::is_plain(|| device.clone()) {
        return direct::matrix(values, columns);
    }
    let shape = [values.len() / columns, columns];
    Tensor::from_data(TensorData::new(values, shape), device)
}

/// The rows of `table` that `ids` name.
pub fn gather(table: &Tensor<2>, ids: impl IntoIterator<Item = u32>) -> Tensor<2> {
    #[cfg(feature = "cpu")]
    if direct::is_plain(|| table.device()) {
        return direct::gather(table, &Vec::from_iter(ids));
    }
    let ids: Vec<i32> = ids.into_iter().map(u32::cast_signed).collect();
    let shape = [ids.len()];
    table.clone().select(0, Tensor::<1, Int>::from_data(TensorData::new(ids, shape), &table.device()))
}

/// A matrix's rows, laid end to end.
pub async fn read(tensor: Tensor<2>) -> Result<Vec<f32>> {
    #[cfg(feature = "cpu")]
    if direct::is_plain(|| tensor.device()) {
        return Ok(direct::read(tensor));
    }
    let failed = |cause: String| Error::new(ErrorKind::Device, format!("the compute device failed: {cause}"));
    // The code of a future that is awaited in place would stay in the students' module, though it is never reached.
    let pending: Pin<Box<dyn Future<Output = _>>> = Box::pin(tensor.into_data_async());
    let data = pending.await.map_err(|cause| failed(cause.to_string()))?;
    data.try_into_vec().map_err(|cause| failed(cause.to_string()))
}

/// The same for several matrices. A GPU joins them first, since each read from it is a wait.
pub async fn read_all<const N: usize>(tensors: [Tensor<2>; N]) -> Result<[Vec<f32>; N]> {
    let mut all = [const { Vec::new() }; N];
    if cfg!(feature = "gpu") && !super::is_cpu(&tensors[0].device()) {
        let sizes = tensors.each_ref().map(|tensor| tensor.shape().num_elements());
        let columns = tensors.into_iter().zip(sizes).map(|(tensor, size)| tensor.reshape([size, 1]));
        let mut joined = read(Tensor::cat(columns.collect(), 0)).await?;
        for (values, size) in all.iter_mut().zip(sizes).rev() {
            *values = joined.split_off(joined.len() - size);
        }
    } else {
        for (values, tensor) in all.iter_mut().zip(tensors) {
            *values = read(tensor).await?;
        }
    }
    Ok(all)
}

/// The rows for one pass through a network whose widest matrix has this many columns. On the CPU that matrix stays near
/// the core's cache. A GPU gets as much as WebGPU's default limits on a buffer and a dispatch allow.
pub fn batch_rows(columns: usize, device: &Device) -> usize {
    if super::is_cpu(device) { 512 } else { ((24 << 20) / columns).min(60_000) }
}
