//! Calls to functions, pointers and methods.

use super::Emit;
use super::chains::{Held, Hop, Root};
use super::effects::{POINTER, Reach, Target};
use crate::script::code::{Op, Reg};
use crate::script::compile::tree::{Action, Expr, Node, Var};
use crate::script::library::Overloads;

/// In a pointer call, stands for having no receiver.
const NO_SITE: u32 = u32::MAX;

impl Emit<'_> {
    /// Whether an argument cannot be lent: the callee keeps it, or could see it change.
    pub(super) fn must_own(&self, target: Target, receiver: Option<Var>, argument: &Node) -> bool {
        match target {
            Target::Reading(_) | Target::System(_) | Target::Unknown => false,
            Target::Changing(_) => true,
            Target::Function(_) | Target::Dynamic { .. } => {
                argument.root().is_some_and(|var| !self.is_local(var) || Some(var) == receiver)
            }
        }
    }

    fn refuse_call(&mut self, callee: u32, count: usize, method: bool) {
        if self.error.is_none() {
            self.error = Some(self.compiler.no_callee(self.spot, callee, count, method));
        }
    }

    pub(super) fn call(&mut self, callee: u32, arguments: &[Node], by_value: bool, to: Reg) {
        let (target, count) = (self.function_target(callee, arguments.len()), arguments.len());
        match (target, arguments) {
            (Target::Unknown, _) => self.refuse_call(callee, count, false),
            (Target::Function(entry), _) => {
                let base = self.temp();
                self.arguments(target, arguments);
                self.op(Op::Call { to, base, size: 0, entry });
            }
            (Target::System(call), _) => {
                let from = self.arguments(target, arguments);
                self.op(Op::System { count: count as u8, to, from, call });
            }
            (Target::Reading(overloads), []) => self.native(overloads, &[], to),
            (_, []) => self.refuse_call(callee, count, false),
            (_, [first, rest @ ..]) => {
                let root = match first.expr {
                    Expr::Var(var) if !(by_value && target.changes()) => self.root(var),
                    _ => {
                        let lent =
                            matches!(target, Target::Reading(_)) && !self.exposed(arguments)[0];
                        Root::temporary(self.push(first, !lent))
                    }
                };
                let held: Vec<_> = rest.iter().map(Held::Later).collect();
                self.invoke(target, (callee, true), root, &[], &held, Some(to));
            }
        }
    }

    /// Puts a function's arguments in a row. As in Rhai, a variable that comes first is read last.
    fn arguments(&mut self, target: Target, arguments: &[Node]) -> Reg {
        let own = |emit: &Self, node: &Node| emit.must_own(target, None, node);
        let [first @ Node { expr: Expr::Var(_), .. }, rest @ ..] = arguments else {
            return self.row(arguments, own);
        };
        let from = self.temp();
        self.row(rest, own);
        self.compute(first, from, own(self, first));
        from
    }

    pub(super) fn call_pointer(&mut self, least: usize, operands: &[Node], to: Reg) {
        let pointer = self.operand(&operands[0], self.exposed(operands)[0]);
        let (base, count) = (self.temp(), operands.len() as u8 - 1);
        self.row(&operands[1..], |emit, node| emit.must_own(POINTER, None, node));
        self.op(Op::Pointer { count, least: least as u8, to, base, pointer, site: NO_SITE });
    }

    fn native(&mut self, overloads: Overloads, given: &[Reg], to: Reg) {
        self.op(match (overloads.all()[0].name, given) {
            ("len", &[of]) => Op::Len { to, of, overloads },
            ("abs", &[of]) => Op::Abs { to, of, overloads },
            (name @ ("min" | "max"), &[a, b]) => {
                Op::Extreme { greater: name == "max", to, a, b, overloads }
            }
            _ => Op::Native { count: given.len() as u8, to, overloads, arguments: padded(given) },
        });
    }

    /// For each held argument, whether it must be owned when it is worked out.
    fn ownership(&self, target: Target, root: Root, held: &[Held]) -> Vec<bool> {
        let (mut own, mut later) = (vec![false; held.len()], Reach::Nothing);
        for (at, held) in held.iter().enumerate().rev() {
            if let Held::Later(node) = held {
                own[at] = self.is_exposed(node, later) || self.must_own(target, root.var, node);
                later = if at > 0 { later.max(self.reach(node)) } else { later };
            }
        }
        own
    }

    /// Puts held arguments in any registers.
    fn anywhere(&mut self, target: Target, root: Root, held: &[Held]) -> Vec<Reg> {
        held.iter()
            .zip(self.ownership(target, root, held))
            .map(|(&held, own)| self.held(held, own))
            .collect()
    }

    /// Starts a frame with held arguments in it, and gives its first register.
    fn frame(&mut self, target: Target, root: Root, held: &[Held]) -> Reg {
        let base = self.temp();
        for (&held, own) in held.iter().zip(self.ownership(target, root, held)) {
            let to = self.temp();
            match held {
                Held::In(from) => self.op(Op::Move { share: false, to, from }),
                Held::Later(node) => self.compute(node, to, own),
            }
        }
        base
    }

    /// Calls a method on a place. Its result is not wanted if there is no register for it.
    pub(super) fn method(
        &mut self,
        action: Action,
        root: Root,
        hops: &[Hop],
        held: &[Held],
        to: Option<Reg>,
    ) {
        if let Action::Method(callee) = action {
            return self.invoke(
                self.method_target(callee, held.len()),
                (callee, false),
                root,
                hops,
                held,
                to,
            );
        }
        let (to, count, site) =
            (to.unwrap_or_else(|| self.temp()), held.len() as u8, self.site(root, hops));
        let base = self.frame(POINTER, root, held);
        let pointer = match action {
            Action::Call { bind: true } => {
                self.load(base, ().into());
                base
            }
            _ => self.lend(root, hops),
        };
        self.op(Op::Pointer { count, least: count, to, base, pointer, site });
    }

    /// `name` is the callee, and whether the call was written as a function.
    fn invoke(
        &mut self,
        target: Target,
        name: (u32, bool),
        root: Root,
        hops: &[Hop],
        held: &[Held],
        to: Option<Reg>,
    ) {
        let (wanted, to, count) =
            (to.is_some(), to.unwrap_or_else(|| self.temp()), held.len() as u8);
        let site = |emit: &mut Self, overloads, field| {
            let id = emit.site(root, hops);
            let site = &mut emit.compiler.code.sites[id as usize];
            ((site.callee, site.standard), site.overloads, site.field) = (name, overloads, field);
            id
        };
        match target {
            Target::Unknown => self.refuse_call(name.0, held.len(), true),
            Target::Reading(overloads) => {
                let mut given = self.anywhere(target, root, held);
                given.insert(0, self.lend(root, hops));
                self.native(overloads, &given, to);
            }
            Target::Changing(overloads) => {
                let site = site(self, overloads, None);
                match *held {
                    [item] if overloads.all()[0].name == "push" && !root.constant => {
                        let (from, share) = match item {
                            Held::In(from) => (from, false),
                            Held::Later(node) => self.stored(node),
                        };
                        self.op(match hops.is_empty() && !root.cell {
                            true => Op::Push { share, from, onto: root.register },
                            false => Op::PushAt { share, from, site },
                        });
                        wanted.then(|| self.load(to, ().into()));
                    }
                    _ => {
                        let arguments = padded(&self.anywhere(target, root, held));
                        self.op(Op::Change { count, to, site, arguments });
                    }
                }
            }
            Target::System(call) => {
                let from = self.frame(target, root, held);
                self.read(root, hops, from, false);
                self.op(Op::System { count: count + 1, to, from, call });
            }
            Target::Function(entry) if hops.is_empty() && !root.cell && !root.constant => {
                let base = self.frame(target, root, held);
                self.op(Op::CallOn { to, base, size: 0, receiver: root.register, entry });
            }
            Target::Function(_) | Target::Dynamic { .. } => {
                let field = if let Target::Dynamic { field, .. } = target { field } else { None };
                let site = site(self, Overloads::default(), field);
                let base = self.frame(target, root, held);
                self.op(Op::Method { count, to, base, site });
            }
        }
    }
}

fn padded<const N: usize>(registers: &[Reg]) -> [Reg; N] {
    std::array::from_fn(|at| registers.get(at).copied().unwrap_or(0))
}
