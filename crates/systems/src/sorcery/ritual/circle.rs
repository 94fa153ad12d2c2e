//! Those who perform a ritual: what they bring to its pool, and how they share its strain.

use serde::{Deserialize, Serialize};
use spellwright_engine::Who;
use spellwright_kit::{Field, Filled, Id, Pick, Result, Scene, limits, refuse};

use crate::sorcery::{
    Sorcery,
    caster::{Caster, RITUALS},
    check,
    dice::{ADVANTAGES, Check, SUCCESSES},
    harm,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Circle {
    helpers: Vec<Helper>,
    pub(super) split: Split,
    pub(super) lender: Lender,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Helper {
    id: Id,
    /// The GM let them join though incapacitated.
    excused: bool,
}

/// A standing split. Each is standard: nobody falls until everyone is full.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Split {
    MostRoom,
    HelpersFirst,
    LeaderFirst,
    Ask,
}

const SPLITS: [(Split, &str, &str); 4] = [
    (Split::MostRoom, "most-room", "each point goes to whoever can bear the most"),
    (Split::HelpersFirst, "helpers-first", "the leader is spared while a helper has room"),
    (Split::LeaderFirst, "leader-first", "the helpers are spared while the leader has room"),
    (Split::Ask, "ask", "it is shared out after every check"),
];

impl Split {
    pub(super) fn field(self) -> Field {
        let default = SPLITS.iter().find(|(split, ..)| *split == self).map(|(_, name, _)| name);
        Field::choice("split", "Strain split", SPLITS.map(|(_, name, help)| Pick::new(name, help))).holding(default)
    }

    pub(super) fn read(filled: &Filled) -> (Split, &'static str) {
        let (split, _, help) =
            SPLITS.into_iter().find(|(_, name, _)| *name == filled.text("split")).unwrap_or(SPLITS[0]);
        (split, help)
    }
}

/// The helper whose Willpower or Rituals the leader borrows, in place of a Boost die.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Lender {
    /// Whoever makes the strongest pool, which may be nobody.
    Best,
    Nobody,
    Named(Id),
}

const NOBODY: &str = "nobody";
const BEST: &str = "whoever helps most";

impl Lender {
    pub(super) fn read(scene: &Scene, filled: &Filled) -> Option<Lender> {
        let unnamed = |text: &str| if text == BEST { Lender::Best } else { Lender::Nobody };
        filled.maybe_text("lender").map(|text| scene.table.find(text).map_or(unnamed(text), Lender::Named))
    }
}

impl Circle {
    pub(super) fn new(split: Split) -> Circle {
        Circle { helpers: Vec::new(), split, lender: Lender::Best }
    }

    /// Asks for the lender, holding the present answer.
    pub(super) fn lender_field(&self, scene: &Scene, me: Id) -> Field {
        let options = scene.others(Some(me)).into_iter().chain([NOBODY, BEST].map(Pick::from));
        let now = match self.lender {
            Lender::Named(id) if self.listed().any(|helper| helper == id) => scene.name(id),
            Lender::Named(_) | Lender::Nobody => NOBODY.into(),
            Lender::Best => BEST.into(),
        };
        Field::choice("lender", "Skilled helper", options)
            .help("Lends a better Willpower or Rituals in place of a Boost die.")
            .default(now)
            .rare()
    }

    /// Everyone who has joined and not left, whatever their sheets say.
    pub(super) fn listed(&self) -> impl Iterator<Item = Id> {
        self.helpers.iter().map(|helper| helper.id)
    }

    /// The helpers who are still present and standing.
    pub(super) fn helpers(&self, scene: &Scene) -> Vec<Id> {
        let able = |helper: &&Helper| {
            scene.character(helper.id).is_ok_and(|character| !character.retired)
                && (helper.excused || !Caster::of(scene, helper.id).is_down())
        };
        self.helpers.iter().filter(able).map(|helper| helper.id).collect()
    }

    /// The leader, then the helpers.
    pub(super) fn members(&self, scene: &Scene, me: Id) -> Vec<(Id, Caster)> {
        [me].into_iter().chain(self.helpers(scene)).map(|id| (id, Caster::of(scene, id))).collect()
    }

