//! The flip game and the Lights Out family.
