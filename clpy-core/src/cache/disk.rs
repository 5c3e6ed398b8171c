//! The disk cache: one checksummed file for each key.
//!
//! It is disposable. Whatever goes wrong with it, the only result is a rebuild.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};
use std::{env, fs};

const DEFAULT_LIMIT: u64 = 1 << 30;
const SUFFIX: &str = ".clpy";
/// Starts the name of a file that is being written.
const PARTIAL: &str = "partial";
/// By this age, such a file is one that a killed process left.
const ABANDONED: Duration = Duration::from_secs(3600);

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

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0.to_hex())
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
        Some(self.folder()?.join(format!("{key}{SUFFIX}")))
    }

    pub fn read(&self, key: Key) -> Option<Vec<u8>> {
        let path = self.path(key)?;
        let mut contents = Vec::new();
        open_trusted(&path)?.take(self.limit).read_to_end(&mut contents).ok()?;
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
                tempfile::Builder::new().prefix(PARTIAL).suffix(SUFFIX).tempfile_in(folder)?;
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
        // The six characters that `tempfile` chooses.
        let is_random = |s: &str| s.len() == 6 && s.bytes().all(|c| c.is_ascii_alphanumeric());
        let ours = listing.flatten().filter(|entry| {
            let name = entry.file_name();
            let stem = name.to_str().and_then(|name| name.strip_suffix(SUFFIX));
            stem.is_some_and(|stem| {
                stem.strip_prefix(PARTIAL).is_some_and(is_random)
                    || blake3::Hash::from_hex(stem).is_ok()
            })
        });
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
            if total >= keep || is_abandoned(&path) {
                let _ = fs::remove_file(path);
            }
        }
    }
}

fn is_abandoned(path: &Path) -> bool {
    let age = || path.metadata().ok()?.modified().ok()?.elapsed().ok();
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(PARTIAL))
        && age().is_some_and(|age| age > ABANDONED)
}

/// Entries are machine code that this user will run, and the folder may be one that others can
/// write. So only a plain file counts, which nobody but this user or root can have changed.
fn open_trusted(path: &Path) -> Option<fs::File> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
        // Opening a named pipe would wait for its writer.
        let file = fs::File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path).ok()?;
        let about = file.metadata().ok()?;
        let is_ours = [0, crate::opencl::user_id()].contains(&about.uid());
        (about.is_file() && is_ours && about.mode() & 0o022 == 0).then_some(file)
    }
    #[cfg(not(unix))]
    fs::File::open(path).ok()
}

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
