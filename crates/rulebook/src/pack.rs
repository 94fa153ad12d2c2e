//! A rulebook's rules and goals in the shape of a house-rules file, so that `--set` and `--rules` can change them.

use std::sync::Arc;

use spellwright_compiler::{Book, Constant, Rule, limits};
use spellwright_kit::{Goals, Mistake, check_goals, names, parse_goal};
use spellwright_syntax::{self as syntax, Declared, Parsed, Shape, Source};
use toml_edit::{DocumentMut, Item, Table, value};

use crate::{
    Rulebook,
    rulebook::{at, measures},
};

const GOALS: &str = "goals";

/// House-rules files have their own use for these keys.
pub(crate) fn key_clashes(parsed: &Parsed) -> impl Iterator<Item = syntax::Mistake> {
    parsed.declarations.iter().filter_map(|declaration| {
        let Declared::Rule(name, _) = &declaration.declared else { return None };
        let cause = format!("a rule cannot be called `{}`, since house rules use that word", name.word);
        [GOALS, "source"]
            .contains(&&*name.word)
            .then(|| syntax::Mistake::new(name.span, cause).hint("choose another name"))
    })
}

pub(crate) fn goals(
    source: &Source,
    parsed: &Parsed,
    book: Option<&Book>,
    mistakes: &mut Vec<syntax::Mistake>,
) -> Goals {
    let mut goals = Goals::new();
    for declaration in &parsed.declarations {
        let Declared::Goal(name, sum) = &declaration.declared else { continue };
        let written = source.at(sum.span);
        if sum.any(&|part| matches!(part.shape, Shape::Compare(..) | Shape::And(..) | Shape::Or(..))) {
            let hint = "make it a measure: declare `measure won = no`, set `won = …` in the cast, and aim at `won`";
            mistakes
                .push(syntax::Mistake::new(sum.span, "a goal is a sum of measures, and cannot test them").hint(hint));
        } else if let Some(refusal) = book.and_then(|book| parse_goal(written, &measures(book)).err()) {
            mistakes.push(at(sum.span, &refusal));
        }
        if goals.insert(source.at(name.span).into(), written.into()).is_some() {
            mistakes.push(syntax::Mistake::new(name.span, "another goal has this name").hint("rename one of them"));
        }
    }
    goals
}

/// A rule that is worked out from others is left out, so that it follows them unless it is set itself.
pub(crate) fn text(key: &str, book: &Book, goals: &Goals) -> String {
    let mut pack = Table::new();
    pack.decor_mut().set_prefix("# Author:\n");
    for rule in book.rules.iter().filter(|rule| !rule.is_derived) {
        pack[&rule.name] = match rule.value {
            Constant::Number(number) => value(number),
            Constant::YesNo(answer) => value(answer),
        };
        let comment = format!("# {}\n", rule.help.replace(char::is_control, " "));
        pack.key_mut(&rule.name).into_iter().for_each(|mut key| key.leaf_decor_mut().set_prefix(&comment));
    }
    pack[GOALS] = Item::Table(goals.iter().collect());
    let mut document = DocumentMut::new();
    document[key] = Item::Table(pack);
    document.to_string()
}

pub(crate) fn load(rulebook: &Rulebook, merged: &toml::Value) -> Result<Arc<Book>, Mistake> {
    let written = &rulebook.book;
    let merged = merged.as_table().ok_or_else(|| Mistake::new([""; 0], "this should be a table of rules"))?;
    let mut house = Vec::new();
    for (key, given) in merged {
        if key == GOALS {
            let goals = given
                .clone()
                .try_into()
                .map_err(|_| Mistake::new([GOALS], "each goal is text, like \"power - burn\""))?;
            check_goals(&goals, &measures(written))?;
            continue;
        }
        let rules = written.rules.iter().map(|rule| (rule.name.as_str(), rule));
        let rule = names::find("rule called", key, rules).map_err(|refusal| Mistake::new([key], refusal.message))?;
        let given = constant(rule, given).ok_or_else(|| wanted(rule))?;
        house.extend((rule.is_derived || given != rule.value).then(|| (rule.name.clone(), given)));
    }
    if let Some(removed) = written.rules.iter().find(|rule| !rule.is_derived && !merged.contains_key(&rule.name)) {
        return Err(wanted(removed));
    }
    let Some((first, _)) = house.first() else { return Ok(written.clone()) };
    rulebook.under(&house).map(Arc::new).map_err(|told| Mistake::new([first], format!("with this house rule, {told}")))
}

fn constant(rule: &Rule, given: &toml::Value) -> Option<Constant> {
    match (rule.value, given) {
        (Constant::Number(_), toml::Value::Integer(number)) if number.unsigned_abs() <= limits::SETTING as u64 => {
            Some(Constant::Number(*number))
        }
        (Constant::YesNo(_), toml::Value::Boolean(answer)) => Some(Constant::YesNo(*answer)),
        (Constant::YesNo(_), toml::Value::String(word)) => {
            [true, false].map(Constant::YesNo).into_iter().find(|it| names::same(&it.to_string(), word))
        }
        _ => None,
    }
}

fn wanted(rule: &Rule) -> Mistake {
    let wanted = match rule.value {
        Constant::Number(_) => "this should be a whole number, within the limit of 1,000,000,000",
        Constant::YesNo(_) => "this should be yes or no",
    };
    Mistake::new([&rule.name], wanted)
}
