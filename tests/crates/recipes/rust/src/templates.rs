//! minijinja's templates, with Go's data and functions.

use minijinja::value::{Rest, Value};
use minijinja::{Environment, Error, ErrorKind};
use rustgo::{Serde, export};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Templates(Environment<'static>);

#[export]
impl Templates {
    pub fn new() -> Self {
        Templates(Environment::new())
    }

    pub fn add_function(
        &mut self,
        name: String,
        function: impl Fn(Vec<Serde<Value>>) -> Result<Serde<Value>, rustgo::Error>
        + Send
        + Sync
        + 'static,
    ) {
        self.0.add_function(name, move |Rest(arguments): Rest<Value>| {
            let result = function(arguments.into_iter().map(Serde).collect());
            result.map(|Serde(value)| value).map_err(failed)
        });
    }

    pub fn render(
        &self,
        source: &str,
        data: BTreeMap<String, Serde<Value>>,
    ) -> Result<String, Error> {
        let data = data.into_iter().map(|(name, Serde(value))| (name, value));
        self.0.render_str(source, Value::from_pairs(data))
    }
}

fn failed(error: rustgo::Error) -> Error {
    Error::new(ErrorKind::InvalidOperation, error.to_string()).with_source(error)
}

#[export]
impl Templates {
    /// Has `load` find the templates that others include or extend.
    pub fn set_loader(
        &mut self,
        load: impl Fn(&str) -> Result<Option<String>, rustgo::Error> + Send + Sync + 'static,
    ) {
        self.0.set_loader(move |name| load(name).map_err(failed));
    }

    /// Returns the value of an expression.
    pub fn evaluate(
        &self,
        source: String,
        Serde(data): Serde<Value>,
    ) -> Result<Serde<Value>, Error> {
        self.0.compile_expression_owned(source)?.eval(data).map(Serde)
    }
}
