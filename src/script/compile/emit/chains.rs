//! Chains such as `a.b[c].d(e)`, and assignment.
//!
//! Rhai works out every index and argument of a chain first, and only then follows it.

use super::Emit;
use super::effects::{POINTER, Reach};
use crate::script::access::Part;
use crate::script::code::{LEN, Op, Reg, Site, Step};
use crate::script::compile::tree::{Action, Expr, Link, Node, THIS, Var};
use crate::script::error::kind;
use crate::script::operators::Binary;
use crate::script::value::{Kind, Value};

/// What a chain starts from, or goes on from after a method.
#[derive(Clone, Copy)]
pub struct Root {
    pub register: Reg,
    pub var: Option<Var>,
    pub cell: bool,
    pub constant: bool,
}

impl Root {
    pub fn temporary(register: Reg) -> Self {
        Self { register, var: None, cell: false, constant: false }
    }
}

/// An index or an argument that is in a register, or can as well be worked out when it is needed.
#[derive(Clone, Copy)]
pub enum Held<'n> {
    In(Reg),
    Later(&'n Node),
}

/// A field or an index that has yet to be followed.
#[derive(Clone, Copy)]
pub struct Hop<'n> {
    link: &'n Link,
    key: Option<Held<'n>>,
}

impl Hop<'_> {
    /// Whether it can share an operation with its neighbour. A constant index and `len` have quick
    /// ways of their own.
    fn can_pair(&self) -> bool {
        !matches!(self.link.action, Action::Field(LEN)) && self.constant().is_none()
    }

    fn constant(&self) -> Option<Value> {
        match self.key? {
            Held::Later(&Node { expr: Expr::Constant(key), .. }) => Some(key),
            _ => None,
        }
    }
}

/// A hop's key, as an operation takes it.
enum Key {
    Field(u32),
    In(Reg),
    Int(i64),
}

