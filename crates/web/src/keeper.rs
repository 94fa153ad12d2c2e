//! Looking after the campaign file while the server runs: following it, backing it up, and noticing that it has gone.

use std::{io::Write, sync::Mutex, time::Duration};

use spellwright_campaign::{Backup, Backups, Campaign, Fault, Occasion};
use tokio::{sync::Mutex as Queue, time::sleep};

use crate::{
    app::{App, aside, locked},
    problem::{Answer, Problem, sentence},
};

/// How often the file is checked for changes made by other programs.
const GLANCE: Duration = Duration::from_millis(50);
/// How often it is asked whether a backup is due.
const ROUND: Duration = Duration::from_secs(10);

pub(crate) struct Keeper {
    pub(crate) backups: Backups,
    copying: Queue<()>,
    failure: Mutex<Option<String>>,
}

impl Keeper {
    pub(crate) fn new(backups: Backups) -> Keeper {
        Keeper { backups, copying: Queue::default(), failure: Mutex::default() }
    }

    /// Why the last backup that nobody asked for could not be made.
    pub(crate) fn failure(&self) -> Option<String> {
        locked(&self.failure).clone()
    }
}

/// Says something in the server's window, if that is still there.
fn tell(message: &str) {
    writeln!(std::io::stderr(), "{message}").ok();
}

impl App {
    /// Shows changes that other programs make, such as the terminal, and tells everyone if the file is lost.
    pub(crate) async fn watch_the_file(self) {
        let mut is_lost = false;
        loop {
            sleep(GLANCE).await;
            let app = self.clone();
            match aside(move || Answer::Ok(app.publisher.refresh())).await {
                Ok(Ok(())) if is_lost => {
                    is_lost = false;
                    tell("The campaign file is back, and play can go on.");
                }
                Ok(Ok(())) => {}
                Ok(Err(Fault::Lost(why))) if !is_lost => {
                    is_lost = true;
                    self.revoked.send_replace(());
                    tell(&sentence(&why));
                    self.rescue().await;
                }
                _ => sleep(GLANCE * 20).await,
            }
        }
    }

    async fn rescue(&self) {
        let _turn = self.keeper.copying.lock().await;
        match self.write(|campaign| campaign.rescue()).await {
            Ok(Some(backup)) => tell(&format!("Everything up to the last tap is kept in {}", backup.path.display())),
            Ok(None) => {}
            Err(problem) => tell(&sentence(&problem.refusal.message)),
        }
    }

    pub(crate) async fn keep_backups(self) {
        loop {
            let backups = self.keeper.backups.clone();
            if aside(move || Answer::Ok(backups.are_due())).await.unwrap_or(false) {
                self.back_up_unasked(Occasion::Routine).await;
            }
            sleep(ROUND).await;
        }
    }

    /// A failure is told once, and shown on the Files page for as long as it lasts.
    pub(crate) async fn back_up_unasked(&self, occasion: Occasion) {
        // A file that is lost has been told of already.
        let Ok(campaign) = self.connection().await else { return };
        let failure = self.copy(campaign, occasion).await.err().map(|problem| problem.refusal.message);
        let earlier = std::mem::replace(&mut *locked(&self.keeper.failure), failure.clone());
        if let (Some(why), None) = (failure, earlier) {
            tell(&format!("No backup was made. {}", sentence(&why)));
        }
    }

    pub(crate) async fn back_up_now(&self) -> Answer<Option<Backup>> {
        self.copy(self.connection().await?, Occasion::Asked).await
    }

    async fn copy(&self, campaign: Campaign, occasion: Occasion) -> Answer<Option<Backup>> {
        let _turn = self.keeper.copying.lock().await;
        aside(move || campaign.back_up(occasion).map_err(Problem::from)).await
    }
}
