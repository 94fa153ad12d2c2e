//! One entry of the spell list, written as people write it.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};
use spellwright_kit::{Source, Within, clock, limits, names, words};

pub(super) const CANTRIP: &str = "Cantrip";
pub(super) const ROUNDS_IN_A_MINUTE: i32 = clock::MINUTE as i32;

pub(super) fn is_cantrip(sphere: &str) -> bool {
    ["cantrip", "cantrips", "none", ""].contains(&names::fold(sphere).as_str())
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "UbiquitySpell")]
pub(super) struct Spell {
    #[serde(default)]
    pub(super) source: Source,
    /// Its sphere. With none, it is a cantrip.
    #[serde(default)]
    pub(super) sphere: String,
    /// The Spell Total.
    pub(super) total: Within<1, { limits::TOTAL }>,
    /// Its Opposed Dice. With none, it simply takes effect.
    #[serde(default)]
    pub(super) opposed: Within<0, { limits::DICE }>,
    /// Like `4L` for lethal or `2N` for non-lethal.
    #[serde(default)]
    #[schemars(with = "String")]
    pub(super) damage: Damage,
    /// Its range or area.
    #[serde(default)]
    pub(super) reach: String,
    /// Like `instant`, `2d6 rounds`, `ten minutes`, `scene` or `until the caster rests`. What the clock cannot
    /// follow lasts until someone ends it.
    #[serde(default)]
    pub(super) lasts: String,
    #[serde(default)]
    pub(super) does: String,
    /// What targets roll. Left out, an area meets `passive`, a touch `active`, and the rest `full`.
    against: Option<Against>,
    /// The most targets that it can have; 0 is the caster alone.
    pub(super) targets: Option<Within<0, { limits::SUPPLIES }>>,
    /// Other uses for extras, like `1: its sphere; 2: the spells`.
    #[serde(default)]
    #[schemars(with = "String")]
    pub(super) uses: Uses,
    /// The kind of harm that it deals or `resists`, such as fire or missiles.
    pub(super) energy: Option<String>,
    /// The Defense that it gives against its `energy`, or else against one of the caster's choosing.
    #[serde(default)]
    pub(super) resists: Within<0, 100>,
    /// The Defense that it gives while it lasts.
    #[serde(default)]
    pub(super) defense: Within<-100, 100>,
    /// The temporary Health that it gives while it lasts.
    #[serde(default)]
    pub(super) health: Within<0, 100>,
    /// Whether its targets are helpless until a Willpower roll frees them.
    #[serde(default)]
    pub(super) holds: bool,
    /// Whether its damage heals the undead.
    #[serde(default)]
    pub(super) heals_undead: bool,
    /// Whether it hides someone touched. Its targets are then the undead who might notice.
    #[serde(default)]
    pub(super) hides_from_undead: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Against {
    Full,
    Passive,
    Active,
    ActiveAndArmour,
    Willpower,
}

impl fmt::Display for Against {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Against::Full => "Defense",
            Against::Passive => "Passive Defense",
            Against::Active => "Active Defense",
            Against::ActiveAndArmour => "Active Defense and armour",
            Against::Willpower => "Willpower",
        })
    }
}

impl Spell {
    pub(super) fn against(&self) -> Against {
        let reach = names::fold(&self.reach);
        let says = |any: &[&str]| reach.split(|c: char| !c.is_alphabetic()).any(|word| any.contains(&word));
        match self.against {
            Some(against) => against,
            None if says(&["radius", "area", "cone", "burst", "cube"]) => Against::Passive,
            None if says(&["touch", "touched"]) => Against::Active,
            None => Against::Full,
        }
    }

    /// Whether it is cast against people picked one by one. An area needs nobody named, and a boon falls on its caster.
    pub(super) fn needs_a_target(&self) -> bool {
        let is_hostile = self.opposed.get() > 0 || self.damage.amount > 0 || self.holds || self.defense.get() < 0;
        is_hostile && self.targets.is_some_and(|most| most.get() > 0)
    }

