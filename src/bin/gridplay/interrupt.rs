//! Lets Ctrl-C and SIGTERM stop the work, instead of ending the process with its answer unprinted.

use std::process;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use gridplay::{Cancel, Limits};

/// `timeout` signals the process and then its group, which must not count as a second request.
const ECHO: Duration = Duration::from_millis(100);

static TOKEN: OnceLock<Cancel> = OnceLock::new();

/// Limits that an interrupt cancels. Call this after reading the input, so that Ctrl-C still ends
/// a wait for it.
pub fn until_interrupt() -> Limits {
    Limits::new().cancel(TOKEN.get_or_init(|| {
        let token = Cancel::new();
        let shared = token.clone();
        on_interrupt(move || shared.cancel());
        token
    }))
}

pub fn is_interrupted() -> bool {
    TOKEN.get().is_some_and(Cancel::is_cancelled)
}

/// Runs `action` on another thread at the first Ctrl-C or SIGTERM. A second one ends the process.
/// A process calls this once, or else [`until_interrupt`].
pub fn on_interrupt(action: impl Fn() + Send + Sync + 'static) {
    let first = OnceLock::new();
    let handler = Arc::new(move |exit_code| {
        if first.set(Instant::now()).is_ok() {
            action();
        } else if first.get().is_some_and(|time| time.elapsed() > ECHO) {
            process::exit(exit_code);
        }
    });
    #[cfg(unix)]
    if let Ok(mut signals) = signal_hook::iterator::Signals::new([signal_hook::consts::SIGTERM]) {
        let handler = Arc::clone(&handler);
        std::thread::spawn(move || signals.forever().for_each(|_| handler(143)));
    }
    // This fails if SIGINT is ignored, as in a script's background job, and so leaves it ignored.
    let _ = ctrlc::try_set_handler(move || handler(130));
}
