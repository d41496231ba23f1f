//! The set-up that a set of rules keeps from one board to the next.

use std::sync::OnceLock;

use super::small::Small;
use super::system::{Form, System};
use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::Ruleset;

struct Prepared {
    small: Option<Small>,
    form: OnceLock<Form>,
}

#[inline]
fn prepared(rules: &Ruleset) -> &Prepared {
    let cache =
        rules.cache(|| Box::new(Prepared { small: Small::new(rules), form: OnceLock::new() }));
    cache.downcast_ref().expect("nothing else fills the cache")
}

/// The solver for boards that fit a word, if the rules suit it.
#[inline]
pub(crate) fn small(rules: &Ruleset) -> Option<&Small> {
    prepared(rules).small.as_ref()
}

/// The linear system of `rules`. Its set-up costs no nodes, so that no result depends on whether
/// the rules had it already.
pub(crate) fn system<'a>(rules: &'a Ruleset, meter: &mut Meter) -> Result<System<'a>, Stop> {
    let kept = &prepared(rules).form;
    let form = match kept.get() {
        Some(form) => form,
        None => {
            let form = meter.scoped(|meter| Form::new(rules, rules.colours(), meter))?;
            kept.get_or_init(|| form)
        }
    };
    meter.keep(form.bytes())?;
    Ok(System { rules, form })
}
