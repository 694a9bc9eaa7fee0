//! Lowering expressions: literals, variables, closures and chains.

use super::Lower;
use crate::script::code::{Function, PRELUDE};
use crate::script::compile::Result;
use crate::script::compile::refusal::suggest;
use crate::script::compile::tree::{Action, Expr, Link, Node, THIS};
use crate::script::error::kind;
use crate::script::value::{Kind, Value};
use crate::script::{Num, cost};
use rhai::{ASTFlags, Dynamic, Expr as Syntax, FnPtr, Ident, Namespace, Position};
use std::collections::BTreeSet;

/// The literal key at the end of a chain.
pub fn last_key(node: &Node) -> Option<u32> {
    let Expr::Chain(_, links) = &node.expr else { return None };
    match (links.last()?.action, &links.last()?.operands[..]) {
        (Action::Field(symbol), _) => Some(symbol),
        (Action::Index, [Node { expr: Expr::Constant(key), .. }]) if key.is(Kind::TEXT) => {
            Some(!key.bits as u32)
        }
        _ => None,
    }
}

impl Lower<'_> {
    pub(super) fn expr(&mut self, syntax: &Syntax) -> Result<Node> {
        self.nested(syntax.position(), |lower| lower.expr_inner(syntax))
    }

    pub(super) fn exprs<'s>(
        &mut self,
        all: impl IntoIterator<Item = &'s Syntax>,
    ) -> Result<Vec<Node>> {
        all.into_iter().map(|syntax| self.expr(syntax)).collect()
    }

    fn expr_inner(&mut self, syntax: &Syntax) -> Result<Expr> {
        Ok(match syntax {
            Syntax::DynamicConstant(value, _) if value.is_fnptr() => self.closure(value, &[])?,
            Syntax::DynamicConstant(value, _) => self.literal(value)?,
            Syntax::Unit(_) => Expr::Constant(Value::UNIT),
            Syntax::BoolConstant(truth, _) => Expr::Constant((*truth).into()),
            Syntax::IntegerConstant(int, _) => Expr::Constant((*int).into()),
            Syntax::CharConstant(letter, _) => Expr::Constant((*letter).into()),
            Syntax::StringConstant(text, _) => self.string(text),
            Syntax::InterpolatedString(parts, _) => {
                Expr::Join(self.exprs(parts.iter().map(unwrapped))?)
            }
            Syntax::Array(items, _) => Expr::Array(self.exprs(items)?),
            Syntax::Map(entries, _) => self.map(&entries.0, &entries.1)?,
            Syntax::ThisPtr(_) => Expr::Var(THIS),
            Syntax::Variable(variable, ..) if variable.2.is_empty() => self.variable(&variable.1),
            Syntax::Variable(variable, ..) => self.qualified(&variable.2, &variable.1)?,
            Syntax::Stmt(block) => self.block_expr(block.statements())?,
            Syntax::FnCall(call, _) => self.call(call)?,
            Syntax::And(parts, _) => Expr::Logic(false, self.exprs(parts.iter())?),
            Syntax::Or(parts, _) => Expr::Logic(true, self.exprs(parts.iter())?),
            Syntax::Coalesce(parts, _) => Expr::Coalesce(self.exprs(parts.iter())?),
            Syntax::Dot(sides, ..) | Syntax::Index(sides, ..) => self.chain(&sides.lhs, syntax)?,
            _ => {
                return Err(
                    self.refuse(kind::PARSING, "This expression is left out of the language")
                );
            }
        })
    }

    pub(super) fn string(&mut self, text: &str) -> Expr {
        Expr::Constant(Value::literal(self.compiler.symbol(text)))
    }

    /// The parser keeps a map's constant values in a template, which has the other keys too.
    fn map(&mut self, computed: &[(Ident, Syntax)], template: &rhai::Map) -> Result<Expr> {
        let mut keys: Vec<_> =
            computed.iter().map(|(key, _)| self.compiler.symbol(&key.name)).collect();
        let mut values = self.exprs(computed.iter().map(|(_, value)| value))?;
        keys.iter().zip(&values).for_each(|(&key, value)| self.note_field(key, value));
        let known: BTreeSet<_> = keys.iter().copied().collect();
        for (key, value) in template {
            let key = self.compiler.symbol(key);
            if !known.contains(&key) {
                keys.push(key);
                values.push(self.nested(Position::NONE, |lower| lower.literal(value))?);
            }
        }
        Ok(Expr::Map(keys, values))
    }

    /// Notes that a field is given a value, which may make it a method.
    pub(super) fn note_field(&mut self, symbol: u32, value: &Node) {
        let never = matches!(
            value.expr,
            Expr::Constant(_) | Expr::Array(_) | Expr::Map(..) | Expr::Join(_) | Expr::Binary(..)
        );
        if !never && self.file != PRELUDE {
            self.compiler.fields.insert(symbol);
        }
    }

    /// A value that the parser has already worked out.
    pub(super) fn literal(&mut self, value: &Dynamic) -> Result<Expr> {
        Ok(if let Ok(number) = value.as_decimal() {
            let number = Num::parse(&number.to_string()).ok_or_else(|| {
                self.refuse(
                    kind::ARITHMETIC,
                    format!("{number} is too large for a number with a point"),
                )
            })?;
            Expr::Constant(number.into())
        } else if let Ok(text) = value.as_immutable_string_ref() {
            self.string(&text)
        } else if let Ok(array) = value.as_array_ref() {
            let items =
                array.iter().map(|item| self.nested(Position::NONE, |lower| lower.literal(item)));
            Expr::Array(items.collect::<Result<_>>()?)
        } else if let Ok(map) = value.as_map_ref() {
            self.map(&[], &map)?
        } else {
            let scalar = (value.as_int().map(Value::from))
                .or(value.as_bool().map(Value::from))
                .or(value.as_char().map(Value::from))
                .or(value.as_unit().map(Value::from));
            Expr::Constant(scalar.map_err(|_| {
                self.refuse(kind::PARSING, "A `switch` case cannot hold this value")
            })?)
        })
    }

    /// What a bare name means: a variable, or else a pointer to one of the file's functions.
    pub(super) fn variable(&mut self, name: &str) -> Expr {
        if let Some(var) = self.find(name) {
            return Expr::Var(var);
        } else if let Some(&callee) = self.module().callees.get(name) {
            self.compiler.used.insert(callee);
            return Expr::Pointer { callee, captures: Vec::new() };
        }
        let message = format!("Variable not found: {name:.80}");
        if self.compiler.unknown.last().is_none_or(|(function, _)| *function != self.within) {
            let at_top = |it: &rhai::Stmt| matches!(it, rhai::Stmt::Var(definition, ..) if definition.0.name == name);
            let hint =
                if self.within == self.module().statements || self.compiler.unknown.len() > 20 {
                    None
                } else if self.module().constants.contains_key(name) {
                    Some(format!(". In a function, write `global::{name}`"))
                } else {
                    let seen = self.module().ast.statements().iter().any(at_top);
                    seen.then(|| {
                    ". A function cannot see top-level variables; pass it in, or keep it in `this`"
                        .into()
                })
                };
            let hint = hint.unwrap_or_else(|| {
                suggest(name, self.scope.iter().map(|&var| self.variables[var].name.as_str()))
            });
            self.compiler
                .unknown
                .push((self.within, self.refuse(kind::VARIABLE, format!("{message}{hint}"))));
        }
        Expr::Fail(kind::VARIABLE, message)
    }

    /// The file that `a::b::` leads to. None for `global::`.
    pub(super) fn namespace(&self, namespace: &Namespace) -> Result<Option<u16>> {
        let (root, modules) = (namespace.root(), &self.compiler.modules);
        let local =
            self.imports.iter().rev().find(|(alias, _)| alias == root).map(|(_, file)| file);
        let mut file = local.or(self.module().imports.get(root));
        if file.is_none() && root == "global" && namespace.path.len() == 1 {
            return Ok(None);
        }
        for name in &namespace.path[1..] {
            file = file.and_then(|&file| modules[usize::from(file)].imports.get(name.as_str()));
        }
        file.map(|&file| Some(file)).ok_or_else(|| {
            let hint = suggest(
                root,
                self.module().imports.keys().map(String::as_str).filter(|it| *it != root),
            );
            self.refuse(kind::MODULE, format!("Module not found: {namespace}{hint}"))
        })
    }

    fn qualified(&mut self, namespace: &Namespace, name: &str) -> Result<Expr> {
        let globals = match self.namespace(namespace)? {
            Some(file) => &self.compiler.modules[usize::from(file)].exports,
            None => &self.module().constants,
        };
        globals.get(name).map(|&global| Expr::Global(global)).ok_or_else(|| {
            let hint = suggest(name, globals.keys().map(String::as_str));
            self.refuse(kind::VARIABLE, format!("Variable not found: {namespace}::{name}{hint}"))
        })
    }

    /// A closure. The parser has made each name that it uses from outside a leading parameter.
    pub(super) fn closure(&mut self, pointer: &Dynamic, outside: &[&str]) -> Result<Expr> {
        let definition = pointer
            .read_lock::<FnPtr>()
            .and_then(|it| self.module().closures.get(it.fn_name()).cloned());
        let definition = definition
            .ok_or_else(|| self.refuse(kind::PARSING, "This closure cannot be compiled"))?;
        let captures: Vec<_> = outside.iter().filter_map(|name| self.find(name)).collect();
        captures.iter().for_each(|&var| self.variables[var].captured = true);
        let cells = captures.iter().map(|&var| self.variables[var].clone()).collect();
        let function = self.compiler.function(Function::default());
        let callee = self.compiler.callee(&format!("anon${function}"));
        self.compiler.code.callees[callee as usize].functions.push(function);
        let (imports, depth, spot) = (self.imports.clone(), self.depth, self.spot);
        Lower { imports, depth, spot, ..Lower::new(self.compiler, self.file, self.within) }
            .function(function, &definition, outside.len(), cells)?;
        Ok(Expr::Pointer { callee, captures })
    }

    /// Rhai nests a chain to the right, with a flag on an index that is its last link.
    fn chain(&mut self, root: &Syntax, mut joint: &Syntax) -> Result<Expr> {
        let (mut root, mut links) = (self.expr(root)?, Vec::new());
        while let Syntax::Dot(sides, flags, _) | Syntax::Index(sides, flags, _) = joint {
            let (syntax, last) = match &sides.rhs {
                Syntax::Dot(next, ..) | Syntax::Index(next, ..)
                    if !flags.contains(ASTFlags::BREAK) =>
                {
                    (&next.lhs, false)
                }
                syntax => (syntax, true),
            };
            let (spot, optional) =
                (self.at(syntax.start_position()), flags.contains(ASTFlags::NEGATED));
            let link = |action, operands| Link { spot, optional, action, operands };
            match (joint, syntax) {
                (Syntax::Dot(..), Syntax::Property(name, _)) => {
                    links.push(link(Action::Field(self.compiler.symbol(&name.2)), Vec::new()))
                }
                (Syntax::Dot(..), Syntax::MethodCall(call, _))
                    if call.name == "is_shared" && call.args.is_empty() =>
                {
                    let shared = links.is_empty() && self.is_shared(&root);
                    let before = self.node(Expr::Chain(root.into(), std::mem::take(&mut links)));
                    root = self.node(Expr::Block(vec![before, self.constant(shared)]));
                }
                (Syntax::Dot(..), Syntax::MethodCall(call, _)) => {
                    links.extend(
                        self.method(call)?
                            .into_iter()
                            .map(|(action, operands)| link(action, operands)),
                    );
                }
                _ => links.push(link(Action::Index, vec![self.expr(syntax)?])),
            }
            if links.len() > cost::NESTING as usize {
                return Err(self.refuse(kind::TOO_LARGE, "This chain is too long"));
            }
            if last {
                break;
            }
            joint = &sides.rhs;
        }
        Ok(Expr::Chain(root.into(), links))
    }

    /// Whether it is a variable that a closure has captured by this point.
    pub(super) fn is_shared(&self, node: &Node) -> bool {
        matches!(node.expr, Expr::Var(var) if self.variables[var].captured)
    }
}

/// `${name}` is a block, and as one it would share the variable.
fn unwrapped(part: &Syntax) -> &Syntax {
    match part {
        Syntax::Stmt(block) if let [rhai::Stmt::Expr(only)] = block.statements() => only,
        _ => part,
    }
}