    /// Whether its caster chooses what it resists.
    pub(super) fn needs_an_energy(&self) -> bool {
        self.resists.get() > 0 && self.energy.is_none()
    }

    pub(super) fn heading(&self) -> String {
        format!("{}, Total {}", if is_cantrip(&self.sphere) { CANTRIP } else { &self.sphere }, self.total)
    }

    /// Its figures in a line, then what it does.
    pub(super) fn summary(&self) -> String {
        let mut parts = vec![self.heading()];
        parts.extend((self.opposed.get() > 0).then(|| format!("{} dice against {}", self.opposed, self.against())));
        parts.extend((self.damage.amount > 0).then(|| self.damage.to_string()));
        parts.extend([&self.reach, &self.lasts].into_iter().filter(|text| !text.is_empty()).cloned());
        let uses = self.uses.0.iter().map(|(cost, what)| format!(" For {}: {what}.", extras(*cost)));
        format!("{}. {}{}", parts.join("; "), self.does, uses.collect::<String>()).trim().into()
    }
}

pub(super) fn extras(count: i32) -> String {
    if count == 0 { "no extras".into() } else { words::count(count, "extra", "extras") }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Damage {
    pub(super) amount: i32,
    pub(super) lethal: bool,
}

impl Damage {
    /// Reads `4L`, `2 n` or `3 lethal`. A bare number is lethal, and a blank or a dash is none.
    pub(super) fn parse(text: &str) -> Result<Damage, String> {
        let folded = names::fold(text);
        if ["", "none"].contains(&folded.as_str()) {
            return Ok(Damage::default());
        }
        let (digits, kind) = folded.split_at(folded.find(|c: char| !c.is_ascii_digit()).unwrap_or(folded.len()));
        let lethal = match kind.replace(' ', "").as_str() {
            "" | "l" | "lethal" => Some(true),
            "n" | "nl" | "nonlethal" => Some(false),
            _ => None,
        };
        // Folding drops a minus sign.
        let unsigned = text.trim_start().starts_with(|c: char| c.is_ascii_digit());
        let amount = digits.parse().ok().filter(|amount| unsigned && *amount <= limits::TOTAL);
        amount.zip(lethal).map(|(amount, lethal)| Damage { amount, lethal }).ok_or_else(|| {
            let (text, most) = (words::excerpt(text), limits::TOTAL);
            format!("cannot read `{text}` as damage; write it like 4L or 2N, up to the limit of {most}")
        })
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.amount, if self.lethal { 'L' } else { 'N' })
    }
}

impl de::Visitor<'_> for Damage {
    type Value = Damage;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("damage like \"4L\" or \"2N\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Damage, E> {
        Damage::parse(text).map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, amount: i64) -> Result<Damage, E> {
        self.visit_str(&amount.to_string())
    }
}

impl<'de> Deserialize<'de> for Damage {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Damage, D::Error> {
        from.deserialize_any(Damage::default())
    }
}

/// A spell's own uses for extras, each with its cost, cheapest first.
#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Uses(pub(super) Vec<(i32, String)>);

impl TryFrom<String> for Uses {
    type Error = String;

    fn try_from(text: String) -> Result<Uses, String> {
        let read = |part: &str| {
            let (cost, what) = part.split_once(':')?;
            let cost = cost.trim().trim_end_matches(|c: char| c.is_alphabetic()).trim().parse().ok();
            Some((cost.filter(|cost| (1..=limits::DICE).contains(cost))?, what.trim().to_owned()))
        };
        let uses: Option<Vec<_>> = text.split(';').filter(|part| !part.trim().is_empty()).map(read).collect();
        match uses {
            Some(uses) if uses.is_sorted_by(|cheap, dear| cheap.0 < dear.0) => Ok(Uses(uses)),
            _ => {
                Err("write each use after its cost in extras, cheapest first, like `1: its sphere; 2: the spells`"
                    .into())
            }
        }
    }
}

impl Uses {
    pub(super) fn costing(&self, extras: i32) -> Option<&str> {
        self.0.iter().find(|(cost, _)| *cost == extras).map(|(_, what)| what.as_str())
    }
}
