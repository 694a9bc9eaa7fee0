//! What a call will turn out to be, and what a piece of code may change.

use super::Emit;
use crate::script::code::PRELUDE;
use crate::script::compile::tree::{Action, Expr, Link, Node, Var};
use crate::script::library::{Body, Overloads};
use crate::script::operators::Binary;
use std::collections::BTreeSet;

/// What a call means, as far as is known before it runs.
#[derive(Clone, Copy)]
pub enum Target {
    Function(u32),
    /// Standard functions that change nothing.
    Reading(Overloads),
    /// Standard functions, of which some change their first argument.
    Changing(Overloads),
    System(u16),
    /// Chosen as it runs. It may be a pointer in the receiver's `field`.
    Dynamic {
        changes: bool,
        field: Option<u32>,
    },
    Unknown,
}

/// What a call through a pointer may be.
pub const POINTER: Target = Target::Dynamic { changes: true, field: None };

impl Target {
    /// Whether it may change its receiver.
    pub fn changes(self) -> bool {
        matches!(self, Self::Function(_) | Self::Changing(_) | Self::Dynamic { changes: true, .. })
    }
}

/// How far the changes that some code makes can reach.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Nothing,
    /// It calls a function, which may change a captured variable, or block while `this` changes.
    Shared,
    Anything,
}

impl Emit<'_> {
    /// The standard function or system call that takes so many arguments, receiver included.
    pub(super) fn outside_target(&self, callee: u32, count: usize) -> Target {
        let callee = &self.compiler.code.callees[callee as usize];
        let (overloads, system) =
            (callee.overloads.taking(count), self.compiler.code.system_call(callee, count));
        let changes = overloads.all().iter().any(|it| it.changes);
        match system {
            _ if overloads.all().is_empty() => system.map_or(Target::Unknown, Target::System),
            Some(call) if count == 0 => Target::System(call),
            Some(_) => Target::Dynamic { changes, field: None },
            None if overloads.all().iter().any(|it| matches!(it.body, Body::Script(_))) => {
                Target::Dynamic { changes, field: None }
            }
            None if changes => Target::Changing(overloads),
            None => Target::Reading(overloads),
        }
    }

    pub(super) fn function_target(&self, callee: u32, count: usize) -> Target {
        self.compiler
            .untyped(callee, count)
            .map_or_else(|| self.outside_target(callee, count), Target::Function)
    }

    pub(super) fn method_target(&self, id: u32, count: usize) -> Target {
        let (code, callee) = (&self.compiler.code, &self.compiler.code.callees[id as usize]);
        let target = match code.taking(callee, count).next() {
            Some((function, first)) if first.receiver.is_none() => Target::Function(function),
            Some(_) => Target::Dynamic { changes: true, field: None },
            None => self.outside_target(id, count + 1),
        };
        // A name that means nothing else may be a field whose name the program puts in a variable.
        let field = self.compiler.symbols.get(&callee.name).copied().filter(|symbol| {
            self.spot.file != PRELUDE
                && (self.compiler.fields.contains(symbol) || matches!(target, Target::Unknown))
        });
        if field.is_some() { Target::Dynamic { changes: true, field } } else { target }
    }

    /// Whether a link may change its receiver.
    pub(super) fn link_changes(&self, link: &Link) -> bool {
        match link.action {
            Action::Field(_) | Action::Index => false,
            Action::Method(callee) => self.method_target(callee, link.operands.len()).changes(),
            Action::Call { .. } => !link.operands.is_empty(),
        }
    }

    pub(super) fn link_reach(&self, link: &Link) -> Reach {
        match link.action {
            _ if self.link_changes(link) => Reach::Anything,
            Action::Field(_) | Action::Index => Reach::Nothing,
            Action::Method(callee)
                if matches!(
                    self.method_target(callee, link.operands.len()),
                    Target::Reading(_)
                ) =>
            {
                Reach::Nothing
            }
            Action::Method(_) | Action::Call { .. } => Reach::Shared,
        }
    }

    /// The variable that a node itself changes: in place, or if not `in_place` in any way.
    fn changed_by(&self, node: &Node, in_place: bool) -> Option<Var> {
        match &node.expr {
            Expr::Assign(op, sides) => {
                let replaced = matches!(sides[0].expr, Expr::Var(_)) && *op != Some(Binary::Extend);
                sides[0].root().filter(|_| !(in_place && replaced))
            }
            Expr::Chain(root, links) => {
                root.root().filter(|_| links.iter().any(|link| self.link_changes(link)))
            }
            Expr::Call { callee, arguments, by_value: false } => {
                match self.function_target(*callee, arguments.len()) {
                    Target::Function(_) => None,
                    target => arguments.first()?.root().filter(|_| target.changes()),
                }
            }
            _ => None,
        }
    }

    pub(super) fn changes_in(&self, node: &Node, in_place: bool) -> BTreeSet<Var> {
        let mut changed = BTreeSet::new();
        node.walk(&mut |node| changed.extend(self.changed_by(node, in_place)));
        changed
    }

    pub(super) fn reach(&self, node: &Node) -> Reach {
        let mut reach = Reach::Nothing;
        node.walk(&mut |node| {
            reach = reach.max(match &node.expr {
                _ if reach == Reach::Anything || self.changed_by(node, false).is_some() => {
                    Reach::Anything
                }
                Expr::Call { callee, arguments, .. }
                    if matches!(
                        self.function_target(*callee, arguments.len()),
                        Target::Reading(_)
                    ) =>
                {
                    Reach::Nothing
                }
                Expr::Call { .. } | Expr::CallPointer { .. } => Reach::Shared,
                Expr::Chain(_, links)
                    if links.iter().any(|link| self.link_reach(link) > Reach::Nothing) =>
                {
                    Reach::Shared
                }
                _ => Reach::Nothing,
            });
        });
        reach
    }

    /// Whether changes of this reach could alter a node's value, if that were only lent.
    pub(super) fn is_exposed(&self, node: &Node, reach: Reach) -> bool {
        node.root().is_some_and(|var| {
            reach >= if self.is_local(var) { Reach::Anything } else { Reach::Shared }
        })
    }

    /// For each node, whether a later one could alter it.
    pub(super) fn exposed(&self, nodes: &[Node]) -> Vec<bool> {
        let (mut exposed, mut later) = (vec![false; nodes.len()], Reach::Nothing);
        for (at, node) in nodes.iter().enumerate().rev() {
            exposed[at] = self.is_exposed(node, later);
            if at > 0 {
                later = later.max(self.reach(node));
            }
        }
        exposed
    }
}
