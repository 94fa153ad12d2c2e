//! `serve`: the web table.

use std::{io::Write, net::IpAddr};

use spellwright_campaign::Backups;
use spellwright_engine::Who;
use spellwright_web::{PublicUrl, Server};

use crate::{context::Context, ending};

#[derive(clap::Args, Default)]
pub(crate) struct Options {
    /// The port to listen on; 0 picks a free one [default: 7735, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Share the table on the local network at once, as the GM's Invite button does
    #[arg(long)]
    lan: bool,
    /// The address that --lan and Invite share on [default: this computer's private addresses]
    #[arg(long, value_name = "IP")]
    lan_address: Option<IpAddr>,
    /// Where a reverse proxy offers the table, such as https://table.example.org
    #[arg(long, value_name = "URL")]
    public_url: Option<PublicUrl>,
}

pub(crate) fn run(options: &Options, context: &Context) -> anyhow::Result<()> {
    let path = context.path()?;
    let Options { port, lan, lan_address, ref public_url } = *options;
    let options = spellwright_web::Options { port, lan, lan_address, public_url: public_url.clone() };
    let campaign = context.open_or_create()?;
    let has_lost_its_story = campaign.contents()?.is_empty() && !Backups::of(&path).list().is_empty();
    let seated = campaign.view(Who::Gm)?.seats.len();
    let server = Server::start(campaign, options)?;

    let mut text =
        format!("The table is open. This is the GM's link; keep it to yourself:\n\n    {}\n\n", server.gm_link()?);
    let shared = server.shared_links()?;
    for (gm, invite) in &shared {
        text += &format!("Players join at           {invite}\nThe GM, on another device {gm}\n\n");
    }
    if shared.is_empty() {
        text += "Only this computer can reach it, until you press Invite.\n";
        if seated > 0 {
            text += "Sharing ended when the server last stopped, so the seated players are waiting for that.\n";
        }
    }
    if has_lost_its_story {
        text += "The campaign is empty, but there are backups of one that was here. The Files page restores them.\n";
    }
    writeln!(
        std::io::stdout(),
        "{text}Playing {}. Ctrl-C stops the server; every tap is already saved.",
        path.display()
    )?;
    ending::serve_until_the_end(server)
}
