mod refusals;
mod traits;
