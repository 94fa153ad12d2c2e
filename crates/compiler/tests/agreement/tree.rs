//! A generated rulebook, and how it is written out.

use std::fmt::{self, Display, Formatter, Write};

pub type Name = &'static str;

/// `tally` is only ever added to, so a loop may raise it and still come back to where it was.
pub const MEASURES: [Name; 4] = ["power", "strain", "won", "tally"];
pub const MARGIN: i64 = 2;

/// A number, and a place in [`MIXES`].
pub type Face = (i64, usize);

/// Each mix of symbols as it is written, with its hits and edges. Among equal numbers, later ones are higher.
pub const MIXES: [(&str, [i64; 2]); 5] =
    [("0", [0, 0]), ("hit", [1, 0]), ("2 edge", [0, 2]), ("hit + edge", [1, 1]), ("-hit", [-1, 0])];

/// Each has a number on some face, since the sum of dice that show only symbols is refused as a slip.
pub const DICE: [(Name, &[Face]); 4] = [
    ("boon", &[(1, 0), (0, 1), (0, 1), (0, 2)]),
    ("rune", &[(1, 1), (2, 3), (0, 4)]),
    ("fate", &[(-1, 0), (0, 0), (1, 0)]),
    ("loaded", &[(1, 0), (3, 0), (3, 0)]),
];

#[derive(Clone)]
pub enum Expr {
    Number(i64),
    Answer(bool),
    Name(Name),
    Negative(Box<Expr>),
    Not(Box<Expr>),
    /// An operator, or `..`.
    Joined(Name, Box<[Expr; 2]>),
    /// A condition, and its two cases.
    If(Box<[Expr; 3]>),
    Call(Name, Vec<Expr>),
    Roll(Vec<(Expr, Die)>),
    Choose(Box<Choosing>),
}

#[derive(Clone)]
pub enum Die {
    Sides(Expr),
    Named(usize),
}

#[derive(Clone)]
pub struct Choosing {
    pub is_gms: bool,
    pub from: Expr,
    pub up_to: Option<Expr>,
    pub usually: Option<Expr>,
}

pub type Block = Vec<Step>;

pub enum Step {
    /// A name, `=` or one of its like, and a value.
    Set(Name, Name, Expr),
    If(Vec<(Expr, Block)>, Block),
    While(Expr, Block),
    Repeat(Expr, Block),
    Menu {
        is_gms: bool,
        options: Vec<Offer>,
    },
    Call(Expr),
    Return(Expr),
    /// With a mark that no other line has.
    Say(usize, Expr),
    /// `break`, `continue`, `stop` or `pass`.
    Word(Name),
}

pub struct Offer {
    pub allowed: Option<Expr>,
    pub habit: Option<Expr>,
    pub body: Block,
}

pub struct Rulebook {
    pub power_starts_at: i64,
    /// Each takes a number `x` and a hand `h`.
    pub procedures: Vec<(Name, Block)>,
    /// The values of `x` and `y`.
    pub inputs: [i64; 2],
    pub cast: Block,
}

pub fn face_text((number, mix): Face) -> String {
    format!("{number} + {}", MIXES[mix].0)
}

impl Expr {
    fn tightness(&self) -> u8 {
        match self {
            Expr::Choose(_) => 0,
            Expr::If(_) => 1,
            Expr::Joined("..", _) => 1,
            Expr::Joined("or", _) => 2,
            Expr::Joined("and", _) => 3,
            Expr::Not(_) => 4,
            Expr::Joined("+" | "-", _) => 6,
            Expr::Joined("*" | "/" | "%", _) => 7,
            Expr::Joined(..) => 5,
            Expr::Negative(_) | Expr::Number(..0) => 8,
            Expr::Roll(_) => 9,
            _ => 10,
        }
    }

    /// With brackets only where they are needed, so that the grammar's precedence is tried too.
    fn within(&self, tightness: u8) -> String {
        if self.tightness() < tightness { format!("({self})") } else { self.to_string() }
    }
}

fn chooser(is_gms: bool) -> &'static str {
    if is_gms { "gm chooses \"Which?\"" } else { "choose \"Which?\"" }
}

