//! Rules and odds, which need no campaign and no link. Their addresses hold their inputs, and can be shared.

use maud::{Markup, html};
use rollbook_app::reply::{BookPage, Catalog, Explained, Found};
use rollbook_app::{OddsRequest, Phrase, Reply, Request, Side};
use rollbook_engine::report::View;
use rollbook_engine::{Description, Error, ErrorKind, InputDescription, Inputs, Kind, Role, Roll};

use super::{Routed, Visit, no_such_page};
use crate::http::Failure;
use crate::refusal::complaint;
use crate::{log, odds, rules};

const SIDES: usize = 6;

/// A refusal of the form's inputs is drawn in the answer's place.
fn or_complaint(drawn: Routed<Markup>) -> Routed<Markup> {
    drawn.or_else(|failure| if failure.status == 400 { Ok(complaint(&failure.error)) } else { Err(failure) })
}

/// The first `count` numbers from `from` on that an input takes.
fn numbers(input: &InputDescription, from: i64, count: usize) -> Vec<i64> {
    let takes = |&number: &i64| match &input.kind {
        Kind::Number { least, most, .. } => (least.unwrap_or(i64::MIN)..=most.unwrap_or(i64::MAX)).contains(&number),
        Kind::OneOf { choices } => choices.contains(&number.into()),
        _ => false,
    };
    (from..from.saturating_add(40)).filter(takes).take(count).collect()
}

/// Rank against whatever opposes it, around the number in the form. A rule with neither has no map.
fn heat_map_inputs(rule: &Description, given: &Inputs) -> Option<Inputs> {
    let playing = |role| rule.inputs.iter().find(|input| input.role == Some(role));
    let mut opposing = [Role::Difficulty, Role::OpponentResult, Role::Opponent].into_iter().filter_map(playing);
    let usual = || [Role::Difficulty, Role::Opponent].into_iter().find_map(playing);
    let (rank, against) =
        (playing(Role::Rank)?, opposing.find(|input| rules::given_for(input, given).is_some()).or_else(usual)?);
    let typed = rules::given_for(against, given).or(against.default.as_deref().map(str::to_owned)).unwrap_or_default();
    let centre = against.names.get(&typed).map_or(typed.parse().ok(), |number| number.as_i64()).unwrap_or(10);
    let mut inputs = given.clone();
    inputs.set(&rank.name, numbers(rank, 0, 11));
    inputs.set(&against.name, numbers(against, centre.saturating_sub(6), 13));
    Some(inputs)
}

impl Visit<'_> {
    pub(super) fn index(&self) -> Routed<Markup> {
        let query = &self.http.query;
        let shown =
            query.text("book").map(|id| self.get::<BookPage>(Request::Book { book: id.to_owned() })).transpose()?;
        let found =
            query.text("q").map(|words| self.get::<Found>(Request::Search { words: words.to_owned() })).transpose()?;
        let catalog: Catalog = self.get(Request::Rules { words: String::new() })?;
        Ok(rules::index(&catalog.books, shown.as_ref(), found.as_ref()))
    }

    /// A form's empty fields are not given. With nothing given at all, the page opens on the rule's example.
    fn rule_and_inputs(&self, id: &str) -> Routed<(Description, Inputs)> {
        let (rule, pairs): (Description, _) =
            (self.get(Request::Describe { rule: id.to_owned() })?, &self.http.query.0);
        let given = pairs.iter().map(|(name, value)| (name.as_str(), value.trim())).filter(|pair| !pair.1.is_empty());
        let inputs = if pairs.is_empty() { rule.example_inputs.clone() } else { given.collect() };
        Ok((rule, inputs))
    }

    pub(super) fn rule_page(&self, id: &str) -> Routed<Markup> {
        let (rule, inputs) = self.rule_and_inputs(id)?;
        Ok(rules::page(&rule, &inputs, &or_complaint(self.rule_odds(id, inputs.clone()))?))
    }

    fn odds_of(&self, id: &str, inputs: Inputs) -> Routed<Reply> {
        let side = Side::Rule { rule: id.to_owned(), with: Phrase { inputs, ..Phrase::default() } };
        self.run(Request::Odds(OddsRequest { to_draw: true, ..side.into() }))
    }

    fn rule_odds(&self, id: &str, inputs: Inputs) -> Routed<Markup> {
        Ok(odds::in_full(&self.odds_of(id, inputs)?)?)
    }

    /// The pieces of a rule's page that follow its form.
    pub(super) fn rule_part(&self, id: &str, part: &str) -> Routed<Markup> {
        let (rule, inputs) = self.rule_and_inputs(id)?;
        match part {
            "odds" => or_complaint(self.rule_odds(id, inputs)),
            "heat-map" => {
                let reply = heat_map_inputs(&rule, &inputs).and_then(|inputs| self.odds_of(id, inputs).ok());
                Ok(reply.and_then(|table| odds::heat_map(&table.into_expected().ok()?).ok()).unwrap_or_default())
            }
            "roll" => {
                let with = Phrase { inputs, ..Phrase::default() };
                let check = self.get::<Explained>(Request::Resolve { rule: id.to_owned(), with, in_steps: true });
                or_complaint(check.map(|check| log::explained(&check)))
            }
            _ => Err(no_such_page()),
        }
    }

    fn expressions(&self) -> Vec<&str> {
        let pairs = &self.http.query.0;
        let given = pairs.iter().filter(|pair| pair.0 == "e").map(|pair| pair.1.trim()).filter(|text| !text.is_empty());
        if pairs.is_empty() { vec!["3d6", "4d6kh3"] } else { given.collect() }
    }

    fn view(&self) -> View {
        self.http.query.text("view").and_then(View::named).unwrap_or_default()
    }

    fn compared(&self) -> Routed<Markup> {
        let sides: Vec<_> = self.expressions().into_iter().map(|text| Side::Dice(text.to_owned())).collect();
        or_complaint(match sides.len() {
            0 => Ok(Markup::default()),
            1..=SIDES => {
                let request = OddsRequest { sides, view: Some(self.view()), to_draw: true, ..OddsRequest::default() };
                self.run(Request::Odds(request)).and_then(|reply| odds::in_full(&reply).map_err(Failure::from))
            }
            _ => Err(Error::new(ErrorKind::Limit, format!("this page compares at most {SIDES} expressions")).into()),
        })
    }

    pub(super) fn dice_page(&self) -> Routed<Markup> {
        Ok(rules::dice(&self.expressions(), SIDES, self.view(), &self.compared()?))
    }

    pub(super) fn dice_part(&self, part: &str) -> Routed<Markup> {
        let roll = |text: &str| {
            or_complaint(self.get::<Roll>(Request::Roll { expression: text.to_owned() }).map(|roll| log::roll(&roll)))
        };
        match part {
            "odds" => self.compared(),
            "roll" => Ok(html! { @for text in self.expressions().into_iter().take(SIDES) { (roll(text)?) } }),
            _ => Err(no_such_page()),
        }
    }
}
