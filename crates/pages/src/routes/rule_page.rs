//! A rule's page, its pieces and its files. The address holds all that they are asked with.

use maud::{Markup, html};
use rollbook_app::reply::{Catalog, Explained, RulePage};
use rollbook_app::{OddsRequest, Phrase, Reply, Request};
use rollbook_engine::book::{Field, Form};
use rollbook_engine::study::{Leads, Table};
use rollbook_engine::{Inputs, Value};

use super::reference::{or_complaint, refused};
use super::{Routed, Visit, no_such_page};
use crate::refusal::complaint;
use crate::rule_page::questions::{self, Asking, Kind, Question, side};
use crate::rule_page::{self, Following, downloads, fields};
use crate::{log, odds};

impl Visit<'_> {
    fn form(&self, rule: &str) -> Routed<Form> {
        let given = self.http.query.pairs().filter(|pair| !questions::is_own(pair.0));
        self.get(Request::Form { rule: rule.to_owned(), inputs: given.collect(), beside: None })
    }

    /// The address's query, less what the page left out, and with the example if it opened on that.
    fn query_of(&self, form: &Form) -> String {
        let inputs = form.inputs.iter().map(|(name, value)| (name, value.to_string()));
        let blank =
            form.fields.iter().take(usize::from(form.inputs.is_empty())).map(|own| (&*own.input.name, String::new()));
        let own =
            self.http.query.pairs().filter(|pair| questions::is_own(pair.0)).map(|pair| (pair.0, pair.1.to_owned()));
        form_urlencoded::Serializer::new(String::new()).extend_pairs(inputs.chain(blank).chain(own)).finish()
    }

    pub(super) fn rule_page(&self, rule: &str) -> Routed<Markup> {
        let (page, form): (RulePage, _) = (self.get(Request::RulePage { rule: rule.to_owned() })?, self.form(rule)?);
        Ok(rule_page::page(&page, &form, &self.query_of(&form), &self.following(&page, &form)?, &self.question(&form)?))
    }

    pub(super) fn rule_part(&self, rule: &str, part: &str) -> Routed {
        let form = self.form(rule)?;
        let drawn = match part {
            "odds" => self.following(&self.get(Request::RulePage { rule: rule.to_owned() })?, &form)?.pieces(),
            "question" => self.question(&form)?,
            "roll" => {
                let with = Phrase { inputs: form.inputs, ..Phrase::default() };
                let check = self.get::<Explained>(Request::Resolve { rule: form.rule, with, in_steps: true });
                or_complaint(check.map(|check| log::explained(&check)))?
            }
            file => {
                let (kind, extension) = file.split_once('.').ok_or_else(no_such_page)?;
                let question = self.asked(Kind::named(kind).ok_or_else(no_such_page)?, &form)?;
                return self.odds_file(
                    question.request?,
                    &format!("{}-{kind}", form.rule.replace('/', "-")),
                    extension,
                );
            }
        };
        Ok(drawn.into())
    }

    fn odds_with(&self, form: &Form, inputs: Inputs) -> Routed<Reply> {
        self.run(Request::Odds(OddsRequest { to_draw: true, ..side(&form.rule, inputs).into() }))
    }

    fn following(&self, page: &RulePage, form: &Form) -> Routed<Following> {
        let of_names = |field: &Field| {
            let (mut inputs, words) = (form.inputs.clone(), field.input.names.iter().map(|own| Value::from(own.0)));
            inputs.set(&field.input.name, Vec::from_iter(words));
            self.odds_with(form, inputs).ok()?.into_expected().ok().filter(|table: &Table| table.axes.len() == 1)
        };
        let chances: Vec<_> =
            form.fields.iter().filter(|own| !own.input.names.is_empty()).filter_map(of_names).collect();
        let answer = refused(self.odds_with(form, form.inputs.clone()))?;
        let (odds, verdict) = match &answer {
            Ok(reply @ Reply::Odds(one)) => (odds::in_full(reply)?, html! { p { (odds::headline(&one.odds)) } }),
            Ok(reply) => (odds::in_full(reply)?, Markup::default()),
            Err(refusal) => (complaint(refusal), complaint(refusal)),
        };
        Ok(Following { fields: fields::all(form, &page.mentions, &chances, answer.as_ref().err()), odds, verdict })
    }

    fn asked(&self, kind: Kind, form: &Form) -> Routed<Question> {
        let (query, rule) = (&self.http.query, || form.rule.clone());
        let leads = |of: Option<&str>| {
            self.get::<Leads>(Request::Leads { rule: rule(), inputs: form.inputs.clone(), of: of.map(str::to_owned) })
        };
        // A figure that the rule lacks is refused with the answer, under controls that can mend it.
        let leads = leads(query.text(questions::FIGURE)).or_else(|_| leads(None))?;
        let asking = Asking { query, form, leads: &leads };
        Ok(match kind {
            Kind::Table => asking.table(),
            Kind::Need => asking.need(),
            Kind::Totals => asking.totals(),
            Kind::Compare => {
                let page: RulePage = self.get(Request::RulePage { rule: rule() })?;
                let catalog: Catalog = self.get(Request::Rules { words: String::new() })?;
                let with = query.text(questions::WITH).unwrap_or(page.before.first().map_or(&form.rule, |own| &own.id));
                let inputs = query
                    .pairs()
                    .filter_map(|(name, value)| Some((name.strip_prefix(fields::OTHER)?, value)))
                    .collect();
                let other = Request::Form { rule: with.to_owned(), inputs, beside: Some(form.inputs.clone()) };
                asking.compare(
                    &page,
                    &catalog,
                    (with != questions::DICE).then(|| self.get(other)).transpose()?.as_ref(),
                )
            }
        })
    }

    fn question(&self, form: &Form) -> Routed<Markup> {
        let kind = self.http.query.text(questions::KIND).and_then(Kind::named).unwrap_or(Kind::Table);
        let Question { controls, request } = match refused(self.asked(kind, form))? {
            Ok(question) => question,
            Err(refusal) => Question { controls: Markup::default(), request: Err(refusal) },
        };
        let answer = request.map_err(Into::into).and_then(|request| self.run(Request::Odds(request)));
        let files = downloads(&format!("rules/{}/{}", form.rule, kind.name()), &self.query_of(form));
        let drawn = answer.and_then(|reply| Ok(html! { (odds::in_full(&reply)?) (files) }));
        Ok(questions::framed(kind, &controls, &or_complaint(drawn)?))
    }
}
