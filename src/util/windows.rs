//! What Windows gives only to a program that asks: large pages, and processors beyond the first 64.

#![expect(unsafe_code)]

use std::ffi::c_void;
use std::ptr::{self, NonNull};

use windows_sys::Win32::Foundation::{CloseHandle, LUID};
use windows_sys::Win32::Security::{
    AdjustTokenPrivileges, LUID_AND_ATTRIBUTES, LookupPrivilegeValueW, SE_LOCK_MEMORY_NAME,
    SE_PRIVILEGE_ENABLED, TOKEN_ADJUST_PRIVILEGES, TOKEN_PRIVILEGES,
};
use windows_sys::Win32::System::Memory::{
    GetLargePageMinimum, MEM_COMMIT, MEM_LARGE_PAGES, MEM_RELEASE, MEM_RESERVE, PAGE_READWRITE,
    VirtualAlloc, VirtualFree,
};
use windows_sys::Win32::System::SystemInformation::GROUP_AFFINITY;
use windows_sys::Win32::System::Threading::{
    GetActiveProcessorCount, GetActiveProcessorGroupCount, GetCurrentProcess, GetCurrentThread,
    OpenProcessToken, SetThreadGroupAffinity,
};

/// Zeroed memory, aligned to its pages.
pub struct LargePages(pub NonNull<c_void>);

impl LargePages {
    /// There are none unless the user has the right to "Lock pages in memory", and enough are free.
    pub fn new(bytes: usize) -> Option<LargePages> {
        enable_locking();
        // SAFETY: neither call touches memory that exists already.
        let start = unsafe {
            let bytes = bytes.checked_next_multiple_of(GetLargePageMinimum())?;
            let kind = MEM_RESERVE | MEM_COMMIT | MEM_LARGE_PAGES;
            VirtualAlloc(ptr::null(), bytes, kind, PAGE_READWRITE)
        };
        NonNull::new(start).map(LargePages)
    }
}

impl Drop for LargePages {
    fn drop(&mut self) {
        // SAFETY: the address came from `VirtualAlloc`, and is freed only here.
        unsafe { VirtualFree(self.0.as_ptr(), 0, MEM_RELEASE) };
    }
}

/// A right that the user has is still off in each process until it is switched on.
fn enable_locking() {
    let (mut token, mut right) = (ptr::null_mut(), LUID::default());
    // SAFETY: every pointer is to a local of the type asked for, and the token is closed once.
    unsafe {
        if LookupPrivilegeValueW(ptr::null(), SE_LOCK_MEMORY_NAME, &raw mut right) != 0
            && OpenProcessToken(GetCurrentProcess(), TOKEN_ADJUST_PRIVILEGES, &raw mut token) != 0
        {
            let wanted = TOKEN_PRIVILEGES {
                PrivilegeCount: 1,
                Privileges: [LUID_AND_ATTRIBUTES { Luid: right, Attributes: SE_PRIVILEGE_ENABLED }],
            };
            AdjustTokenPrivileges(token, 0, &raw const wanted, 0, ptr::null_mut(), ptr::null_mut());
            CloseHandle(token);
        }
    }
}

/// Before Windows 11 a process stays in one group of up to 64 processors. If a pool of `size` threads
/// does not fit in a group, this moves the calling one, which has this `number`, to its share of them.
pub fn join_processor_group(number: usize, size: usize) {
    // SAFETY: these take and return only numbers.
    let groups: Vec<usize> = unsafe {
        (0..GetActiveProcessorGroupCount()).map(|id| GetActiveProcessorCount(id) as usize).collect()
    };
    if groups.len() < 2 || groups.iter().all(|&processors| size < processors) {
        return;
    }
    let seats: Vec<usize> =
        (0..groups.len()).flat_map(|group| std::iter::repeat_n(group, groups[group])).collect();
    let Some(&group) = seats.get(number * seats.len() / size) else { return };
    let affinity = GROUP_AFFINITY {
        Mask: usize::MAX >> (usize::BITS as usize).saturating_sub(groups[group]),
        Group: group as u16,
        Reserved: [0; 3],
    };
    // SAFETY: it reads `affinity`, and a refusal leaves the thread where it was.
    unsafe { SetThreadGroupAffinity(GetCurrentThread(), &raw const affinity, ptr::null_mut()) };
}
