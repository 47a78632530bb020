//! Large zeroed buffers, on huge pages where the system offers them.

use std::any::Any;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::Mutex;
use std::{io, slice};

use bytemuck::Zeroable;
use memmap2::MmapMut;
use rayon_core::ThreadPool;

const MEGABYTE: usize = 1 << 20;
const HUGE_PAGE: usize = 2 * MEGABYTE;
const RESERVE: usize = 16 * MEGABYTE;

/// A slice of `T` in memory of its own. Huge pages spare a random access to a large table its walk
/// through the page tables.
pub struct HugeSlice<T> {
    /// Owns the memory that `start` points into.
    _pages: Box<dyn Any>,
    start: *mut T,
    length: usize,
    owns: PhantomData<T>,
}

// SAFETY: the slice owns its elements as a `Vec` does, and the pointer is never shared.
#[expect(unsafe_code)]
unsafe impl<T: Send> Send for HugeSlice<T> {}
// SAFETY: a shared reference gives out only shared references to the elements.
#[expect(unsafe_code)]
unsafe impl<T: Sync> Sync for HugeSlice<T> {}

/// Zeroed memory that starts on a huge page: its owner, and its address.
fn allocate(bytes: usize) -> io::Result<(Box<dyn Any>, *mut u8)> {
    ensure_available(bytes)?;
    #[cfg(windows)]
    if let Some(pages) = super::windows::LargePages::new(bytes) {
        let start = pages.0.as_ptr().cast();
        return Ok((Box::new(pages), start));
    }
    let mut map = MmapMut::map_anon(bytes.saturating_add(HUGE_PAGE))?;
    // Without huge pages everything still works, only a little slower.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    let padding = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
    let start = map[padding..].as_mut_ptr();
    Ok((Box::new(map), start))
}

impl<T: Zeroable + Send> HugeSlice<T> {
    /// As many zeroed elements as fit in this many megabytes.
    pub fn with_megabytes(megabytes: usize) -> io::Result<HugeSlice<T>> {
        HugeSlice::new(megabytes.saturating_mul(MEGABYTE) / size_of::<T>())
    }

    pub fn new(length: usize) -> io::Result<HugeSlice<T>> {
        HugeSlice::new_with(length, None)
    }

    /// Every page is touched here, so that no later user waits for the system to supply it.
    pub fn new_with(length: usize, helpers: Option<&ThreadPool>) -> io::Result<HugeSlice<T>> {
        const { assert!(align_of::<T>() <= HUGE_PAGE && !std::mem::needs_drop::<T>()) };
        let (_pages, start) = allocate(length.saturating_mul(size_of::<T>()))?;
        let mut slice = HugeSlice { _pages, start: start.cast(), length, owns: PhantomData };
        slice.clear(helpers);
        Ok(slice)
    }

    /// The calling thread and the helpers take one huge page at a time. That also spreads a new
    /// slice over the memory of the processors that will use it.
    pub fn clear(&mut self, helpers: Option<&ThreadPool>) {
        let pages = Mutex::new(self.chunks_mut(HUGE_PAGE.div_ceil(size_of::<T>())));
        let work =
            || std::iter::from_fn(|| pages.lock().ok()?.next()).for_each(bytemuck::fill_zeroes);
        match helpers {
            Some(pool) => pool.in_place_scope(|scope| {
                scope.spawn_broadcast(|_, _| work());
                work();
            }),
            None => work(),
        }
    }
}

impl<T> HugeSlice<T> {
    /// The element that the high bits of a hash select.
    #[inline(always)]
    pub fn slot_for(&self, hash: u64) -> &T {
        &self[((u128::from(hash) * self.length as u128) >> 64) as usize]
    }
}

impl<T: PartialEq> PartialEq for HugeSlice<T> {
    fn eq(&self, other: &HugeSlice<T>) -> bool {
        **self == **other
    }
}

#[expect(unsafe_code)]
impl<T> Deref for HugeSlice<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `new` aligned `start` and mapped `length` elements behind it. They began as
        // zeros, which `Zeroable` makes valid, and the pages live as long as `self`.
        unsafe { slice::from_raw_parts(self.start, self.length) }
    }
}

#[expect(unsafe_code)]
impl<T> DerefMut for HugeSlice<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and `self` is borrowed exclusively.
        unsafe { slice::from_raw_parts_mut(self.start, self.length) }
    }
}

/// Linux grants more memory than it has, and kills the process that then uses it. So it is asked
/// first. Other systems refuse the allocation itself.
pub fn ensure_available(bytes: usize) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        let mut system = sysinfo::System::new();
        system.refresh_memory();
        let in_container =
            |limits: sysinfo::CGroupLimits| limits.total_memory.saturating_sub(limits.rss);
        let free =
            system.cgroup_limits().map_or(u64::MAX, in_container).min(system.available_memory());
        // Nothing at all is free only where the figures cannot be read.
        if (1..bytes as u64).contains(&free) {
            let message = format!("only {} MB of memory are free", free / MEGABYTE as u64);
            return Err(io::Error::new(io::ErrorKind::OutOfMemory, message));
        }
    }
    ensure_address_space(bytes)
}

/// Under a limit on its addresses, a program that takes the last of them dies of its next small
/// allocation. So some are always left.
pub fn ensure_address_space(bytes: usize) -> io::Result<()> {
    MmapMut::map_anon(bytes.saturating_add(RESERVE)).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_slice_is_zeroed_and_aligned() {
        let slice = HugeSlice::<u64>::with_megabytes(1).unwrap();
        assert_eq!(slice.len(), MEGABYTE / 8);
        assert!(slice.iter().all(|&word| word == 0));
        assert_eq!(slice.as_ptr().addr() % HUGE_PAGE, 0);
    }

    #[test]
    fn helpers_clear_all_of_a_slice() {
        let mut slice = HugeSlice::<u8>::new(3 * HUGE_PAGE + 1).unwrap();
        slice.fill(1);
        slice.clear(Some(&crate::util::threads::pool(2).unwrap()));
        assert!(!slice.contains(&1));
    }

    #[test]
    fn an_impossible_size_is_an_error() {
        assert!(HugeSlice::<u64>::with_megabytes(usize::MAX).is_err());
    }
}
