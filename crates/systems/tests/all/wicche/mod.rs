//! Wicche against its rules.
