//! Actions: a form, and what filling it in does.

use crate::{Cast, Filled, Form, Id, Result, Scene, cast};

type Asks = Box<dyn Fn(&Scene, Option<Id>) -> Result<Form>>;
type Does = Box<dyn Fn(&mut Scene, Option<Id>, &Filled) -> Result<()>>;

/// Whose action it is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Whose {
    /// A character of the system that supplies it.
    Own,
    /// Any character, while someone plays that system.
    Anyone,
    /// No character's.
    Table,
}

pub struct Action {
    pub(crate) id: String,
    pub(crate) whose: Whose,
    pub(crate) casts: bool,
    asks: Asks,
    pub(crate) does: Does,
}

impl Action {
    /// Something that one of the system's characters does.
    pub fn new(
        id: &str,
        form: impl Fn(&Scene, Id) -> Result<Form> + 'static,
        run: impl Fn(&mut Scene, Id, &Filled) -> Result<()> + 'static,
    ) -> Action {
        let me = |me: Option<Id>| me.expect("a character's actions are listed only for a character");
        Action {
            id: id.into(),
            whose: Whose::Own,
            casts: false,
            asks: Box::new(move |scene, id| form(scene, me(id))),
            does: Box::new(move |scene, id, filled| run(scene, me(id), filled)),
        }
    }

    /// Begins a cast. `set_up` checks that it may begin, pays what it costs and says what is tried.
    pub fn cast<C: Cast>(
        id: &str,
        form: impl Fn(&Scene, Id) -> Result<Form> + 'static,
        set_up: impl Fn(&mut Scene, Id, &Filled) -> Result<C> + 'static,
    ) -> Action {
        let begin = move |scene: &mut Scene, me, filled: &Filled| {
            scene.check_not_casting(me)?;
            scene.check_not_helping(me)?;
            let cast = set_up(scene, me, filled)?;
            cast::open(scene, me, &cast)
        };
        Action { casts: true, ..Action::new(id, form, begin) }
    }

    /// Something that belongs to no character.
    pub fn table(
        id: &str,
        form: impl Fn(&Scene) -> Result<Form> + 'static,
        run: impl Fn(&mut Scene, &Filled) -> Result<()> + 'static,
    ) -> Action {
        Action {
            id: id.into(),
            whose: Whose::Table,
            casts: false,
            asks: Box::new(move |scene, _| form(scene)),
            does: Box::new(move |scene, _, filled| run(scene, filled)),
        }
    }

    /// Opens a character's action to characters of every system.
    #[must_use]
    pub fn for_anyone(self) -> Action {
        Action { whose: Whose::Anyone, ..self }
    }

    pub(crate) fn form(&self, scene: &Scene, me: Option<Id>) -> Result<Form> {
        Ok(Form { id: self.id.clone(), casts: self.casts, ..(self.asks)(scene, me)? })
    }
}
