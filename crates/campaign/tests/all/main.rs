//! One test program for the crate, since each program costs a link.

mod access;
mod common;
mod table;
mod transfer;
mod undo;
