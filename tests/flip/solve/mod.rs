mod large;
mod limits;
mod methods;
mod published;
