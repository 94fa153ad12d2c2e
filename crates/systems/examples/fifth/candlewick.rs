//! Candlewick: burn wax to build a spell's glow, and release it before the flame gutters.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use spellwright_engine::{Answer, Asked, Machine, Measure, Next, Pool, Rolled, Tally, Watch, Who, measures};
use spellwright_kit::{
    Action, Ask, At, Cast, CastKind, Field, Filled, Form, Goals, Id, Info, Label, Line, Mistake, Moment, Question,
    Result, Scene, Style, System, Tone, Widget, Within, check_goals, refuse,
};

// 1. The pack and the sheet.

const MOST_WAX: i32 = 50;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pack {
    candle: Within<1, MOST_WAX>,
    die: Within<2, 20>,
    gutters_on: Within<0, 20>,
    bright_enough: Within<1, 1000>,
    goals: Goals,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Chandler {
    wax: i32,
}

// 2. The rules, once.

measures! {
    enum Yield { Power = count("power", "power"), Wax = count("wax", "wax"), Guttered = chance("guttered", "to gutter") }
}

struct Flame {
    wax: i32,
    die: i32,
    gutters_on: i32,
    bright_enough: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct State {
    stage: Stage,
    wax: i32,
    glow: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Stage {
    Burning,
    Glowing,
    Out,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Choice {
    Feed,
    Release,
}

enum Fact {
    WaxLeft(i32),
    Released(i32),
}

impl Flame {
    fn new(pack: &Pack, wax: i32) -> Flame {
        Flame { wax, die: pack.die.get(), gutters_on: pack.gutters_on.get(), bright_enough: pack.bright_enough.get() }
    }
}

impl Machine for Flame {
    type State = State;
    type Roll = ();
    /// The glow gained, or none if the flame gutters.
    type Reading = Option<i32>;
    type Choice = Choice;
    type Measure = Yield;
    type Fact = Fact;

    fn start(&self) -> State {
        State { stage: Stage::Burning, wax: self.wax, glow: 0 }
    }

    fn next(&self, state: State) -> Next<()> {
        match state.stage {
            Stage::Burning => Next::Roll(()),
            Stage::Glowing => Next::Decide(Who::Player),
            Stage::Out => Next::Done,
        }
    }

    fn pool(&self, (): ()) -> Pool {
        Pool::numbers([(self.die as u32, 1)])
    }

    fn read(&self, (): (), tally: Tally) -> Option<i32> {
        Some(tally[0]).filter(|face| *face > self.gutters_on)
    }

    fn rolled(&self, state: State, gained: Option<i32>, watch: &mut impl Watch<Yield, Fact>) -> State {
        let wax = (state.wax - 1).max(0);
        watch.gain(Yield::Wax, 1);
        watch.gain(Yield::Guttered, gained.is_none().into());
        watch.fact(|| Fact::WaxLeft(wax));
        match gained {
            Some(gained) => State { stage: Stage::Glowing, wax, glow: state.glow + gained },
            None => State { stage: Stage::Out, wax, glow: 0 },
        }
    }

    fn options(&self, state: State, mut offer: impl FnMut(Choice)) {
        if state.wax > 0 {
            offer(Choice::Feed);
        }
        offer(Choice::Release);
    }

    fn plain(&self, state: State) -> Choice {
        if state.wax > 0 && state.glow < self.bright_enough { Choice::Feed } else { Choice::Release }
    }

    fn chosen(&self, state: State, choice: Choice, watch: &mut impl Watch<Yield, Fact>) -> State {
        if choice == Choice::Feed {
            return State { stage: Stage::Burning, ..state };
        }
        watch.gain(Yield::Power, state.glow);
        watch.fact(|| Fact::Released(state.glow));
        State { stage: Stage::Out, ..state }
    }

    fn asked(&self, state: State) -> Option<Asked> {
        Some(Asked::new(1, "Feed the flame?", [("glow", state.glow), ("wax", state.wax)]))
    }

    fn answer(&self, _: State, choice: Choice) -> Answer {
        Answer::Option(if choice == Choice::Feed { "Feed it" } else { "Release the spell" }.into())
    }
}

// 3. The cast: the machine's words, and what it writes on the sheet.

#[derive(Serialize, Deserialize)]
struct Kindling {
    spell: String,
}

impl Cast for Kindling {
    const KIND: &'static str = "kindling";
    type Machine = Flame;

    fn title(&self) -> String {
        self.spell.clone()
    }

    fn machine(&self, scene: &Scene, me: Id) -> Result<Flame> {
        Ok(Flame::new(&scene.pack::<Candlewick>(), scene.sheet::<Candlewick>(me)?.wax))
    }

    fn refresh(&self, flame: &Flame, state: State) -> State {
        State { wax: flame.wax, ..state }
    }

    fn ask(&self, at: At<'_, Self>) -> Ask {
        match (at.state.stage, at.machine.plain(at.state)) {
            (Stage::Burning, _) => Ask::new("Burn a measure of wax."),
            (_, Choice::Feed) => Ask::new("Feed the flame, or release the spell?").style(Style::GoOn),
            (_, Choice::Release) => Ask::new("Release the spell, or feed the flame?"),
        }
    }

    fn label(&self, at: At<'_, Self>, choice: Choice) -> Label {
        match choice {
            Choice::Feed => format!("Feed it, with {} wax left", at.state.wax).into(),
            Choice::Release => format!("Release it at power {}", at.state.glow).into(),
        }
    }

    fn progress(&self, at: At<'_, Self>) -> Vec<Widget> {
        vec![Widget::number("Glow", at.state.glow)]
    }

    fn tell_roll(&self, at: At<'_, Self>, rolled: &Rolled, gained: Option<i32>) -> Line {
        let roll = format!("{} rolls {}", at.scene.name(at.me), rolled.tally[0]);
        match gained {
            Some(gained) => Line::new(Tone::Good, format!("{roll}: the glow is {}.", at.state.glow + gained)),
            None => Line::new(Tone::Bad, format!("{roll}: the flame gutters, and the spell is lost.")),
        }
    }

    fn apply(&mut self, scene: &mut Scene, me: Id, fact: Fact) -> Result<()> {
        match fact {
            Fact::WaxLeft(wax) => scene.put::<Candlewick>(me, &Chandler { wax })?,
            Fact::Released(power) => scene.say(format!("{} is cast at power {power}.", self.spell)),
        }
        Ok(())
    }

    fn goals(&self, scene: &Scene) -> Goals {
        scene.pack::<Candlewick>().goals.clone()
    }
}

fn kindle(scene: &mut Scene, me: Id, filled: &Filled) -> Result<Kindling> {
    let (name, wax) = (scene.name(me), scene.sheet::<Candlewick>(me)?.wax);
    scene.forbid(wax == 0, || format!("{name} has no wax; take a long rest to dip a new candle"))?;
    Ok(Kindling { spell: filled.text("spell").into() })
}

// 4. The system, which hands all of that to the kit.

pub(crate) struct Candlewick;

fn wax_field(pack: &Pack, least: i32) -> Field {
    Field::number("wax", "Wax", least, pack.candle.get()).default(pack.candle)
}

impl System for Candlewick {
    const INFO: Info = Info {
        key: "candlewick",
        title: "Candlewick",
        blurb: "Burn wax to build a spell's glow, and release it before the flame gutters.",
        credit: "Candlewick is Spellwright's own example.",
    };
    const PACK: &'static str = include_str!("pack.toml");

    type Pack = Pack;
    type Sheet = Chandler;
    type Shared = ();

    fn check_pack(pack: &Pack) -> Result<(), Mistake> {
        check_goals(&pack.goals, Yield::ALL)
    }

    fn check_sheet(sheet: &Chandler) -> Result<()> {
        if !(0..=MOST_WAX).contains(&sheet.wax) {
            refuse!("wax is a whole number from 0 to {MOST_WAX}");
        }
        Ok(())
    }

    fn sheet_fields(pack: &Pack, sheet: Option<&Chandler>) -> Vec<Field> {
        vec![wax_field(pack, 0).holding(sheet.map(|sheet| sheet.wax.min(pack.candle.get())))]
    }

    fn make_sheet(_: &mut Scene, _: Option<Chandler>, filled: &Filled) -> Result<Chandler> {
        Ok(Chandler { wax: filled.number("wax") })
    }

    fn draw(scene: &Scene, _: Id, sheet: &Chandler) -> Vec<Widget> {
        vec![Widget::track("Wax", sheet.wax, scene.pack::<Candlewick>().candle.get(), "")]
    }

    fn actions() -> Vec<Action> {
        let form =
            |_: &Scene, _| Ok(Form::new("Cast a spell", [Field::text("spell", "Spell").default("Glimmer").repeats()]));
        vec![Action::cast("cast", form, kindle)]
    }

    fn casts() -> Vec<CastKind> {
        vec![CastKind::of::<Kindling>()]
    }

    fn pass(scene: &mut Scene, me: Id, moment: &Moment) -> Result<()> {
        if matches!(moment, Moment::LongRest | Moment::Day) {
            scene.say_about(me, format!("{} dips a new candle.", scene.name(me)));
            scene.put::<Candlewick>(me, &Chandler { wax: scene.pack::<Candlewick>().candle.get() })?;
        }
        Ok(())
    }

    fn questions() -> Vec<Question> {
        vec![Question {
            name: "cast",
            form: |rules| {
                Form::new("One spell", [wax_field(&rules.pack::<Candlewick>(), 1)])
                    .help("Plain play feeds the flame until it is bright enough.")
            },
            measures: Yield::ALL.to_vec(),
            example: &[],
            ask: |rules, filled, asking| asking.solve(&Flame::new(&rules.pack::<Candlewick>(), filled.number("wax"))),
        }]
    }
}
