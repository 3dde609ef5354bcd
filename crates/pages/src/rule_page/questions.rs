//! The questions that can be asked of a rule. Each is read from the address, as its controls and as a request.

use maud::{Markup, html};
use rollbook_app::reply::{Catalog, RulePage};
use rollbook_app::{OddsRequest, Phrase, SearchRequest, Side};
use rollbook_engine::book::Form;
use rollbook_engine::report::View;
use rollbook_engine::study::{Goal, Lead, Leads};
use rollbook_engine::{Error, ErrorKind, Inputs, Result, Value};

use super::fields::{self, OTHER};
use super::views;
use crate::http::Query;
use crate::layout::label_of;

/// How the names of a question's controls begin. No input's name has a dot.
const OWN: [&str; 8] = ["ask.", "table.", "from.", "to.", "step.", "need.", "compare.", OTHER];
pub const KIND: &str = "ask.for";
pub const FIGURE: &str = "ask.figure";
pub const WITH: &str = "compare.with";
pub const DICE: &str = "dice";
const NO_COLUMNS: &str = "-";

pub fn is_own(name: &str) -> bool {
    OWN.iter().any(|start| name.starts_with(start))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Table,
    Need,
    Compare,
    Totals,
}

impl Kind {
    const ALL: [Self; 4] = [Self::Table, Self::Need, Self::Compare, Self::Totals];

    pub fn name(self) -> &'static str {
        ["table", "need", "compare", "totals"][self as usize]
    }

    fn title(self) -> &'static str {
        ["Table", "What do I need?", "Compare", "Totals"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }
}

pub struct Question {
    pub controls: Markup,
    pub request: Result<OddsRequest>,
}

/// What every question starts from.
pub struct Asking<'a> {
    pub query: &'a Query,
    pub form: &'a Form,
    pub leads: &'a Leads,
}

pub fn side(rule: &str, inputs: Inputs) -> Side {
    Side::Rule { rule: rule.to_owned(), with: Phrase { inputs, ..Phrase::default() } }
}

fn control(name: &str, label: &str, field: Markup) -> Markup {
    html! { div.control data-key=(name) { label for=(name) { (label) } (field) } }
}

pub fn framed(kind: Kind, controls: &Markup, answer: &Markup) -> Markup {
    html! {
        section #question aria-label="Ask about it" {
            fieldset.tabs {
                legend.unseen { "What to ask" }
                @for own in Kind::ALL {
                    label { input.unseen type="radio" name=(KIND) value=(own.name()) checked[own == kind]; span { (own.title()) } }
                }
            }
            div data-key=(kind.name()) { (controls) }
            div #found .answer aria-live="polite" { (answer) }
        }
    }
}

