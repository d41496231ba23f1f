mod pictures;
mod reading;
mod refusals;
