//! One roll of narrative dice: its odds, and making it from a sheet.

use std::marker::PhantomData;

use spellwright_engine::{Budget, Machine, Measure, Next, Pool, Rolled, Solver, Tally, Watch, Who, measures};
use spellwright_kit::{Field, Filled, Id, Line, Ordinary, Result, Scene, Tone, words};

use super::{
    Sorcery,
    caster::{Caster, MOST_RATING, skill_name, skill_working},
    destiny::{self, Side},
    dice::{self, ADVANTAGES, Check, DARK, DESPAIRS, LIGHT, SUCCESSES, TRIUMPHS, succeeds},
    difficulty::Difficulty,
    marks,
};

/// Measures that rest on only some lanes of a roll, so that the odds can leave the others out.
pub(super) trait Reads: Measure {
    const LANES: &[usize];

    fn gain(tally: Tally, watch: &mut impl Watch<Self, ()>);
}

measures! {
    pub(super) enum Net {
        Success = chance("success", "to succeed"),
        Successes = count("successes", "net successes"),
        Advantages = count("advantages", "net advantages"),
        Clean = chance("clean", "to succeed with no threat"),
    }
}

measures! { pub(super) enum Triumphs { Count = count("triumphs", "Triumphs") } }
measures! { pub(super) enum Despairs { Count = count("despairs", "Despairs") } }
measures! { enum Pips { Light = count("light", "light pips"), Dark = count("dark", "dark pips") } }

impl Reads for Net {
    const LANES: &[usize] = &[SUCCESSES, ADVANTAGES];

    fn gain(tally: Tally, watch: &mut impl Watch<Net, ()>) {
        let success = succeeds(tally[SUCCESSES]);
        watch.gain(Net::Success, success.into());
        watch.gain(Net::Successes, tally[SUCCESSES]);
        watch.gain(Net::Advantages, tally[ADVANTAGES]);
        watch.gain(Net::Clean, (success && tally[ADVANTAGES] >= 0).into());
    }
}

impl Reads for Triumphs {
    const LANES: &[usize] = &[TRIUMPHS];

    fn gain(tally: Tally, watch: &mut impl Watch<Triumphs, ()>) {
        watch.gain(Triumphs::Count, tally[TRIUMPHS]);
    }
}

impl Reads for Despairs {
    const LANES: &[usize] = &[DESPAIRS];

    fn gain(tally: Tally, watch: &mut impl Watch<Despairs, ()>) {
        watch.gain(Despairs::Count, tally[DESPAIRS]);
    }
}

impl Reads for Pips {
    const LANES: &[usize] = &[LIGHT, DARK];

    fn gain(tally: Tally, watch: &mut impl Watch<Pips, ()>) {
        watch.gain(Pips::Light, tally[LIGHT]);
        watch.gain(Pips::Dark, tally[DARK]);
    }
}

/// A single roll. Its state is whether it has been made.
pub(super) struct OneRoll<M>(Pool, PhantomData<M>);

impl<M: Reads> OneRoll<M> {
    pub(super) fn of(pool: &Pool) -> OneRoll<M> {
        OneRoll(pool.clone().reading(M::LANES), PhantomData)
    }

    fn outlook(pool: &Pool, budget: &Budget) -> Result<String> {
        let means = Solver::new(&Self::of(pool), None, budget).means(false)?;
        Ok(words::outlook(M::ALL, means.as_ref()))
    }
}

impl<M: Reads> Machine for OneRoll<M> {
    type State = bool;
    type Roll = ();
    type Reading = Tally;
    type Choice = ();
    type Measure = M;
    type Fact = ();

    fn start(&self) -> bool {
        false
    }

    fn next(&self, rolled: bool) -> Next<()> {
        if rolled { Next::Done } else { Next::Roll(()) }
    }

    fn pool(&self, (): ()) -> Pool {
        self.0.clone()
    }

    fn read(&self, (): (), tally: Tally) -> Tally {
        tally
    }

    fn rolled(&self, _: bool, tally: Tally, watch: &mut impl Watch<M, ()>) -> bool {
        M::gain(tally, watch);
        true
    }

    fn options(&self, _: bool, _: impl FnMut(())) {}

    fn plain(&self, _: bool) {}

    fn chosen(&self, rolled: bool, (): (), _: &mut impl Watch<M, ()>) -> bool {
        rolled
    }
}

fn is_all_force(pool: &Pool) -> bool {
    pool.faces().all(|(die, _)| die == "w")
}

