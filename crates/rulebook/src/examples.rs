//! Examples, with which a designer pins what a cast is meant to do.

use std::{iter::Peekable, sync::Arc};

use spellwright_compiler::{Book, Dice, Due, Face, Hand, Play, Reply};
use spellwright_engine::{Budget, Stop};
use spellwright_kit::{Layer, Query, Refusal, Result, Rules, names, words};
use spellwright_syntax::{Cue, Example, Expr, Mistake, Shape, Span};

use crate::{
    Rulebook,
    expectation::{self, Basis},
    question,
    rulebook::at,
};

/// Choices that an example leaves to plain play, before it is taken to be going nowhere.
const MOST_PLAIN_CHOICES: usize = 10_000;
const MOST_LINES_TOLD: usize = 12;

/// An example that does not hold, or a cast that cannot be carried out.
enum Failure {
    Example(Mistake),
    Cast(Refusal),
}

impl From<Mistake> for Failure {
    fn from(mistake: Mistake) -> Failure {
        Failure::Example(mistake)
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Failure {
        Failure::Cast(stop.into())
    }
}

/// Gives what is wrong with one example.
pub(crate) fn run(
    rulebook: &Rulebook,
    example: &Example,
    heading: Span,
    rules: &Rules,
    budget: &Budget,
) -> Result<Vec<Mistake>> {
    let mut expected =
        example.cues.iter().filter_map(|(cue, _)| if let Cue::Expect(it) = cue { Some(it) } else { None }).peekable();
    if expected.peek().is_none() {
        return Ok(vec![
            Mistake::new(heading, "this example expects nothing").hint("add a line like `expect power == 4`"),
        ]);
    }
    let mut query = Query::means(&rulebook.key, "", Default::default());
    let basis = prepare(rulebook, example, heading, rules, &mut query).and_then(|rules| {
        let mut script = example
            .cues
            .iter()
            .filter(|(cue, _)| matches!(cue, Cue::Roll(_) | Cue::Option(_) | Cue::Pick(_)))
            .peekable();
        match script.peek() {
            Some(_) => played(rulebook, &rules, &query, script, heading),
            None => Ok(Basis::Odds(rules, query.clone().into())),
        }
    });
    match basis {
        Ok(basis) => Ok(expected.filter_map(|it| expectation::check(it, &basis, rulebook, budget).err()).collect()),
        Err(Failure::Example(mistake)) => Ok(vec![mistake]),
        Err(Failure::Cast(refusal)) => Err(refusal),
    }
}

/// Fills in the query, and gives the rules that the example is played under.
fn prepare(
    rulebook: &Rulebook,
    example: &Example,
    heading: Span,
    rules: &Rules,
    query: &mut Query,
) -> Result<Rules, Failure> {
    let written = |expr: &Expr| rulebook.source.at(expr.span).to_owned();
    let mut rules = rules.clone();
    let mut cast_line = heading;
    if let [only] = &rulebook.book.casts[..] {
        query.question.clone_from(&only.name);
    }
    for (cue, line) in &example.cues {
        match cue {
            Cue::Cast(name, inputs) => {
                query.question.clone_from(&name.word);
                query.given = inputs.iter().map(|(name, value)| (name.word.clone(), written(value))).collect();
                cast_line = *line;
            }
            Cue::Rule(name, value) => {
                let changed =
                    Layer::rule(&rulebook.key, &name.word, &written(value)).and_then(|layer| rules.with([layer]));
                rules = changed.map_err(|refusal| at(*line, &refusal))?;
            }
            Cue::Maximize(goal) => query.maximize = Some(rulebook.source.at(*goal).into()),
            _ => {}
        }
    }
    if query.question.is_empty() {
        return Err(Mistake::new(heading, "this example does not say which cast it is of")
            .hint("begin it with `cast NAME(input = 1)`")
            .into());
    }
    let filled =
        rules.question(&query.system, &query.question).and_then(|question| question.form(&rules).read(&query.given));
    filled.map_err(|refusal| at(cast_line, &refusal))?;
    Ok(rules)
}

/// Plays the cast with the example's dice and choices. A choice that it does not make is plain play's.
fn played<'e>(
    rulebook: &Rulebook,
    rules: &Rules,
    query: &Query,
    mut script: Peekable<impl Iterator<Item = &'e (Cue, Span)>>,
    heading: Span,
) -> Result<Basis, Failure> {
    if query.maximize.is_some() {
        let mistake = Mistake::new(heading, "an example that rolls or chooses cannot also maximize");
        return Err(mistake.hint("make it two examples").into());
    }
    let book: Arc<Book> = rules.pack_of(&rulebook.key);
    let cast = names::find("cast", &query.question, book.casts.iter().map(|cast| (cast.name.as_str(), cast)))
        .map_err(Failure::Cast)?;
    let filled = rules
        .question(&query.system, &query.question)
        .and_then(|it| it.form(rules).read(&query.given))
        .map_err(Failure::Cast)?;
    let casting = cast.given(&question::values(cast, &filled));
    let mut play = casting.play()?;
    let mut last_line = heading;
    let mut plain_choices = 0..MOST_PLAIN_CHOICES;
    while *play.due() != Due::Over {
        let cued = script.peek().map(|(cue, line)| reply(cue, *line, &play, rulebook, &book)).transpose()?.flatten();
        let reply = match (cued, play.due()) {
            (Some(reply), _) => {
                last_line = script.next().map_or(last_line, |(_, line)| *line);
                reply
            }
            (None, Due::Roll(pool)) => {
                let line = script.peek().map_or(last_line, |(_, line)| *line);
                let cause = match script.peek() {
                    Some(_) => format!("the cast rolls {} before it offers this", pool_in_words(pool)),
                    None => {
                        format!("after this the cast rolls {}, and the example gives no more dice", pool_in_words(pool))
                    }
                };
                return Err(Mistake::new(line, cause)
                    .hint("give each roll a `roll` line, and spell each option as the cast does")
                    .into());
            }
            (None, due) => due
                .plain()
                .filter(|_| plain_choices.next().is_some())
                .ok_or(Mistake::new(heading, "this cast never ends"))?,
        };
        play.reply(&reply)?;
    }
    if let Some((_, line)) = script.next() {
        return Err(Mistake::new(*line, "the cast is over before it comes to this")
            .hint("check the rolls and the options above")
            .into());
    }
    let mut said = play.said();
    said.drain(..said.len().saturating_sub(MOST_LINES_TOLD));
    Ok(Basis::Played { measures: play.measures(), said })
}

