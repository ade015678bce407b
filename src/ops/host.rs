//! Moving numbers to and from the device.

use burn::tensor::{Device, Int, Tensor, TensorData};

use crate::error::{Error, ErrorKind, Result};

/// A matrix from its rows, laid end to end.
pub fn matrix(values: Vec<f32>, columns: usize, device: &Device) -> Tensor<2> {
    let shape = [values.len() / columns, columns];
    Tensor::from_data(TensorData::new(values, shape), device)
}

/// The rows of `table` that `ids` name.
pub fn gather(table: &Tensor<2>, ids: impl IntoIterator<Item = u32>) -> Tensor<2> {
    let ids: Vec<i32> = ids.into_iter().map(u32::cast_signed).collect();
    let shape = [ids.len()];
    table.clone().select(0, Tensor::<1, Int>::from_data(TensorData::new(ids, shape), &table.device()))
}

/// A matrix's rows, laid end to end.
pub async fn read(tensor: Tensor<2>) -> Result<Vec<f32>> {
    let failed = |cause: String| Error::new(ErrorKind::Device, format!("the compute device failed: {cause}"));
    let data = tensor.into_data_async().await.map_err(|cause| failed(cause.to_string()))?;
    data.try_into_vec().map_err(|cause| failed(cause.to_string()))
}
