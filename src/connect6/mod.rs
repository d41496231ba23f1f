//! Connect6.