impl Asking<'_> {
    fn typed(&self, name: &str, label: &str, usual: &str) -> (Markup, String) {
        let given = self.query.text(name);
        let field =
            html! { input id=(name) name=(name) value=[given] placeholder=(usual) size="6" autocapitalize="off"; };
        (control(name, label, field), given.unwrap_or(usual).to_owned())
    }

    /// The first option gives nothing, and is labelled with what then holds. `choices` are values and labels.
    fn chosen(&self, name: &str, label: &str, usual: &str, choices: &[(String, String)]) -> (Markup, Option<&str>) {
        let given = self.query.text(name).filter(|given| choices.iter().any(|choice| choice.0 == *given));
        let field = html! {
            select id=(name) name=(name) {
                @if given.is_none() { option value="" selected { (usual) } }
                @for (value, label) in choices.iter().filter(|choice| given.is_some() || choice.1 != usual) {
                    option value=(value) selected[given == Some(value)] { (label) }
                }
            }
        };
        (control(name, label, field), given)
    }

    fn figure(&self, usual: Option<&str>) -> (Markup, Option<String>) {
        let mut figures = self.leads.figures.clone();
        // An address may ask for any figure that the terminal takes, such as `total>=15`.
        let typed = self.query.text(FIGURE).filter(|typed| figures.iter().all(|own| own.0 != *typed));
        figures.extend(typed.map(|typed| (typed.to_owned(), typed.to_owned())));
        let label = figures.iter().find(|own| Some(&*own.0) == usual).map_or("The usual figure", |own| &own.1);
        let (control, given) = self.chosen(FIGURE, "Show", label, &figures);
        (control, given.or(usual).map(str::to_owned))
    }

    /// Unless another is chosen, it is the first that moves the figure and is not `taken`.
    fn input(&self, name: &str, label: &str, taken: Option<&Lead>) -> (Markup, Option<&Lead>) {
        let free = || self.leads.inputs.iter().filter(|own| taken.is_none_or(|taken| taken.input != own.input));
        let usual = free().find(|own| own.rises.is_some()).or(free().next().filter(|_| taken.is_none()));
        let in_form_order = self.form.fields.iter().filter(|field| free().any(|own| own.input == field.input.name));
        let mut choices = Vec::from_iter(taken.map(|_| (NO_COLUMNS.to_owned(), "Nothing".to_owned())));
        choices.extend(in_form_order.map(|field| (field.input.name.to_string(), label_of(&field.input.name))));
        let (control, given) =
            self.chosen(name, label, &usual.map_or("Nothing".to_owned(), |own| label_of(&own.input)), &choices);
        (control, given.map_or(usual, |given| free().find(|own| own.input == given)))
    }

    fn range(&self, lead: &Lead) -> (Markup, Value) {
        let Some(usual) = lead.range else { return (Markup::default(), lead.values.clone().into()) };
        let end =
            |place: usize, name, label| self.typed(&format!("{name}.{}", lead.input), label, &usual[place].to_string());
        let (from, to, step) = (end(0, "from", "From"), end(1, "to", "To"), end(2, "step", "Step"));
        (html! { (from.0) (to.0) (step.0) }, format!("{}..{}:{}", from.1, to.1, step.1).as_str().into())
    }

    fn without(&self, swept: &[&Lead]) -> Inputs {
        let kept = self.form.inputs.iter().filter(|(name, _)| swept.iter().all(|own| own.input != *name));
        kept.map(|(name, value)| (name, value.clone())).collect()
    }

    fn nothing_to_sweep() -> Error {
        Error::new(ErrorKind::BadInput, "this rule has no number or choice that could be varied")
    }

    pub fn table(&self) -> Question {
        let (rows, down) = self.input("table.rows", "Rows", None);
        let (columns, across) = self.input("table.columns", "Columns", down);
        let swept = Vec::from_iter(down.into_iter().chain(across));
        let (mut inputs, mut ranges) = (self.without(&swept), vec![Markup::default(); 2]);
        for (place, lead) in swept.iter().enumerate() {
            let (controls, values) = self.range(lead);
            inputs.push(&lead.input, values);
            ranges[place] = controls;
        }
        let (figure, of) = self.figure(self.leads.of.as_deref());
        let request = OddsRequest { of, to_draw: true, ..side(&self.form.rule, inputs).into() };
        Question {
            controls: html! {
                div.controls { div.axis { (rows) (ranges[0]) } div.axis { (columns) (ranges[1]) } (figure) }
            },
            request: down.map(|_| request).ok_or_else(Self::nothing_to_sweep),
        }
    }

    pub fn need(&self) -> Question {
        let (input, lead) = self.input("need.input", "Value of", None);
        let goals = [("lowest", "The lowest"), ("highest", "The highest")]
            .map(|(name, label)| (name.to_owned(), label.to_owned()));
        let usual = &goals[usize::from(lead.is_some_and(|own| own.rises == Some(false)))];
        let (goal, chosen) = self.chosen("need.goal", "Find", &usual.1, &goals);
        let goal_asked = if chosen.unwrap_or(&usual.0) == goals[0].0 { Goal::Lowest } else { Goal::Highest };
        let (figure, of) = self.figure(self.leads.of.as_deref());
        let (target, wanted) = self.typed("need.target", "To reach", &self.leads.target);
        let request = |lead: &Lead| OddsRequest {
            search: Some(SearchRequest { goal: goal_asked, input: lead.input.to_string(), target: wanted }),
            of,
            to_draw: true,
            ..side(&self.form.rule, self.without(&[lead])).into()
        };
        Question {
            controls: html! { div.controls { (goal) (input) (target) (figure) } },
            request: lead.map(request).ok_or_else(Self::nothing_to_sweep),
        }
    }

    /// The distribution of each side, with the controls that choose which and how it is read.
    fn spread(&self, others: Vec<Side>) -> (Markup, OddsRequest) {
        let view = self.query.text("ask.view").and_then(View::named).unwrap_or_default();
        let (figure, of) = self.figure(None);
        let controls = html! { (figure) (control("ask.view", "Chart the chance of", html! { select id="ask.view" name="ask.view" { (views(view)) } })) };
        let sides = std::iter::once(side(&self.form.rule, self.form.inputs.clone())).chain(others).collect();
        (
            controls,
            OddsRequest { sides, of, view: Some(view), to_draw: true, by_difference: true, ..OddsRequest::default() },
        )
    }

    pub fn totals(&self) -> Question {
        let (controls, request) = self.spread(vec![]);
        Question { controls: html! { div.controls { (controls) } }, request: Ok(request) }
    }

    /// With no `other` form, it is with dice.
    pub fn compare(&self, page: &RulePage, catalog: &Catalog, other: Option<&Form>) -> Question {
        let (dice, expression) = self.typed("compare.dice", "Dice", "3d6");
        let second = other.map_or(Side::Dice(expression), |other| side(&other.rule, other.inputs.clone()));
        let (spread, request) = self.spread(vec![second]);
        let chosen = other.map_or(DICE, |other| &other.rule);
        let option = |value: &str, label: &str| html! { option value=(value) selected[value == chosen] { (label) } };
        let is_listed = |id: &str| id != self.form.rule && page.before.iter().all(|own| own.id != id);
        let mut books: Vec<_> = catalog.books.iter().collect();
        books.sort_by_key(|book| book.title != page.rule.game);
        let with = html! {
            select id=(WITH) name=(WITH) {
                @for before in &page.before { (option(&before.id, &format!("The rule before the house rule, as in {}", before.title))) }
                (option(&self.form.rule, "This rule, with other inputs"))
                (option(DICE, "Bare dice"))
                @for book in books {
                    optgroup label=(book.title) {
                        @for rule in catalog.rules.iter().filter(|rule| rule.id.split('/').next() == Some(&book.id) && is_listed(&rule.id)) {
                            (option(&rule.id, &rule.title))
                        }
                    }
                }
            }
        };
        let controls = html! {
            div.controls { (control(WITH, "Compare with", with)) @if other.is_none() { (dice) } (spread) }
            @if let Some(other) = other {
                p.faint { "The other side has the same inputs, except for those that you give here." }
                (fields::of_other(other))
            }
        };
        Question { controls, request: Ok(request) }
    }
}