fn listed(items: impl Iterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

fn dice_text((count, die): &(Expr, Die)) -> String {
    match (count, die) {
        (Expr::Number(1), Die::Sides(Expr::Number(sides))) => format!("d{sides}"),
        (Expr::Number(count @ 0..), Die::Sides(Expr::Number(sides))) => format!("{count}d{sides}"),
        (Expr::Number(1), Die::Sides(sides)) => format!("d({sides})"),
        (_, Die::Sides(sides)) => format!("{} d({sides})", count.within(10)),
        (_, Die::Named(die)) => format!("{} {}", count.within(10), DICE[*die].0),
    }
}

impl Display for Expr {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let own = self.tightness();
        match self {
            Expr::Number(number) => write!(out, "{number}"),
            Expr::Answer(answer) => out.write_str(if *answer { "yes" } else { "no" }),
            Expr::Name(name) => out.write_str(name),
            Expr::Negative(inner) => write!(out, "-{}", inner.within(own)),
            Expr::Not(inner) => write!(out, "not {}", inner.within(own)),
            Expr::Joined("..", ends) => write!(out, "{}..{}", ends[0].within(6), ends[1].within(6)),
            Expr::Joined(sign, both) => {
                write!(out, "{} {sign} {}", both[0].within(own + u8::from(own == 5)), both[1].within(own + 1))
            }
            Expr::If(all) => write!(out, "{} if {} else {}", all[1].within(2), all[0].within(2), all[2].within(1)),
            Expr::Call(name, arguments) => write!(out, "{name}({})", listed(arguments.iter().map(Expr::to_string))),
            Expr::Roll(pool) if pool.len() == 1 => write!(out, "roll {}", dice_text(&pool[0])),
            Expr::Roll(pool) => write!(out, "roll [{}]", listed(pool.iter().map(dice_text))),
            Expr::Choose(choosing) => {
                write!(out, "{} from {}", chooser(choosing.is_gms), choosing.from.within(1))?;
                choosing.up_to.iter().try_for_each(|most| write!(out, " up to {}", most.within(1)))?;
                choosing.usually.iter().try_for_each(|usual| write!(out, " usually {}", usual.within(1)))
            }
        }
    }
}

fn write_block(out: &mut dyn Write, head: &str, block: &[Step], depth: usize) -> fmt::Result {
    let margin = "    ".repeat(depth);
    let inner = depth + 1;
    writeln!(out, "{margin}{head}:")?;
    block.iter().try_for_each(|step| match step {
        Step::Set(name, sign, value) => writeln!(out, "{margin}    {name} {sign} {value}"),
        Step::Call(call) => writeln!(out, "{margin}    {call}"),
        Step::Return(value) => writeln!(out, "{margin}    return {value}"),
        Step::Say(mark, value) => writeln!(out, "{margin}    say \"{mark}: {{{value}}}\""),
        Step::Word(word) => writeln!(out, "{margin}    {word}"),
        Step::While(condition, body) => write_block(out, &format!("while {condition}"), body, inner),
        Step::Repeat(times, body) => write_block(out, &format!("repeat {times}"), body, inner),
        Step::If(arms, otherwise) => {
            for (at, (condition, body)) in arms.iter().enumerate() {
                write_block(out, &format!("{} {condition}", if at == 0 { "if" } else { "elif" }), body, inner)?;
            }
            if otherwise.is_empty() { Ok(()) } else { write_block(out, "else", otherwise, inner) }
        }
        Step::Menu { is_gms, options } => {
            writeln!(out, "{margin}    {}:", chooser(*is_gms))?;
            options.iter().enumerate().try_for_each(|(at, option)| {
                let mut head = format!("\"Option {at}\"");
                head.extend(option.allowed.iter().map(|allowed| format!(" if {allowed}")));
                head.extend(option.habit.iter().map(|habit| format!(", usually if {habit}")));
                write_block(out, &head, &option.body, inner + 1)
            })
        }
    })
}

impl Display for Rulebook {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "rule margin = {MARGIN}\nsymbol hit, edge")?;
        for (name, faces) in DICE {
            writeln!(out, "die {name} = [{}]", listed(faces.iter().copied().map(face_text)))?;
        }
        writeln!(out, "measure power = {}\nmeasure strain\nmeasure won = no\nmeasure tally", self.power_starts_at)?;
        for (name, body) in &self.procedures {
            write_block(out, &format!("define {name}(x, h)"), body, 0)?;
        }
        write_block(out, &format!("cast spell(x = {}, y = {})", self.inputs[0], self.inputs[1]), &self.cast, 0)
    }
}
