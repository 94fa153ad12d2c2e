//! Why a campaign did not do as asked. Whatever the fault, nothing was changed.

use rusqlite::ErrorCode;
use spellwright_kit::Refusal;

pub type Result<T, E = Fault> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    /// The input is wrong, past a limit or against the rules.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// It is not this person's to do.
    #[error("{0}")]
    Forbidden(String),
    /// It was made against a state that has since changed. The message says how.
    #[error("{0}")]
    Stale(String),
    /// A file could not be read or written.
    #[error("{0}")]
    Storage(String),
    /// The campaign file does not hold together.
    #[error("{0}")]
    Damaged(String),
    /// The campaign file has gone, or been swapped for another, while it was open.
    #[error("{0}")]
    Lost(String),
}

impl Fault {
    /// Whether the cause lies in what was asked, and not in a file.
    pub fn is_the_askers(&self) -> bool {
        matches!(self, Fault::Refused(_) | Fault::Forbidden(_) | Fault::Stale(_))
    }

    pub(crate) fn damaged() -> Fault {
        let way_back = "`spellwright backups` lists its backups, and `spellwright restore` goes back to one";
        Fault::Damaged(format!("the campaign file is damaged, and nothing was changed; {way_back}"))
    }

    pub(crate) fn busy() -> Fault {
        Fault::Storage(
            "another program is keeping the campaign busy; close it and try again. Nothing was changed".into(),
        )
    }
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Fault {
        let cause = match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => return not_a_campaign(),
            Some(ErrorCode::DiskFull) => "the disk is full; free some space and try again",
            Some(ErrorCode::SystemIoFailure) => {
                "the campaign file could not be read or written; check that the disk has room"
            }
            Some(ErrorCode::ReadOnly) => {
                "the campaign file or its folder is read-only; allow writing, or work on a copy"
            }
            Some(ErrorCode::CannotOpen) => {
                "the campaign file cannot be opened; check its path, and that its folder can be written"
            }
            Some(ErrorCode::DatabaseBusy) => return Fault::busy(),
            Some(ErrorCode::DatabaseCorrupt) => return Fault::damaged(),
            _ => "the campaign file could not be used",
        };
        Fault::Storage(format!("{cause}. Nothing was changed ({error})"))
    }
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Fault {
        Fault::Damaged(format!("the campaign file holds data that this version cannot read ({error})"))
    }
}

pub(crate) fn not_a_campaign() -> Fault {
    Refusal::new(
        "that file is not a Spellwright campaign; name another with --campaign, or read an export with `import`",
    )
    .into()
}
