//! How each of the kit's shapes looks. Nothing here knows who is asking.

pub(crate) mod dice;
pub(crate) mod field;
pub(crate) mod icon;
pub(crate) mod line;
pub(crate) mod widget;
