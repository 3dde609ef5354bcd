//! A world whose clock a test sets.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rollbook::Result;
use rollbook::app::{System, World};

pub struct Calendar(pub Arc<AtomicU64>);

impl World for Calendar {
    fn now(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }

    fn entropy(&self) -> Result<[u8; 32]> {
        System.entropy()
    }
}
