//! Lowering calls, which in Rhai's tree include the operators and a few keywords.

use super::{Lower, statements};
use crate::script::code::PRELUDE;
use crate::script::compile::Result;
use crate::script::compile::refusal::suggest;
use crate::script::compile::tree::{Action, Expr, Node};
use crate::script::cost;
use crate::script::error::kind;
use crate::script::operators::{Binary, negate};
use crate::script::value::Kind;
use rhai::{Expr as Syntax, FnCallExpr};

impl Lower<'_> {
    pub(super) fn check_count(&self, count: usize) -> Result<()> {
        if count > cost::ARGUMENTS as usize {
            return Err(self.refuse(
                kind::TOO_LARGE,
                format!("A function may take only {} arguments", cost::ARGUMENTS),
            ));
        }
        Ok(())
    }

    fn known(&self, name: &str) -> Option<u32> {
        self.module().callees.get(name).copied().or_else(|| self.compiler.code.named(PRELUDE, name))
    }

    /// The callee for a name. If it means nothing, that is reported when the call is emitted.
    fn callee(&mut self, name: &str) -> u32 {
        let callee = self.known(name).unwrap_or_else(|| self.compiler.callee(name));
        self.compiler.used.insert(callee);
        callee
    }

    fn call_named(&mut self, name: &str, arguments: Vec<Node>) -> Expr {
        let by_value = arguments.first().is_some_and(|first| {
            self.is_shared(first)
                || matches!(first.expr, Expr::Var(var) if self.variables[var].constant)
        });
        Expr::Call { callee: self.callee(name), arguments, by_value }
    }

    pub(super) fn call(&mut self, call: &FnCallExpr) -> Result<Expr> {
        let (name, spot) = (call.name.as_str(), self.spot);
        self.check_count(call.args.len())?;
        let mut arguments = self.exprs(&call.args)?;
        self.spot = spot;
        if call.is_qualified() {
            return self.qualified_call(call, arguments);
        } else if call.capture_parent_scope
            && let Some(function) = self.compiler.defined(self.file, name, arguments.len())
        {
            return self.inline(function, arguments);
        }
        Ok(match (name, &call.args[..]) {
            ("!", [_]) => Expr::Not(arguments.remove(0).into()),
            ("-", [_]) => match arguments[0].expr {
                Expr::Constant(number) if let Ok(negative) = negate(number) => {
                    Expr::Constant(negative)
                }
                _ => Expr::Negate(arguments.remove(0).into()),
            },
            ("+", [_]) => {
                Expr::Binary(Binary::Mul, Box::new([arguments.remove(0), self.constant(1)]))
            }
            (_, [_, _]) if let Some(op) = Binary::named(name) => {
                Expr::Binary(op, Box::new([arguments.remove(0), arguments.remove(0)]))
            }
            ("call", _) if call.capture_parent_scope => {
                return Err(self.refuse(
                    kind::FUNCTION,
                    "`call!` is left out of the language: name the function, as in `f!()`",
                ));
            }
            ("call", [_, rest @ ..]) => {
                Expr::CallPointer { least: rest.len(), operands: arguments }
            }
            ("visit", [_, Syntax::IntegerConstant(least, _), ..]) if self.file == PRELUDE => {
                arguments.remove(1);
                Expr::CallPointer { least: *least as usize, operands: arguments }
            }
            ("curry", [_, _, ..]) => {
                let pointer = arguments.remove(0);
                let curry = |pointer, argument| Node {
                    spot,
                    expr: self.call_named(name, vec![pointer, argument]),
                };
                arguments.into_iter().fold(pointer, curry).expr
            }
            ("Fn", [Syntax::StringConstant(target, _)]) if self.known(target).is_some() => {
                Expr::Pointer { callee: self.callee(target), captures: Vec::new() }
            }
            ("is_shared", [_]) => {
                let shared = self.constant(self.is_shared(&arguments[0]));
                Expr::Block(vec![arguments.remove(0), shared])
            }
            ("is_def_var", [Syntax::StringConstant(variable, _)]) => {
                Expr::Constant(self.find(variable).is_some().into())
            }
            ("is_def_var", [_]) => {
                let names: Vec<_> =
                    self.scope.iter().map(|&var| self.variables[var].name.clone()).collect();
                let names = names
                    .iter()
                    .map(|name| self.nested(rhai::Position::NONE, |lower| Ok(lower.string(name))));
                let names = Expr::Array(names.collect::<Result<_>>()?);
                let callee = self.compiler.code.names[usize::from(PRELUDE)]["contains"];
                Expr::Call {
                    callee,
                    arguments: vec![self.node(names), arguments.remove(0)],
                    by_value: true,
                }
            }
            _ => self.call_named(name, arguments),
        })
    }

    fn qualified_call(&mut self, call: &FnCallExpr, arguments: Vec<Node>) -> Result<Expr> {
        let (name, namespace) = (call.name.as_str(), &call.namespace);
        let Some(file) = self.namespace(namespace)? else {
            return Ok(self.call_named(name, arguments));
        };
        let (code, callees) =
            (&self.compiler.code, &self.compiler.modules[usize::from(file)].callees);
        let hint = match self.compiler.defined(file, name, arguments.len()) {
            Some(function) if code.functions[function as usize].private => " is private".into(),
            Some(_) => return Ok(Expr::Call { callee: callees[name], arguments, by_value: true }),
            None if callees.contains_key(name) => {
                format!(" does not take {} arguments", arguments.len())
            }
            None => suggest(name, callees.keys().map(String::as_str)),
        };
        Err(self.refuse(kind::FUNCTION, format!("Function not found: {namespace}::{name}{hint}")))
    }

    /// `f!(..)` runs `f` in the caller's scope, so its body is compiled here.
    fn inline(&mut self, function: u32, arguments: Vec<Node>) -> Result<Expr> {
        let definition = self.module().functions[&function].clone();
        self.compiler.inlined.insert(function);
        self.callee(&definition.name);
        self.scoped(|lower| {
            let mut nodes = Vec::new();
            for (name, value) in definition.params.iter().zip(arguments) {
                nodes.push(Node {
                    spot: value.spot,
                    expr: Expr::Let(lower.declare(name, false), value.into()),
                });
            }
            // Counts as many levels, so that a function that calls itself so is refused early.
            lower.depth += cost::NESTING / 4;
            let body = lower.block(statements(&definition))?;
            lower.depth -= cost::NESTING / 4;
            nodes.push(lower.node(Expr::Inline(body.into())));
            Ok(Expr::Block(nodes))
        })
    }

    /// The links that a method call makes, with their operands.
    pub(super) fn method(&mut self, call: &FnCallExpr) -> Result<Vec<(Action, Vec<Node>)>> {
        self.check_count(call.args.len())?;
        let (name, arguments) = (call.name.as_str(), self.exprs(&call.args)?);
        if let ("set", [Node { expr: Expr::Constant(key), .. }, value]) = (name, &arguments[..])
            && key.is(Kind::TEXT)
        {
            self.note_field(!key.bits as u32, value);
        }
        Ok(match name {
            "call" => vec![(Action::Call { bind: false }, arguments)],
            "bind" if self.file == PRELUDE => vec![(Action::Call { bind: true }, arguments)],
            "curry" => arguments
                .into_iter()
                .map(|it| (Action::Method(self.callee(name)), vec![it]))
                .collect(),
            _ => vec![(Action::Method(self.callee(name)), arguments)],
        })
    }
}