impl Emit<'_> {
    fn key(&mut self, hop: &Hop) -> Key {
        match (hop.link.action, hop.constant()) {
            (Action::Field(symbol), _) => Key::Field(symbol),
            (_, Some(index)) if index.is(Kind::INT) => Key::Int(index.bits),
            _ => Key::In(hop.key.map_or(0, |key| self.held(key, false))),
        }
    }

    pub(super) fn root(&self, var: Var) -> Root {
        let variable = &self.variables[var];
        Root {
            register: self.homes[var].0,
            var: Some(var),
            cell: variable.captured,
            constant: variable.constant,
        }
    }

    pub(super) fn held(&mut self, held: Held, own: bool) -> Reg {
        match held {
            Held::In(register) => register,
            Held::Later(node) => self.operand(node, own),
        }
    }

    /// Reads a place.
    pub(super) fn read(&mut self, root: Root, hops: &[Hop], to: Reg, own: bool) {
        let (top, spot, mut of) = (self.top, self.spot, root.register);
        let between = if hops.len() + usize::from(root.cell) > 1 { self.temp() } else { to };
        match (root.cell, hops.is_empty()) {
            (true, true) => self.op(Op::Cell { to, cell: of, share: own }),
            (true, false) => self.op(Op::Cell {
                to: between,
                cell: std::mem::replace(&mut of, between),
                share: false,
            }),
            (false, true) if root.var == Some(THIS) => self.op(Op::This { to, share: own }),
            (false, true) if own && root.var.is_some() => {
                self.op(Op::Move { share: true, to, from: of })
            }
            (false, true) if to != of => self.op(Op::Move { share: false, to, from: of }),
            (false, _) => {}
        }
        let mut rest = hops;
        while !rest.is_empty() {
            let paired = rest.len() > 1 && rest[..2].iter().all(Hop::can_pair);
            let now;
            (now, rest) = rest.split_at(1 + usize::from(paired));
            let (to, share) = if rest.is_empty() { (to, own) } else { (between, false) };
            let op = match (self.key(&now[0]), now.get(1).map(|hop| self.key(hop))) {
                (Key::Field(first), Some(Key::Field(second))) => {
                    Op::FieldField { share, to, of, first, second }
                }
                (Key::Field(first), Some(Key::In(second))) => {
                    Op::FieldIndex { share, to, of, first, second }
                }
                (Key::In(first), Some(Key::Field(second))) => {
                    Op::IndexField { share, to, of, first, second }
                }
                (Key::In(first), Some(Key::In(second))) => {
                    Op::IndexIndex { share, to, of, first, second }
                }
                (Key::Field(symbol), _) => Op::Field { share, to, of, symbol },
                (Key::In(key), _) => Op::Index { share, to, of, key },
                (Key::Int(index), _) => Op::Item { share, to, of, index },
            };
            self.spot = now[now.len() - 1].link.spot;
            self.op(op);
            of = to;
        }
        (self.top, self.spot) = (top, spot);
    }

    /// A register that is lent what is in a place.
    pub(super) fn lend(&mut self, root: Root, hops: &[Hop]) -> Reg {
        if hops.is_empty() && !root.cell && root.var != Some(THIS) {
            return root.register;
        }
        let to = self.temp();
        self.read(root, hops, to, false);
        to
    }

    /// Records a place for an operation to find.
    pub(super) fn site(&mut self, root: Root, hops: &[Hop]) -> u32 {
        let steps = hops.iter().map(|hop| {
            let (part, from) = match (hop.link.action, hop.constant()) {
                (Action::Field(symbol), _) => (Part::field(symbol), None),
                (_, Some(key)) => (Part::index(key), None),
                _ => (Part::index(Value::UNIT), hop.key.map(|key| self.held(key, false))),
            };
            Step { part: Part { optional: hop.link.optional, ..part }, from }
        });
        let site = Site {
            root: root.register,
            cell: root.cell,
            constant: root.constant,
            steps: steps.collect(),
            ..Site::default()
        };
        self.compiler.code.sites.push(site);
        self.compiler.code.sites.len() as u32 - 1
    }

    /// Works out the indices and arguments of a chain, but for those that can wait.
    fn hold<'n>(&mut self, root: &Node, links: &'n [Link]) -> Vec<Vec<Held<'n>>> {
        let is_call = |link: &Link| matches!(link.action, Action::Method(_) | Action::Call { .. });
        let mut reach =
            if matches!(root.expr, Expr::Var(_)) { Reach::Nothing } else { self.reach(root) };
        // One method's arguments can be worked out straight into place if nothing else comes first.
        let direct = links.iter().position(is_call).filter(|&at| {
            matches!(root.expr, Expr::Var(_))
                && links[..=at].iter().all(|link| !link.optional)
                && links[at + 1..].iter().all(|link| link.operands.is_empty())
        });
        for link in links {
            reach =
                link.operands.iter().fold(reach, |reach, operand| reach.max(self.reach(operand)));
        }
        let mut held = Vec::new();
        for (at, link) in links.iter().enumerate() {
            let hold = |node: &'n Node| {
                let exposed = self.is_exposed(node, reach);
                if direct == Some(at)
                    || matches!(node.expr, Expr::Constant(_))
                    || self.register(node).is_some() && !exposed
                {
                    return Held::Later(node);
                }
                let target = match link.action {
                    Action::Method(callee) => self.method_target(callee, link.operands.len()),
                    _ => POINTER,
                };
                Held::In(self.push(
                    node,
                    exposed || is_call(link) && self.must_own(target, root.root(), node),
                ))
            };
            held.push(link.operands.iter().map(hold).collect());
            reach = reach.max(self.link_reach(link));
        }
        held
    }

    /// Emits a chain. Its value is not wanted if there is no register for it.
    pub(super) fn chain(&mut self, start: &Node, links: &[Link], to: Option<Reg>, own: bool) {
        let held = self.hold(start, links);
        let mut root = match start.expr {
            Expr::Var(var) => self.root(var),
            _ => Root {
                constant: matches!(start.expr, Expr::Global(_)),
                ..Root::temporary(self.push(start, true))
            },
        };
        let (wanted, to) = (to.is_some(), to.unwrap_or_else(|| self.temp()));
        let (mut hops, mut nothing, mut done) = (Vec::new(), None, false);
        for (at, (link, held)) in links.iter().zip(&held).enumerate() {
            self.spot = link.spot;
            if link.optional {
                let (value, label) =
                    (self.lend(root, &hops), *nothing.get_or_insert_with(|| self.label()));
                self.jump_if_unit(value, true, label);
            }
            if let Action::Field(_) | Action::Index = link.action {
                hops.push(Hop { link, key: held.first().copied() });
                continue;
            }
            done = at + 1 == links.len();
            let result = if done { to } else { self.temp() };
            let top = self.top;
            self.method(link.action, root, &hops, held, (wanted || !done).then_some(result));
            (self.top, root, hops) = (top, Root::temporary(result), Vec::new());
        }
        if !done {
            self.read(root, &hops, to, own);
        }
        if let Some(nothing) = nothing {
            let end = self.label();
            self.op(Op::Jump { target: end });
            self.place(nothing);
            self.load(to, ().into());
            self.place(end);
        }
    }

    pub(super) fn assign(&mut self, op: Option<Binary>, target: &Node, value: &Node) {
        let (start, links) = match &target.expr {
            Expr::Chain(start, links) => (&**start, &links[..]),
            _ => (target, &[][..]),
        };
        let root = match start.expr {
            Expr::Var(var) if !self.variables[var].constant => self.root(var),
            Expr::Fail(..) => return self.emit(start, super::Goal::Drop),
            _ => {
                self.push(value, false);
                let name = start.root().map_or("", |var| &self.variables[var].name);
                return self.fail(kind::CONSTANT, format!("Cannot modify constant {name:.80}"));
            }
        };
        if let Some(home) = self.register(target) {
            return match op {
                Some(op) => self.binary(op, home, home, value),
                None => self.compute(value, home, true),
            };
        } else if links
            .iter()
            .any(|link| matches!(link.action, Action::Method(_) | Action::Call { .. }))
        {
            return self.refuse(kind::PARSING, "The result of a method cannot be assigned to");
        }
        let exposed = self.is_exposed(value, self.reach(target));
        let (from, share) =
            if exposed { (self.push(value, true), false) } else { self.stored(value) };
        let held = self.hold(start, links);
        let hops: Vec<_> = links
            .iter()
            .zip(&held)
            .map(|(link, held)| Hop { link, key: held.first().copied() })
            .collect();
        let of = root.register;
        let only = if let [hop] = hops[..]
            && !root.cell
            && !hop.link.optional
        {
            Some(hop)
        } else {
            None
        };
        let emitted = match (only.map(|hop| (hop.link.action, hop.key)), op) {
            (Some((Action::Field(symbol), _)), None) => Op::SetField { share, of, from, symbol },
            (Some((Action::Field(symbol), _)), Some(op)) => {
                Op::Update { share, op, of, from, symbol }
            }
            (Some((_, Some(key))), None) => {
                Op::SetIndex { share, of, key: self.held(key, false), from }
            }
            _ => Op::Assign { share, op, from, site: self.site(root, &hops) },
        };
        self.op(emitted);
    }
}