/// What a cue gives to the roll or choice that is due. `None` if it is meant for a later one.
fn reply(cue: &Cue, line: Span, play: &Play<'_>, rulebook: &Rulebook, book: &Book) -> Result<Option<Reply>, Mistake> {
    let faces = |written: &[Expr]| written.iter().map(|face| book.symbols.face(face)).collect::<Result<Vec<Face>, _>>();
    let reply = match (cue, play.due()) {
        (Cue::Roll(written), Due::Roll(pool)) => {
            let faces = faces(written)?;
            let dice = pool.iter().flat_map(|dice| std::iter::repeat_n(&dice.die, dice.count as usize));
            if dice.clone().count() != faces.len() {
                let given = words::count(faces.len() as i64, "face", "faces");
                let cause = format!("the cast rolls {} here, and this gives {given}", pool_in_words(pool));
                return Err(Mistake::new(line, cause).hint("give one face for each die, with commas between"));
            }
            if let Some(((die, _), written)) =
                dice.zip(&faces).zip(written).find(|((die, face), _)| !die.faces().any(|it| it == **face))
            {
                return Err(Mistake::new(
                    written.span,
                    format!("this die is a {}, which has no such face", die.name()),
                ));
            }
            Reply::Dice(Hand::from_iter(faces))
        }
        (Cue::Option(label), Due::Option(_)) => {
            let mut labels = (0..).map_while(|option| play.label(option));
            let Some(option) = labels.position(|it| names::same(it, rulebook.source.at(label.span))) else {
                return Ok(None);
            };
            Reply::Option(option)
        }
        (Cue::Pick(written), Due::Dice { .. }) => Reply::Dice(Hand::from_iter(faces(written)?)),
        (Cue::Pick(written), Due::Amount { .. }) => match written.iter().map(|it| &it.shape).collect::<Vec<_>>()[..] {
            [Shape::Number(amount)] => Reply::Amount(*amount),
            [Shape::Negative(inner)] if let Shape::Number(amount) = inner.shape => Reply::Amount(-amount),
            _ => return Err(Mistake::new(line, "the cast asks for one number here")),
        },
        _ => return Ok(None),
    };
    let refused = || {
        Mistake::new(
            line,
            format!("the cast does not allow this when it asks “{}”", play.question().unwrap_or_default()),
        )
    };
    play.allows(&reply).then_some(Some(reply)).ok_or_else(refused)
}

fn pool_in_words(pool: &[Dice]) -> String {
    words::all(&pool.iter().map(|dice| format!("{} {}", dice.count, dice.die.name())).collect::<Vec<_>>())
}
