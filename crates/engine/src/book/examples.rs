use super::ask::Inputs;
use crate::base::error::{Error, Result};
use crate::base::wording::{quoted, same_name, suggestion};
use crate::dice::HandThrown;
use crate::program::Rule;
use crate::syntax::tree::Example;
use crate::value::Value;

impl Example {
    pub fn given(&self) -> Inputs {
        self.inputs.iter().map(|(name, value)| (name.clone(), value.as_str())).collect()
    }
}

impl Rule {
    /// Runs the rule's `example` lines. It gives their number, or the first that does not hold.
    pub fn run_examples(&self) -> Result<usize> {
        self.examples.iter().try_for_each(|example| self.run_example(example))?;
        Ok(self.examples.len())
    }

    pub(crate) fn run_example(&self, example: &Example) -> Result<()> {
        let fault = |message: String| self.locate(Error::syntax(example.span, message));
        let answer = self
            .check(&example.given(), &mut HandThrown::new(&example.dice))
            .map_err(|cause| fault(format!("this example is refused: {cause}")))?;
        let mut found = answer.values;
        found.push("outcome", Value::Word(answer.outcome));
        found.push("success", answer.success.map_or(Value::Null, Value::Flag));
        found.push("total", answer.total);
        for (name, expected) in &example.expected {
            let Some(value) = found.get(name) else {
                return Err(fault(format!("the answer has no {}", quoted(name)))
                    .with_hint(suggestion(name, found.iter().map(|entry| entry.0))));
            };
            if !same_name(&format!("{value:#}"), expected) && Value::parse_number(expected).as_ref() != Some(value) {
                return Err(fault(format!("this example expects {name}={expected}, but the rule gives {value:#}")));
            }
        }
        Ok(())
    }
}
