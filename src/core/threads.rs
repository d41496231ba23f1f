//! Runs workers side by side where the build has threads.

/// More threads than this are never started, whatever is asked for.
const MAX_THREADS: usize = 256;

/// How many workers to plan for when the caller asks for `threads`.
pub(crate) fn usable(threads: usize) -> usize {
    if cfg!(feature = "parallel") { threads.clamp(1, MAX_THREADS) } else { 1 }
}

/// Runs `lead` on this thread, where it may call the user's progress callback, and `help` on a
/// thread of its own for each of `helpers`.
///
/// If no thread can be started the helpers run after `lead`, so it must never wait for them.
pub(crate) fn side_by_side<H: Send, T>(
    helpers: &mut [H],
    help: impl Fn(&mut H) + Sync,
    lead: impl FnOnce() -> T,
) -> T {
    #[cfg(feature = "parallel")]
    if !helpers.is_empty()
        && let Ok(pool) = rayon::ThreadPoolBuilder::new().num_threads(helpers.len()).build()
    {
        let help = &help;
        return pool.in_place_scope(|scope| {
            for helper in helpers {
                scope.spawn(move |_| help(helper));
            }
            lead()
        });
    }
    let result = lead();
    helpers.iter_mut().for_each(help);
    result
}
