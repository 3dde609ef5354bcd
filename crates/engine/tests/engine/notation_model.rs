//! Dice notation a second time, as plainly as it can be written and with no code shared with the engine.

use std::fmt::{self, Display};

use rollbook_engine::Ratio;

pub type Exact = Ratio<i128>;

#[derive(Clone, Copy, Debug)]
pub struct Test(pub &'static str, pub i64);

fn holds<T: PartialOrd>(left: T, sign: &str, right: T) -> bool {
    match sign {
        "" | "=" | "==" => left == right,
        "!=" => left != right,
        "<" => left < right,
        "<=" => left <= right,
        ">" => left > right,
        _ => left >= right,
    }
}

impl Test {
    fn picks(self, value: i64) -> bool {
        holds(value, self.0, self.1)
    }
}

impl Display for Test {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", if self.0.is_empty() && self.1 < 0 { "=" } else { self.0 }, self.1)
    }
}

/// A modifier's spelling, and the faces that it acts on. `None` is its usual face.
pub type Trigger = (&'static str, Vec<Option<Test>>);
pub type Keeps = Vec<(&'static str, usize)>;

#[derive(Clone, Debug)]
pub struct Dice {
    pub count: Node,
    /// None for Fate dice.
    pub sides: Option<Node>,
    pub reroll: Trigger,
    pub explosion: Trigger,
    pub min: Option<i64>,
    pub max: Option<i64>,
    pub keeps: Keeps,
    pub hit: Option<Test>,
    pub miss: Option<Test>,
    pub sort: &'static str,
}

#[derive(Clone, Debug)]
pub enum Node {
    Number(i64),
    Half(i64),
    Dice(Box<Dice>),
    Group(Vec<Node>, Keeps),
    Infix(Box<Node>, &'static str, Box<Node>),
    Call(&'static str, Vec<Node>),
}

fn kept<T: Ord>(mut values: Vec<T>, keeps: &Keeps) -> Vec<T> {
    for &(how, count) in keeps {
        values.sort();
        if matches!(how, "kh" | "k" | "dh" | "ph") {
            values.reverse();
        }
        let rest = values.split_off(count.min(values.len()));
        if !how.starts_with('k') {
            values = rest;
        }
    }
    values
}

impl Dice {
    fn total(&self, faces: &mut dyn FnMut(i64) -> i64) -> i64 {
        let count = self.count.total(faces).to_integer();
        let (lowest, highest) =
            self.sides.as_ref().map_or((-1, 1), |sides| (1, sides.total(faces).to_integer() as i64));
        let meets = |(_, tests): &Trigger, face: i64, usual: i64| {
            tests.iter().any(|test| test.unwrap_or(Test("=", usual)).picks(face))
        };
        let mut throw = || {
            let mut throws = vec![faces(highest - lowest + 1)];
            while meets(&self.reroll, throws[throws.len() - 1], lowest) && (self.reroll.0 != "ro" || throws.len() < 2) {
                throws.push(faces(highest - lowest + 1));
            }
            throws[throws.len() - 1]
        };
        let mut pool = Vec::new();
        for _ in 0..count {
            let mut run = vec![throw()];
            while meets(&self.explosion, run[run.len() - 1], highest) && (self.explosion.0 != "xo" || run.len() < 2) {
                run.push(throw());
            }
            match self.explosion.0 {
                "!!" => run = vec![run.iter().sum()],
                "!p" => run[1..].iter_mut().for_each(|face| *face -= 1),
                _ => {}
            }
            pool.extend(run);
        }
        let clamped = pool.iter().map(|&value| value.clamp(self.min.unwrap_or(i64::MIN), self.max.unwrap_or(i64::MAX)));
        let pool = kept(clamped.collect(), &self.keeps);
        let meeting = |test: Test| pool.iter().filter(|&&value| test.picks(value)).count() as i64;
        self.hit.map_or(pool.iter().sum(), |hit| meeting(hit) - self.miss.map_or(0, meeting))
    }
}

impl Node {
    /// `faces` gives the next face of a die with that many sides.
    pub fn total(&self, faces: &mut dyn FnMut(i64) -> i64) -> Exact {
        let whole = |number: i64| Exact::from(i128::from(number));
        let mut each = |nodes: &[Node]| nodes.iter().map(|node| node.total(faces)).collect::<Vec<_>>();
        match self {
            Self::Number(number) => whole(*number),
            Self::Half(number) => whole(*number) + Exact::new(1, 2),
            Self::Dice(dice) => whole(dice.total(faces)),
            Self::Group(members, keeps) => kept(each(members), keeps).into_iter().sum(),
            Self::Infix(left, sign, right) => match (left.total(faces), *sign, right.total(faces)) {
                (left, "+", right) => left + right,
                (left, "-", right) => left - right,
                (left, "*", right) => left * right,
                (left, "/", right) => left / right,
                (left, "//", right) => (left / right).floor(),
                (left, "%", right) => left - (left / right).floor() * right,
                (left, "**" | "^", right) => left.pow(right.to_integer() as i32),
                (left, sign, right) => whole(holds(left, sign, right).into()),
            },
            Self::Call(name, arguments) => match (*name, each(arguments)) {
                ("min", all) => all.into_iter().min().unwrap(),
                ("max", all) => all.into_iter().max().unwrap(),
                ("floor", one) => one[0].floor(),
                ("ceil", one) => one[0].ceil(),
                ("round", one) => (one[0] + Exact::new(1, 2)).floor(),
                ("abs", one) => one[0].max(-one[0]),
                (_, one) => -one[0],
            },
        }
    }
}

fn joined(nodes: &[Node]) -> String {
    nodes.iter().map(Node::to_string).collect::<Vec<_>>().join(", ")
}

fn write_keeps(keeps: &Keeps, out: &mut fmt::Formatter) -> fmt::Result {
    keeps.iter().try_for_each(|(how, count)| write!(out, "{how}{count}"))
}

impl Display for Dice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let piece =
            |node: &Node| if let Node::Number(number) = node { number.to_string() } else { format!("({node})") };
        write!(out, "{}d{}", piece(&self.count), self.sides.as_ref().map_or("F".into(), piece))?;
        for (how, tests) in [&self.reroll, &self.explosion] {
            for test in tests {
                write!(out, "{how}{}", test.map_or(String::new(), |test| test.to_string()))?;
            }
        }
        self.min.iter().try_for_each(|min| write!(out, "min{min}"))?;
        self.max.iter().try_for_each(|max| write!(out, "max{max}"))?;
        // Without the `s`, `4d6!<2d1` would compare the total with `2d1`.
        if self.explosion.0.starts_with('!') && self.keeps.first().is_some_and(|keep| keep.0 == "d") {
            out.write_str("s")?;
        }
        write_keeps(&self.keeps, out)?;
        self.hit.iter().try_for_each(|hit| write!(out, "cs{hit}"))?;
        self.miss.iter().try_for_each(|miss| write!(out, "f{miss}"))?;
        out.write_str(self.sort)
    }
}

impl Display for Node {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(out, "{number}"),
            Self::Half(number) => write!(out, "{number}.5"),
            Self::Dice(dice) => write!(out, "({dice})"),
            Self::Group(members, keeps) => {
                write!(out, "{{{}}}", joined(members)).and_then(|()| write_keeps(keeps, out))
            }
            Self::Infix(left, sign, right) => write!(out, "({left} {sign} {right})"),
            Self::Call(name, arguments) => write!(out, "({name}({}))", joined(arguments)),
        }
    }
}
