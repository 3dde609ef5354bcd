use rollbook_engine::Result;

/// All that the application needs of the machine that it runs on, apart from files.
pub trait World: Send + Sync {
    /// Seconds since 1970.
    fn now(&self) -> u64;
    /// Bytes that nobody can foresee, for dice and for links.
    fn entropy(&self) -> Result<[u8; 32]>;
}

/// The operating system's clock and randomness.
#[cfg(not(target_family = "wasm"))]
pub struct System;

#[cfg(not(target_family = "wasm"))]
impl World for System {
    fn now(&self) -> u64 {
        std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs())
    }

    fn entropy(&self) -> Result<[u8; 32]> {
        let mut bytes = [0; 32];
        if let Err(cause) = getrandom::fill(&mut bytes) {
            rollbook_engine::refuse!(System, "the system gave no randomness: {cause}");
        }
        Ok(bytes)
    }
}
