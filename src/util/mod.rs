//! What any program needs: the processor, memory, threads, randomness and text files.

pub mod cpu;
pub mod files;
pub mod memory;
pub mod random;
pub mod threads;
#[cfg(windows)]
mod windows;
