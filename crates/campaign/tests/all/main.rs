//! One test program for the crate, since each program costs a link.

mod access;
mod common;
mod seats;
mod secrets;
mod table;
mod taps;
mod transfer;
mod undo;
