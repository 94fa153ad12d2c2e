//! One test program for the crate, since each program costs a link.

mod table;
mod transfer;
