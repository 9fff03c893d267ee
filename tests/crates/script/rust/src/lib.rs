#![forbid(unsafe_code)]

use rhai::{Dynamic, EvalAltResult, Scope};

pub struct Engine(rhai::Engine, Scope<'static>);
pub struct Value(Dynamic);

#[rustgo::export]
impl Engine {
    pub fn new() -> Self {
        Engine(rhai::Engine::new(), Scope::new())
    }

    pub fn define(&mut self, name: &str, f: impl Fn(Value) -> i64 + 'static) {
        self.0.register_fn(name, move |argument: Dynamic| f(Value(argument)));
    }

    pub fn set(&mut self, name: &str, value: &Value) {
        self.1.set_value(name, value.0.clone());
    }

    pub fn eval(&mut self, script: &str) -> Result<Value, Box<EvalAltResult>> {
        self.0.eval_with_scope(&mut self.1, script).map(Value)
    }
}

#[rustgo::export]
impl Value {
    pub fn text(&self) -> String {
        self.0.to_string()
    }

    pub fn items(&self) -> impl Iterator<Item = Value> {
        self.0.clone().into_array().into_iter().flatten().map(Value)
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}
