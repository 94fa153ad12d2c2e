//! The transfer commands.
