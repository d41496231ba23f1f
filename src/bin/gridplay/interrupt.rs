//! Turns Ctrl-C and SIGTERM into a cancel, so that the command can still print its best answer
//! before it exits.

use std::process;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use gridplay::{Cancel, Limits};

/// A second signal within this time of the first is ignored, since timeout(1) sends its signal
/// twice: to the process and to its group. The exact value is arbitrary.
const DUPLICATE_SIGNAL_WINDOW: Duration = Duration::from_millis(100);

static TOKEN: OnceLock<Cancel> = OnceLock::new();

/// The token that Ctrl-C or SIGTERM cancels. This installs the signal handler, so call it after
/// reading the input: until then Ctrl-C must still kill a process that waits on standard input.
pub fn interrupt_token() -> &'static Cancel {
    TOKEN.get_or_init(|| {
        let token = Cancel::new();
        let shared = token.clone();
        on_interrupt(move || shared.cancel());
        token
    })
}

/// The default limits, with the [`interrupt_token`].
pub fn until_interrupt() -> Limits {
    Limits::new().cancel(interrupt_token())
}

pub fn is_interrupted() -> bool {
    TOKEN.get().is_some_and(Cancel::is_cancelled)
}

/// Runs `action` on another thread at the first Ctrl-C or SIGTERM. A second signal ends the
/// process. Call this at most once, and not together with [`interrupt_token`], which calls it too.
pub fn on_interrupt(action: impl Fn() + Send + Sync + 'static) {
    let first = OnceLock::new();
    let handler = Arc::new(move |exit_code| {
        if first.set(Instant::now()).is_ok() {
            action();
        } else if first.get().is_some_and(|time| time.elapsed() > DUPLICATE_SIGNAL_WINDOW) {
            process::exit(exit_code);
        }
    });
    #[cfg(unix)]
    if let Ok(mut signals) = signal_hook::iterator::Signals::new([signal_hook::consts::SIGTERM]) {
        let handler = Arc::clone(&handler);
        std::thread::spawn(move || signals.forever().for_each(|_| handler(143)));
    }
    // Installing the handler fails if SIGINT is ignored, as in a script's background job. SIGINT
    // then stays ignored, as it should.
    let _ = ctrlc::try_set_handler(move || handler(130));
}
