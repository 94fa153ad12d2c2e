//! Masteries against its rules.
