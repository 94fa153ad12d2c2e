//! What casts yield.
//!
//! In a run of spells, a spent ingredient or a smaller die shows in the points of later casts. A
//! live cast has no later casts, so it counts those costs too, or advice would take them as free.

use spellwright_engine::{Measure, Watch, measures};

measures! {
    pub(super) enum Odds {
        Points = count("points", "points"),
        Worked = count("worked", "spells that work"),
        Disasters = count("disasters", "disasters"),
        Barred = count("barred", "spells barred"),
        Prices = count("prices", "prices"),
        Deprived = chance("deprived", "deprived"),
    }
}

measures! {
    pub(super) enum Live {
        Points = count("points", "points"),
        Worked = chance("worked", "to work"),
        Disasters = chance("disasters", "a disaster"),
        Barred = chance("barred", "barred"),
        Prices = chance("prices", "a price"),
        Deprived = chance("deprived", "deprived"),
        Depleted = count("depleted", "steps depleted"),
        Restored = count("restored", "steps restored"),
        Shrunk = count("shrunk", "steps lost for good"),
        Boons = count("boons", "steps of boon"),
        /// Ingredients, artifacts and Luck dice.
        Supplies = count("supplies", "supplies used"),
        /// It lasts without paying for turns.
        Lasting = chance("lasting", "lasting"),
    }
}

/// A set of measures that keeps some or all of what a cast yields.
pub(super) trait Counted: Measure {
    fn count<F>(watch: &mut impl Watch<Self, F>, measure: Live, amount: impl Into<i32>);
}

impl Counted for Live {
    fn count<F>(watch: &mut impl Watch<Live, F>, measure: Live, amount: impl Into<i32>) {
        watch.gain(measure, amount.into());
    }
}

impl Counted for Odds {
    #[inline(always)]
    fn count<F>(watch: &mut impl Watch<Odds, F>, measure: Live, amount: impl Into<i32>) {
        let kept = match measure {
            Live::Points => Odds::Points,
            Live::Worked => Odds::Worked,
            Live::Disasters => Odds::Disasters,
            Live::Barred => Odds::Barred,
            Live::Prices => Odds::Prices,
            Live::Deprived => Odds::Deprived,
            _ => return,
        };
        let amount = amount.into();
        if amount != 0 {
            watch.gain(kept, amount);
        }
    }
}