    pub(super) fn join(&mut self, scene: &mut Scene, id: Id) -> Result<()> {
        self.leave(id);
        if self.helpers.len() >= limits::ASSISTANTS as usize {
            refuse!("a ritual is limited to {} helpers; let one leave first", limits::ASSISTANTS);
        }
        scene.check_not_helping(id)?;
        // A refusal would tell a player how the GM's character is doing. If they are down, they just give no aid.
        if scene.is_hidden(id) && scene.actor != Who::Gm {
            self.helpers.push(Helper { id, excused: false });
            return Ok(());
        }
        let name = scene.name(id);
        harm::check_standing(scene, id)?;
        scene.forbid(scene.table.casts.contains_key(&id), || {
            format!("{name} is in the middle of a cast; finish it before helping")
        })?;
        self.helpers.push(Helper { id, excused: Caster::of(scene, id).is_down() });
        Ok(())
    }

    pub(super) fn leave(&mut self, id: Id) {
        self.helpers.retain(|helper| helper.id != id);
    }

    /// Names the skilled helper, who must have something better to lend.
    pub(super) fn name_lender(&mut self, scene: &Scene, me: Id, lender: Lender) -> Result<()> {
        self.lender = lender;
        match lender {
            Lender::Named(id) if !scene.is_hidden(id) && self.pool(scene, me, Check::default()).1 != Some(id) => {
                refuse!("{} is not a helper with better Willpower or Rituals; leave the lender out", scene.name(id))
            }
            _ => Ok(()),
        }
    }

    /// The leader's dice with the helpers' aid, and who lends.
    pub(super) fn pool(&self, scene: &Scene, me: Id, extra: Check) -> (Check, Option<Id>) {
        let (pack, helpers) = (scene.pack::<Sorcery>(), self.helpers(scene));
        let own = check::from_sheet(scene, me, RITUALS, Check { boosts: extra.boosts + helpers.len() as i32, ..extra });
        let mut pools = Vec::new();
        for id in helpers.into_iter().filter(|id| [Lender::Best, Lender::Named(*id)].contains(&self.lender)) {
            let (theirs, lent) = (Caster::of(scene, id).skill(&pack, RITUALS), Check { boosts: own.boosts - 1, ..own });
            if theirs.characteristic > own.characteristic {
                pools.push((Check { characteristic: theirs.characteristic, ..lent }, Some(id)));
            }
            if theirs.ranks > own.ranks {
                pools.push((Check { ranks: theirs.ranks, ..lent }, Some(id)));
            }
        }
        if pools.is_empty() {
            return (own, None);
        }
        pools.extend((self.lender == Lender::Best).then_some((own, None)));
        let mean = |check: Check, lane: usize| pack.dice.mean(check.dice(), lane);
        let weighed = pools.into_iter().map(|pool| (mean(pool.0, SUCCESSES) + mean(pool.0, ADVANTAGES), pool));
        weighed.max_by(|one, other| one.0.total_cmp(&other.0)).map_or((own, None), |(_, pool)| pool)
    }

    /// What each member takes of `strain` under the standing split.
    pub(super) fn shares(&self, scene: &Scene, me: Id, strain: i32) -> Vec<(Id, i32)> {
        let members = self.members(scene, me);
        let mut shares = vec![0; members.len()];
        for _ in 0..strain {
            let room = |at: &usize| members[*at].1.room() - shares[*at];
            let turn = |at: &usize| match self.split {
                Split::HelpersFirst => *at > 0,
                Split::LeaderFirst => *at == 0,
                Split::MostRoom | Split::Ask => true,
            };
            // The GM's characters go first, or others' shares would measure their room.
            let rank = |at: &usize| (turn(at), scene.hides_from(me, [members[*at].0]), room(at));
            // With no room left anywhere, the rest is the leader's.
            let taker = (0..members.len()).filter(|at| room(at) > 0).max_by_key(rank).unwrap_or(0);
            shares[taker] += 1;
        }
        members.iter().map(|(id, _)| *id).zip(shares).collect()
    }
}
