//! Lets Intel's CPU runtime work from a folder that has a space in its path.
//!
//! It finds its own files through `/proc/self/maps`, and cuts the path there at the first space.
//! That file shows through symbolic links, but not through hard ones.

use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::{fs, io};

fn has_space(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().iter().any(u8::is_ascii_whitespace)
}

/// The driver, or its like in the user's cache folder. `None` if it cannot work from either.
pub fn without_spaces(driver: &Path) -> Option<PathBuf> {
    let driver = driver.canonicalize().ok()?;
    if !has_space(&driver) {
        return Some(driver);
    }
    let (facts, mirrors) = (driver.metadata().ok()?, dirs::cache_dir()?.join("clpy-drivers"));
    let identity = format!("{driver:?} {} {}", facts.len(), facts.mtime());
    let mirror = mirrors.join(&blake3::hash(identity.as_bytes()).to_hex()[..16]);
    if !mirror.exists() {
        // Another process may have got there first.
        let _ = link_folder(&driver, &mirrors, &mirror);
    }
    mirror.join(driver.file_name()?).canonicalize().ok().filter(|path| !has_space(path))
}

fn link_folder(driver: &Path, mirrors: &Path, mirror: &Path) -> io::Result<()> {
    fs::create_dir_all(mirrors)?;
    let partial = tempfile::tempdir_in(mirrors)?;
    for entry in fs::read_dir(driver.parent().unwrap_or(driver))? {
        let entry = entry?;
        let (from, to) = (entry.path(), partial.path().join(entry.file_name()));
        if from != driver {
            symlink(from, to)?;
        } else if fs::hard_link(&from, &to).is_err() {
            fs::copy(from, to)?;
        }
    }
    fs::rename(partial.path(), mirror)
}
