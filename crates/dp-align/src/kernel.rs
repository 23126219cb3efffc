//! Which instructions do the work.

use std::cell::Cell;
use std::fmt;

use fearless_simd::Level;

/// An instruction set to run on. All give the same answers, and the widest is used unless
/// another is [installed](Kernel::install).
#[derive(Clone, Copy)]
pub struct Kernel {
    name: &'static str,
    /// `None` turns vectors off.
    pub(crate) level: Option<Level>,
}

thread_local! {
    static INSTALLED: Cell<Option<Kernel>> = const { Cell::new(None) };
}

impl Kernel {
    const SCALAR: Self = Self { name: "scalar", level: None };

    /// Every kernel that this machine can run, from scalar to widest.
    pub fn available() -> impl Iterator<Item = Self> {
        let best = Level::new();
        let levels = [
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("sse2", best.as_sse2().map(Level::Sse2)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("avx2", best.as_avx2().map(Level::Avx2)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("avx512", best.as_avx512().map(Level::Avx512)),
            #[cfg(target_arch = "aarch64")]
            ("neon", best.as_neon().map(Level::Neon)),
        ];
        let vectors = levels.into_iter().map(|(name, level)| Self { name, level });
        [Self::SCALAR].into_iter().chain(vectors.filter(|kernel| kernel.level.is_some()))
    }

    /// The kernel that this thread is using.
    pub fn current() -> Self {
        INSTALLED.get().or_else(|| Self::available().last()).unwrap_or(Self::SCALAR)
    }

    /// Runs `work` on this thread with this kernel, to test it or to time it.
    pub fn install<R>(self, work: impl FnOnce() -> R) -> R {
        struct Restore(Option<Kernel>);
        impl Drop for Restore {
            fn drop(&mut self) {
                INSTALLED.set(self.0);
            }
        }
        let _restore = Restore(INSTALLED.replace(Some(self)));
        work()
    }
}

/// The instruction set's name, such as `avx2`.
impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
