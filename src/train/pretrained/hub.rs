//! Files of a folder or a Hugging Face repository. Downloads are kept in the cache folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs, io};

use ureq::tls::{RootCerts, TlsConfig};

use crate::error::{Error, ErrorKind, Result};
use crate::train::Progress;

/// A folder of the cache, which `PEERHINT_CACHE` can move.
pub fn cache_folder(name: &str) -> io::Result<PathBuf> {
    let root = env::var_os("PEERHINT_CACHE").map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("peerhint")));
    let folder = root.ok_or_else(|| io::Error::other("there is no cache folder: set PEERHINT_CACHE"))?.join(name);
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// The path of a file of `source`, which is a folder or a repository's name. `None` if it has no such file.
pub fn fetch(source: &str, file: &str, progress: &dyn Progress) -> Result<Option<PathBuf>> {
    if Path::new(source).is_dir() {
        return Ok(Some(Path::new(source).join(file)).filter(|path| path.is_file()));
    }
    let is_name = |part: &str| {
        !part.is_empty()
            && !part.starts_with('.')
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    if !matches!(source.split_once('/'), Some((owner, name)) if is_name(owner) && is_name(name)) || !is_name(file) {
        return Err(Error::new(
            ErrorKind::Io,
            format!("{source} does not exist, and is not a hub name such as owner/model"),
        ));
    }
    download(source, file, progress).map_err(|cause| {
        Error::new(
            ErrorKind::Io,
            format!("cannot download {file} of {source}: {cause}. Check the name, or give a local path"),
        )
    })
}

fn download(
    repository: &str,
    file: &str,
    progress: &dyn Progress,
) -> Result<Option<PathBuf>, Box<dyn std::error::Error>> {
    let folder = cache_folder(&format!("hub/{repository}"))?;
    let path = folder.join(file);
    if path.is_file() {
        return Ok(Some(path));
    }
    // The system's certificates, not a bundled list: campus networks often add their own.
    #[allow(deprecated, reason = "public files need no post-quantum secrecy, and the other provider is slow to build")]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let tls =
        TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(crypto).build();
    let agent = ureq::Agent::config_builder()
        .tls_config(tls)
        .timeout_connect(Some(Duration::from_secs(30)))
        .build()
        .new_agent();
    let endpoint = env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".to_owned());
    let mut response =
        match agent.get(format!("{}/{repository}/resolve/main/{file}", endpoint.trim_end_matches('/'))).call() {
            Err(ureq::Error::StatusCode(404)) => return Ok(None),
            response => response?,
        };
    progress.note(&format!("downloading {file} of {repository}"));
    let mut partial = tempfile::NamedTempFile::new_in(folder)?;
    io::copy(&mut response.body_mut().as_reader(), &mut partial)?;
    partial.persist(&path)?;
    Ok(Some(path))
}
