//! Sorcery against its rules.