fn odds(pool: &Pool, budget: &Budget) -> Result<String> {
    if is_all_force(pool) { OneRoll::<Pips>::outlook(pool, budget) } else { OneRoll::<Net>::outlook(pool, budget) }
}

fn verdict(tally: Tally) -> (Tone, &'static str) {
    if succeeds(tally[SUCCESSES]) { (Tone::Good, "it succeeds") } else { (Tone::Bad, "it fails") }
}

pub(super) fn ordinary(pool: Pool) -> Ordinary {
    let (same, all_force) = (pool.clone(), is_all_force(&pool));
    Ordinary {
        pool,
        tell: Box::new(move |rolled| match all_force {
            true => dice::tell(rolled),
            false => format!("{}, so {}", dice::tell(rolled), verdict(rolled.tally).1),
        }),
        odds: Box::new(move |budget| odds(&same, budget)),
    }
}

/// The dice that the GM adds to any check.
pub(super) fn modifier_fields(now: Check) -> [Field; 4] {
    [
        ("boosts", "Boost dice", now.boosts),
        ("setbacks", "Setback dice", now.setbacks),
        ("upgrades", "Difficulty upgrades", now.upgrades),
        ("downgrades", "Difficulty downgrades", now.downgrades),
    ]
    .map(|(name, label, now)| Field::number(name, label, 0, MOST_RATING).default(now))
}

pub(super) fn modifiers(filled: &Filled) -> Check {
    let [boosts, setbacks, upgrades, downgrades] =
        ["boosts", "setbacks", "upgrades", "downgrades"].map(|name| filled.number(name));
    Check { boosts, setbacks, upgrades, downgrades, ..Check::default() }
}

/// Spends a light point, and gives the upgrades that it buys.
pub(super) fn call_on_destiny(scene: &mut Scene, me: Id) -> Result<i32> {
    destiny::spend(scene, Side::Light, &format!("{} upgrades the check", scene.name(me))).map(|()| 1)
}

/// Someone's whole pool for a skill: their sheet, their luck, and the rest from `extra`.
pub(super) fn from_sheet(scene: &Scene, id: Id, skill: &str, extra: Check) -> Check {
    let own = Caster::of(scene, id).skill(&scene.pack::<Sorcery>(), skill);
    marks::with_luck(scene, id, Check { characteristic: own.characteristic, ranks: own.ranks, ..extra })
}

/// Makes and tells a skill check, and gives its net successes.
pub(super) fn make(scene: &mut Scene, id: Id, skill: &str, difficulty: Difficulty, extra: Check) -> Result<i32> {
    make_against(scene, id, None, skill, difficulty, extra)
}

/// The same, where a `target`'s sheet may have had a part in `extra`.
pub(super) fn make_against(
    scene: &mut Scene,
    id: Id,
    target: Option<Id>,
    skill: &str,
    difficulty: Difficulty,
    extra: Check,
) -> Result<i32> {
    let pack = scene.pack::<Sorcery>();
    let check = from_sheet(scene, id, skill, Check { difficulty: difficulty.dice(), ..extra });
    let pool = pack.dice.pool(check.dice().within_limit()?);
    if scene.actor == Who::Gm || !scene.is_hidden(id) {
        scene.foresee(|budget| odds(&pool, budget));
    }
    let working =
        [vec![skill_working(&pack, skill, check), difficulty.to_string()], check.modifiers()].concat().join(", ");
    let (name, skill) = (scene.name(id), skill_name(skill));
    let line = |tally: Tally, dice: String| {
        let (tone, verdict) = verdict(tally);
        Line::new(tone, format!("{name} checks {skill} {dice}, so {verdict}."))
    };
    let tell =
        |rolled: &Rolled| line(rolled.tally, format!("with {} ({working}): {}", rolled.pool, dice::tell(rolled)));
    if scene.hides_from(id, target) {
        let parts = pack.dice.screen(check.dice(), &dice::AGAINST);
        let result = |tally| line(tally, format!("against the GM's dice: {}", dice::net(tally)));
        return Ok(scene.roll_screened(&pool, &parts, |_, rolled| (tell(rolled), result(rolled.tally)))?[SUCCESSES]);
    }
    let rolled = scene.roll_for(id, &pool)?;
    let successes = rolled.tally[SUCCESSES];
    scene.say_about(id, tell(&rolled).with(rolled));
    Ok(successes)
}
