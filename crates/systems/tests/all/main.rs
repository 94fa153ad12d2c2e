//! One test program for every system, since each program costs a link.

mod every_system;
mod masteries;
mod sorcery;
mod taps;
mod ubiquity;
mod wicche;
