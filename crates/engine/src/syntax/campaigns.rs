//! The declarations that say what a campaign keeps, what its clock does, and what typed words mean.

use std::sync::Arc;

use smol_str::format_smolstr;

use super::parser::Parser;
use super::times::unknown_time;
use super::tree::{Condition, Expr, FieldRemarks, Item, Meaning, Memory, Name, Occasion, Sense, Trigger};
use crate::base::error::{Error, Result};

impl Parser<'_> {
    pub(super) fn sheet(&mut self) -> Result<Vec<(Name, Item)>> {
        let group = self.plain_text()?;
        let lines = self.lines(|parser| {
            let names = parser.with_commas(|parser| parser.name("a field's name"))?;
            let per_subject = parser.phrase(&["per", "subject"])?;
            let input = Arc::new(parser.input(names[0].clone(), Some(false))?);
            let remarks = Arc::new(parser.field_remarks()?);
            let item =
                || Item::Field { group: group.clone(), per_subject, input: input.clone(), remarks: remarks.clone() };
            Ok(names.into_iter().map(|name| (name, item())).collect::<Vec<_>>())
        })?;
        Ok(lines.into_iter().flatten().collect())
    }

    /// Whether the first word comes next, in which case the others must too.
    fn phrase(&mut self, words: &[&str]) -> Result<bool> {
        let begun = self.eat(words[0]);
        words[1..].iter().filter(|_| begun).try_for_each(|word| self.expect(word)).map(|()| begun)
    }

    fn field_remarks(&mut self) -> Result<FieldRemarks> {
        let needs = self.eat("needs").then(|| self.name("a field's name")).transpose()?;
        let lost_to = self.phrase(&["lost", "to"])?.then(|| self.name("a field's name")).transpose()?;
        let reads = self.eat("reads").then(|| {
            let holds = self.plain_text()?;
            self.expect("else").and_then(|()| self.plain_text()).map(|otherwise| [holds, otherwise])
        });
        Ok(FieldRemarks { needs, lost_to, reads: reads.transpose()? })
    }

    /// `'str', 'st' means strength`
    pub(super) fn field_names(&mut self) -> Result<Vec<(Name, Item)>> {
        let names = self.with_commas(Self::spelling)?;
        let field = self.expect("means").and_then(|()| self.name("a field's name"))?;
        Ok(names.into_iter().map(|name| (name, Item::FieldName(field.clone()))).collect())
    }

    pub(super) fn memory(&mut self) -> Result<(Name, Item)> {
        let (name, keys) = (self.name("the memory's name")?, self.names()?);
        let mut input = self.input(name.clone(), Some(false))?;
        let label = input.help.take();
        let over = self.eat_below("else").then(|| self.text()).transpose()?;
        let (quiet, ages, lasts_on_subject, for_good, lasting, until, with) = Default::default();
        let mut memory =
            Memory { keys, input, label, over, quiet, ages, lasting, lasts_on_subject, for_good, until, with };
        while self.memory_clause(&mut memory)? {
            self.eat(",");
        }
        Ok((name, Item::Memory(Box::new(memory))))
    }

    /// False if there are no more.
    fn memory_clause(&mut self, memory: &mut Memory) -> Result<bool> {
        if self.eat_below("until") {
            self.skip();
            match self.byte(0) {
                b'"' => memory.until = Some(self.plain_text()?),
                _ => memory.lasting = Some(self.occasion_of_end()?),
            }
        } else if self.eat_below("for") {
            match self.eat("good") {
                true if self.phrase(&["on", "a", "subject"])? => memory.lasts_on_subject = true,
                true => memory.for_good = true,
                false => memory.lasting = Some(self.length_of_stay()?),
            }
        } else if self.eat_below("with") {
            memory.with = Some(self.name("the name of a memory")?);
        } else if self.eat_below("ages") {
            memory.ages = true;
        } else if self.eat_below("quietly") {
            memory.quiet = true;
        } else if let Some(delayed) = self.lasting()? {
            memory.lasting = Some(delayed);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// `(who) "{who} is dead" stops waits = who.hit_points <= -10`
    pub(super) fn state_of_character(&mut self) -> Result<Item> {
        let start = self.at;
        let parameters = self.names()?;
        if parameters.len() != 1 {
            return Err(Error::syntax(self.span_from(start), "a condition is about one character, as in `(who)`"));
        }
        let condition = Condition { label: self.text()?, stops_waits: self.phrase(&["stops", "waits"])? };
        Ok(Item::Function { parameters, lets: vec![], body: self.assigned()?, condition: Some(Box::new(condition)) })
    }

    /// `6 seconds`
    pub(super) fn seconds(&mut self) -> Result<Expr> {
        let seconds = self.expression()?;
        self.expect("seconds").map(|()| seconds)
    }

    pub(super) fn event(&mut self) -> Result<Item> {
        let title = self.plain_text()?;
        self.skip_blanks(true);
        let (first, mut interval, mut place) = (self.name("when it happens, such as `after rest`")?, None, None);
        let occasion = match first.text.as_str() {
            "after" if self.eat("encounter") => Occasion::Encounter,
            "after" => self.expect("rest").map(|()| Occasion::Rest)?,
            "at" => self.expect("midnight").map(|()| Occasion::Midnight)?,
            "without" => self.expect("rest").map(|()| Occasion::March)?,
            "every" if self.eat("round") => Occasion::Round,
            "every" => {
                interval = Some(self.duration(false)?.1);
                Occasion::Interval
            }
            "when" => {
                place = Some(self.expression()?);
                match self.phrase(&["is", "changed"])? {
                    true => Occasion::Change,
                    false => self.expect("ends").map(|()| Occasion::Ending)?,
                }
            }
            _ => return Err(unknown_time(first, &["after", "at", "every", "when", "without"])),
        };
        if place.is_none() && self.eat_below("for") {
            place = Some(self.expect("each").and_then(|()| self.expression())?);
        }
        let condition = self.eat_below("while").then(|| self.expression()).transpose()?;
        Ok(Item::Event {
            title,
            trigger: Box::new(Trigger { occasion, interval, place, condition }),
            body: self.block()?,
        })
    }

    /// `'haggle', 'bargain' means trading`, or the same with several meanings in braces.
    pub(super) fn words(&mut self) -> Result<Vec<(Name, Item)>> {
        let names = self.with_commas(Self::spelling_or_list)?;
        self.skip();
        let meanings = if self.sees("{") {
            self.lines(Self::meaning)?
        } else {
            self.skip_blanks(true);
            vec![self.meaning()?]
        };
        let meanings: Arc<[Meaning]> = meanings.into();
        Ok(names.into_iter().map(|name| (name, Item::Word(meanings.clone()))).collect())
    }

    fn spelling(&mut self) -> Result<Name> {
        self.skip();
        let start = self.at;
        Ok(Name { text: self.word()?, span: self.span_from(start) })
    }

    /// A scale or a table is kept as `in NAME`, and the subjects of a field as `actor.NAME`. No word has such a form.
    fn spelling_or_list(&mut self) -> Result<Name> {
        self.skip();
        if self.byte(0) == b'\'' {
            return self.spelling();
        }
        let prefix = if self.touch("actor.") { "actor." } else { "in " };
        let Name { text, span } = self.name("a 'word', a scale, a table or `actor.FIELD`")?;
        Ok(Name { text: format_smolstr!("{prefix}{text}"), span })
    }

    fn meaning(&mut self) -> Result<Meaning> {
        self.skip_blanks(true);
        let start = self.at;
        let sense = if self.eat("refuse") {
            Sense::Refusal(self.text()?)
        } else {
            let name = self.expect("means").and_then(|()| self.id("the id of a rule, or another word"))?;
            let mut inputs = Vec::new();
            self.skip();
            while self.byte(0).is_ascii_alphabetic() && !self.sees("if") && !self.sees("as") {
                let input = self.name("the name of an input")?;
                inputs.push((input, self.expect("=").and_then(|()| self.postfixed())?));
                self.skip();
            }
            Sense::Means { name, inputs, title: self.eat("as").then(|| self.plain_text()).transpose()? }
        };
        Ok(Meaning { sense, when: self.postfix_condition(start)? })
    }
}
