//! The disk cache: one checksummed file for each key.
//!
//! It is disposable. Whatever goes wrong with it, the only result is a rebuild.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;
use std::{env, fs};

const DEFAULT_LIMIT: u64 = 1 << 30;
const SUFFIX: &str = ".clpy";

/// A hash of everything that decides an entry's contents, our own version included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(blake3::Hash);

impl Key {
    pub fn new<'a>(parts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut hasher =
            blake3::Hasher::new_derive_key(concat!("clpy ", env!("CARGO_PKG_VERSION")));
        for part in parts {
            hasher.update(&part.len().to_le_bytes()).update(part.as_bytes());
        }
        Self(hasher.finalize())
    }

    /// It depends on the key too, so that a file under another's name is refused.
    fn checksum(self, contents: &[u8]) -> blake3::Hash {
        blake3::keyed_hash(self.0.as_bytes(), contents)
    }
}

pub struct DiskCache {
    folder: Option<PathBuf>,
    limit: u64,
    /// Bytes that may be written before the folder's size is checked again.
    allowance: AtomicU64,
}

impl DiskCache {
    pub fn new(folder: Option<PathBuf>, limit: u64) -> Self {
        Self { folder, limit, allowance: AtomicU64::new(0) }
    }

    /// The cache in `CLPY_CACHE_DIR`, or else in the user's cache folder.
    pub fn global() -> &'static Self {
        static GLOBAL: OnceLock<DiskCache> = OnceLock::new();
        GLOBAL.get_or_init(|| {
            let chosen = env::var_os("CLPY_CACHE_DIR").filter(|folder| !folder.is_empty());
            let folder = chosen.and_then(|folder| std::path::absolute(folder).ok());
            Self::new(folder.or_else(|| Some(dirs::cache_dir()?.join("clpy"))), DEFAULT_LIMIT)
        })
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    fn path(&self, key: Key) -> Option<PathBuf> {
        Some(self.folder()?.join(format!("{}{SUFFIX}", key.0.to_hex())))
    }

    pub fn read(&self, key: Key) -> Option<Vec<u8>> {
        let path = self.path(key)?;
        let mut contents = fs::read(&path).ok()?;
        let checksum = contents.split_off(contents.len().checked_sub(blake3::OUT_LEN)?);
        // Eviction goes by this time.
        let _ = fs::File::options()
            .write(true)
            .open(path)
            .and_then(|f| f.set_modified(SystemTime::now()));
        (key.checksum(&contents) == checksum[..]).then_some(contents)
    }

    pub fn write(&self, key: Key, contents: &[u8]) {
        let (Some(folder), Some(path)) = (self.folder(), self.path(key)) else { return };
        let _ = create_private(folder).and_then(|()| {
            // A rename is atomic, so other processes see the whole file or none.
            let mut file =
                tempfile::Builder::new().prefix("partial").suffix(SUFFIX).tempfile_in(folder)?;
            file.write_all(contents)?;
            file.write_all(key.checksum(contents).as_bytes())?;
            file.persist(path).map_err(|failure| failure.error)
        });
        let spend = |left: u64| left.checked_sub((contents.len() + blake3::OUT_LEN) as u64);
        if self.allowance.fetch_update(Ordering::Relaxed, Ordering::Relaxed, spend).is_err() {
            self.evict(self.limit - self.limit / 8);
            self.allowance.store(self.limit / 8, Ordering::Relaxed);
        }
    }

    /// Our own files, with their sizes, the most recently used first.
    pub fn entries(&self) -> Vec<(PathBuf, u64)> {
        let listing =
            self.folder().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten();
        let ours =
            listing.flatten().filter(|entry| entry.file_name().to_string_lossy().ends_with(SUFFIX));
        let mut entries: Vec<_> =
            ours.filter_map(|entry| Some((entry.path(), entry.metadata().ok()?))).collect();
        entries.sort_by_key(|(_, metadata)| std::cmp::Reverse(metadata.modified().ok()));
        entries.into_iter().map(|(path, metadata)| (path, metadata.len())).collect()
    }

    /// Removes the least recently used files until at most `keep` bytes are left.
    pub fn evict(&self, keep: u64) {
        let mut total = 0;
        for (path, size) in self.entries() {
            total += size;
            if total > keep {
                let _ = fs::remove_file(path);
            }
        }
    }
}

/// Entries are machine code that this user will run, so nobody else may add any.
fn create_private(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cache(limit: u64) -> (tempfile::TempDir, DiskCache) {
        let root = tempfile::tempdir().unwrap();
        let cache = DiskCache::new(Some(root.path().join("a folder")), limit);
        (root, cache)
    }

    #[test]
    fn parts_of_a_key_do_not_run_together() {
        assert_ne!(Key::new(["ab", "c"]), Key::new(["a", "bc"]));
    }

    #[test]
    fn damaged_and_misplaced_entries_are_misses() {
        let (_root, cache) = cache(1 << 20);
        let (key, other) = (Key::new(["one"]), Key::new(["two"]));
        cache.write(key, b"binary");
        assert_eq!(cache.read(key).as_deref(), Some(&b"binary"[..]));

        let path = cache.path(key).unwrap();
        fs::copy(&path, cache.path(other).unwrap()).unwrap();
        assert_eq!(cache.read(other), None);
        let whole = fs::read(&path).unwrap();
        for length in 0..whole.len() {
            fs::write(&path, &whole[..length]).unwrap();
            assert_eq!(cache.read(key), None);
        }
    }

    #[test]
    fn the_folder_stays_within_its_limit_and_keeps_foreign_files() {
        let (_root, cache) = cache(10_000);
        cache.write(Key::new(["first"]), &[0; 100]);
        let foreign = cache.folder().unwrap().join("notes.txt");
        fs::write(&foreign, [0; 20_000]).unwrap();
        for number in 0..100 {
            cache.write(Key::new([number.to_string().as_str()]), &[0; 500]);
            assert!(cache.entries().iter().map(|entry| entry.1).sum::<u64>() <= 10_000);
        }
        assert!(foreign.exists() && cache.entries().len() > 10);
    }
}
