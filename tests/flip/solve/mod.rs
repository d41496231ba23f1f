mod hints;
mod islands;
mod large;
mod limits;
mod lit_only;
mod methods;
mod published;
