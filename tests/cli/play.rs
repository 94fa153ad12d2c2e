//! The play commands.
