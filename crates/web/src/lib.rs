//! The web table, the lab's pages and the JSON API: one server on one campaign file.
//!
//! Pages are rendered here, from the widgets and forms that each system describes. A change makes
//! one snapshot for the GM and one for the players, and every screen is drawn from one of the two.
//!
//! ```no_run
//! use spellwright_campaign::Campaign;
//! use spellwright_web::{Options, Server};
//!
//! let campaign = Campaign::create("ours.spellwright".as_ref(), spellwright_systems::rules())?;
//! let server = Server::start(campaign, Options::default())?;
//! println!("{}", server.gm_link()?);
//! std::thread::park();
//! # Ok::<(), spellwright_campaign::Fault>(())
//! ```

mod access;
mod adapters;
mod api;
mod app;
mod assets;
mod cookies;
mod draw;
mod guard;
mod keeper;
mod lab;
mod network;
mod problem;
mod rate;
mod server;
mod sharing;
mod shell;
mod snapshot;
mod table;
mod transfer;
mod turns;

pub use network::PublicUrl;
pub use server::{Options, Server};
