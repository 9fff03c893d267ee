//! The wrapper of an async function. It calls its entry once for each poll.

use super::Wrapper;
use crate::api::properties::Properties;
use crate::entry::Param;
use crate::go::code::{CONTEXT, Code, RT, go};

/// The names in such a wrapper.
#[derive(Clone)]
pub(super) struct Task {
    variable: Code,
    pub(super) context: Code,
}

impl Wrapper<'_, '_> {
    /// Passes the task's word. An export that takes a context itself is given the call's.
    pub(super) fn pass_task(&mut self) {
        let exports = self.writer.exports;
        let own = self.parameters.iter().find(|it| it.ty.go(exports) == go!("{CONTEXT}.Context"));
        let context = own.map(|it| it.name.clone()).unwrap_or_else(|| self.variable("ctx"));
        let variable = self.variable("task");
        self.passed.push((Param::Bits, go!("{variable}.Word")));
        self.task = Some(Task { variable, context });
    }

    /// Puts the context first among the parameters after the receiver.
    pub(super) fn with_context(&self, typed: &mut Vec<(Code, Code)>) {
        if let Some(Task { context, .. }) = &self.task {
            typed.retain(|(name, _)| name != context);
            typed.insert(
                self.function.is_method.into(),
                (context.clone(), go!("{CONTEXT}.Context")),
            );
        }
    }

    /// Makes `call` until the task ends, and leaves its last results in `words`.
    pub(super) fn poll(
        &mut self,
        task: &Task,
        words: &[Option<Code>],
        failure: &Code,
        call: &Code,
    ) {
        let Task { variable: task, context } = task;
        let (more, free, name) = (self.variable("more"), self.writer.free(), &self.name);
        let declared = Code::list(words.iter().flatten());
        let assigned = Code::list(words.iter().map(|word| word.as_ref().map_or("_", Code::text)));
        // The loop also keeps the arguments alive while the future borrows them.
        self.body += go!("var {task} {RT}.Task\nvar {declared} uint64\n")
            + go!("for {more} := {task}.Start({context}, \"{name}\", \"{context}\"); {more}; ")
            + go!("{more} = {task}.Again(&{failure}, {free}) {{\n{assigned} = {call}\n}}\n");
    }

    /// Returns the context's error, if that has ended an async call.
    pub(super) fn return_if_cancelled(&mut self) {
        let Some(Task { variable: task, context }) = &self.task else { return };
        let (exports, result, name) = (self.writer.exports, &self.function.result, &self.name);
        let mut failed: Vec<_> = result.values.iter().map(|ty| ty.zero_value(exports)).collect();
        failed.extend(result.optional.then(|| go!("false")));
        failed.push(match self.holds.has(Properties::OWNS_OBJECT) {
            true => go!("{task}.ErrOrRefusal(\"{name}\", \"{context}\")"),
            false => go!("{task}.Err"),
        });
        self.body += go!("if {task}.Err != nil {{\nreturn {}\n}}\n", Code::list(failed));
    }
}
