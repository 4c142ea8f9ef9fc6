//! Ctrl-C. It ends the process at once, except while something has asked to finish first.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use signal_hook::consts::SIGINT;
use signal_hook::{flag, low_level};

#[derive(Default)]
struct State {
    pressed: Arc<AtomicBool>,
    is_fatal: Arc<AtomicBool>,
    delays: Mutex<usize>,
}

static STATE: LazyLock<State> = LazyLock::new(|| {
    let state = State::default();
    // Should this fail, Ctrl-C just keeps its usual effect.
    let _ = flag::register_conditional_default(SIGINT, Arc::clone(&state.is_fatal))
        .and_then(|_| flag::register(SIGINT, Arc::clone(&state.pressed)));
    state
});

/// Ctrl-C takes effect when the last of these is dropped, unless it has been [taken](take) by then.
pub struct Delay(());

pub fn delay() -> Delay {
    count_delays(|count| count + 1);
    Delay(())
}

impl Drop for Delay {
    fn drop(&mut self) {
        count_delays(|count| count - 1);
    }
}

/// Whether Ctrl-C was pressed during a delay. The caller answers it.
pub fn take() -> bool {
    STATE.pressed.swap(false, SeqCst)
}

fn count_delays(change: fn(usize) -> usize) {
    let mut delays = STATE.delays.lock().unwrap_or_else(PoisonError::into_inner);
    *delays = change(*delays);
    STATE.is_fatal.store(*delays == 0, SeqCst);
    if *delays == 0 && take() {
        let _ = low_level::raise(SIGINT);
    }
}
