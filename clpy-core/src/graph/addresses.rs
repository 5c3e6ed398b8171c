//! Integer addresses for storage, which programs pass to kernels and keep in tables.
//!
//! OpenCL has no device pointers on the host. Where a kernel sees each buffer at a fixed
//! address, that address is used, so tables of them work too. Elsewhere the ranges are made up,
//! and only a launch can turn one back into a buffer.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::Mutex;

use super::{Binding, Storage};
use crate::Result;
use crate::device::{Device, PoolId};
use crate::opencl::{Argument, DeviceKind, Kernel, WorkSize};

const SOURCE: &str = "
kernel void address_of(global uchar* buffer, global ulong* result) { *result = (ulong)buffer; }
";

/// Made-up addresses start here, and are aligned like real ones.
const FIRST_MADE_UP: u64 = 1 << 46;
const ALIGNMENT: u64 = 512;

#[derive(Default)]
pub(crate) struct Addresses {
    kernel: OnceLock<Kernel>,
    are_real: OnceLock<bool>,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    by_start: BTreeMap<u64, Weak<Storage>>,
    made_up: u64,
    /// The size at which dead entries are next removed.
    sweep_at: usize,
}

impl Device {
    /// The address of the storage's first byte. From now on it stays in one buffer.
    pub(crate) fn address_of(&'static self, storage: &Arc<Storage>) -> Result<u64> {
        if let Some(&address) = storage.address.get() {
            return Ok(address);
        }
        self.pin(storage)?;
        let real = self.has_real_addresses()?.then(|| self.ask_address(storage)).transpose()?;
        let mut known = self.addresses.known.lock();
        let address = *storage.address.get_or_init(|| {
            real.unwrap_or_else(|| {
                let start = known.made_up;
                known.made_up += (storage.bytes as u64 + 1).next_multiple_of(ALIGNMENT);
                FIRST_MADE_UP + start
            })
        });
        // Dead storage may have lain anywhere in the same range.
        known
            .by_start
            .extract_if(address..=address + storage.bytes as u64, |_, old| old.strong_count() == 0)
            .for_each(drop);
        if known.by_start.len() >= known.sweep_at {
            known.by_start.retain(|_, storage| storage.strong_count() > 0);
            known.sweep_at = 2 * known.by_start.len() + 16;
        }
        known.by_start.insert(address, Arc::downgrade(storage));
        Ok(address)
    }

    /// The storage that holds this address, or ends at it, and the offset in bytes.
    pub(crate) fn storage_at(&self, address: u64) -> Option<(Arc<Storage>, usize)> {
        let known = self.addresses.known.lock();
        let (start, storage) =
            known.by_start.range(..=address).next_back().map(|(&start, s)| (start, s.upgrade()))?;
        drop(known);
        let offset = usize::try_from(address - start).ok()?;
        storage.filter(|storage| offset <= storage.bytes).map(|storage| (storage, offset))
    }

    /// All live storage whose address has been given out.
    pub(crate) fn addressed_storage(&self) -> Vec<Arc<Storage>> {
        self.addresses.known.lock().by_start.values().filter_map(Weak::upgrade).collect()
    }

    /// Whether a kernel may follow an address that it finds in memory. The specification does
    /// not promise it, so the driver must first show two buffers at fixed, separate addresses.
    pub fn has_real_addresses(&'static self) -> Result<bool> {
        if let Some(&known) = self.addresses.are_real.get() {
            return Ok(known);
        }
        const SIZE: u64 = 4096;
        let mut are_real = self.capabilities().fixed_addresses;
        if are_real {
            let pair = [self.scratch(SIZE as usize)?, self.scratch(SIZE as usize)?];
            let ask = |index: usize| self.ask_address(&pair[index]);
            let (first, second) = (ask(0)?, ask(1)?);
            are_real = first != 0
                && first.abs_diff(second) >= SIZE
                && (ask(0)?, ask(1)?) == (first, second);
        }
        Ok(*self.addresses.are_real.get_or_init(|| are_real))
    }

    /// Whether the host can read and write a buffer at the address where kernels see it.
    pub fn has_host_addresses(&'static self) -> Result<bool> {
        let is_host = self.info().kind == DeviceKind::Cpu && self.capabilities().unified_memory;
        Ok(is_host && self.has_real_addresses()?)
    }

    fn scratch(&'static self, bytes: usize) -> Result<Arc<Storage>> {
        PoolId::INTERNAL.during(|| self.allocate(bytes))
    }

    pub(super) fn ask_address(&'static self, storage: &Storage) -> Result<u64> {
        let kernel = match self.addresses.kernel.get() {
            Some(kernel) => kernel,
            None => {
                let built = self.build(SOURCE, "")?.kernel("address_of")?;
                self.addresses.kernel.get_or_init(|| built)
            }
        };
        let (result, mut bytes) = (self.scratch(8)?, [0; 8]);
        let bindings =
            [Binding { storage, writes: false }, Binding { storage: &result, writes: true }];
        self.launch_bound(
            kernel,
            WorkSize::linear(1, 1),
            &bindings,
            [None::<Argument>; 2].into_iter(),
        )?;
        self.download(&result, 0, &mut bytes)?;
        Ok(u64::from_ne_bytes(bytes))
    }
}
