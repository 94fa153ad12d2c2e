use spellwright_kit::*;

pub struct Masteries;

impl System for Masteries {
    const INFO: Info = Info { key: "masteries", title: "Masteries", blurb: "", credit: "" };
    const PACK: &'static str = "[masteries]";
    type Pack = std::collections::BTreeMap<String, i32>;
    type Sheet = ();
    type Shared = ();

    fn check_sheet((): &()) -> Result<()> {
        Ok(())
    }
    fn sheet_fields(_: &Self::Pack, _: Option<&()>) -> Vec<Field> {
        Vec::new()
    }
    fn make_sheet(_: &mut Scene, _: Option<()>, _: &Filled) -> Result<()> {
        Ok(())
    }
    fn draw(_: &Scene, _: Id, (): &()) -> Vec<Widget> {
        Vec::new()
    }
    fn actions() -> Vec<Action> {
        Vec::new()
    }
    fn casts() -> Vec<CastKind> {
        Vec::new()
    }
    fn questions() -> Vec<Question> {
        Vec::new()
    }
}
