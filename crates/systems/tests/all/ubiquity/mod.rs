//! Ubiquity against its rules.
