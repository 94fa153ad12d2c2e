//! The serve commands.
