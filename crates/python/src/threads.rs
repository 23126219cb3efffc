//! Running work without the interpreter's lock, where Ctrl-C can still be heard.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use saidwhen::align::Progress;
use saidwhen::transcript::Reader;

use crate::errors::raised;
use crate::reading::warning;

const SIGNAL_CHECKS: Duration = Duration::from_millis(50);

/// Rayon's global pool would hang in a forked child, which has none of its threads. This one is
/// marked with its process. It is locked only by threads that hold the interpreter's lock, so no
/// fork can catch it locked.
struct Pool {
    threads: Option<NonZeroUsize>,
    running: Option<(u32, Arc<ThreadPool>)>,
}

fn pool() -> MutexGuard<'static, Pool> {
    static POOL: Mutex<Pool> = Mutex::new(Pool { threads: None, running: None });
    let mut pool = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    // Dropping a parent's pool would wake threads that are not here.
    std::mem::forget(pool.running.take_if(|(process, _)| *process != std::process::id()));
    pool
}

fn running_pool() -> PyResult<Arc<ThreadPool>> {
    let mut pool = pool();
    if let Some((_, running)) = &pool.running {
        return Ok(Arc::clone(running));
    }
    let builder = ThreadPoolBuilder::new().num_threads(pool.threads.map_or(0, NonZeroUsize::get));
    let running = Arc::new(builder.build().map_err(raised)?);
    pool.running = Some((std::process::id(), Arc::clone(&running)));
    Ok(running)
}

/// Use at most this many threads from now on. `None` is every core.
#[pyfunction]
pub(crate) fn set_threads(threads: Option<NonZeroUsize>) {
    *pool() = Pool { threads, running: None };
}

/// Runs `work` on the pool. On Ctrl-C this returns at once, and the work's result is thrown away.
pub(crate) fn run<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    let (sender, mut receiver) = mpsc::channel();
    running_pool()?.spawn(move || drop(sender.send(catch_unwind(AssertUnwindSafe(work)))));
    loop {
        let waiting = &mut receiver;
        match py.detach(move || waiting.recv_timeout(SIGNAL_CHECKS)) {
            Ok(result) => return Ok(result.unwrap_or_else(|panic| resume_unwind(panic))),
            // Later calls get a new pool, so that they do not queue behind the abandoned work.
            Err(RecvTimeoutError::Timeout) => {
                py.check_signals().inspect_err(|_| pool().running = None)?
            }
            Err(lost) => return Err(raised(lost)),
        }
    }
}

/// [`run`], for work that reports its progress, and so can be told to stop once it is abandoned.
pub(crate) fn run_stoppable<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(Progress<'_>) -> T + Send + 'static,
) -> PyResult<T> {
    let waiting = Arc::new(());
    let caller = Arc::downgrade(&waiting);
    run(py, move || {
        work(&|_| {
            if caller.strong_count() > 0 {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })
    })
}

/// [`run_stoppable`], for work that reads transcripts.
pub(crate) fn run_reading<T: Send + 'static>(
    py: Python<'_>,
    reader: Reader,
    work: impl FnOnce(&Reader, Progress<'_>) -> anyhow::Result<T> + Send + 'static,
) -> PyResult<T> {
    warning(py, reader, |reader| {
        run_stoppable(py, move |progress| work(&reader, progress))?.map_err(raised)
    })
}

/// [`run`], unless the work `is_brief` and uses no pool: waking a thread would cost more than it.
pub(crate) fn run_unless_brief<T: Send + 'static>(
    py: Python<'_>,
    is_brief: bool,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    if is_brief { Ok(py.detach(work)) } else { run(py, work) }
}
