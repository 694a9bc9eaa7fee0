//! Statements, conditions, loops and exceptions.

use super::{Emit, Exit, Goal, Label};
use crate::script::code::{Catch, Op, Reg};
use crate::script::compile::tree::{Arm, Expr, Node, Pattern, Var};
use crate::script::operators::Binary;
use crate::script::value::{Kind, Value};

fn is_boolean(node: &Node) -> bool {
    match node.expr {
        Expr::Binary(op, _) => op.outcomes().is_some(),
        _ => matches!(node.expr, Expr::Logic(..) | Expr::Not(_)),
    }
}

fn is_empty(node: &Node) -> bool {
    matches!(&node.expr, Expr::Block(nodes) if nodes.is_empty())
}

impl Emit<'_> {
    /// Emits a node for a goal, and frees the registers that it took.
    pub(super) fn emit(&mut self, node: &Node, goal: Goal) {
        let (top, spot) = (self.top, std::mem::replace(&mut self.spot, node.spot));
        match goal {
            Goal::Into(to) => self.compute(node, to, true),
            _ => self.flow(node, goal),
        }
        (self.top, self.spot) = (top, spot);
    }

    /// Meets a goal with a constant.
    fn give(&mut self, value: impl Into<Value>, goal: Goal) {
        self.emit(&Node { spot: self.spot, expr: Expr::Constant(value.into()) }, goal);
    }

    /// Jumps, unless the goal was to return.
    fn skip(&mut self, target: Label, goal: Goal) {
        if goal != Goal::Return {
            self.op(Op::Jump { target });
        }
    }

    pub(super) fn flow(&mut self, node: &Node, goal: Goal) {
        match &node.expr {
            Expr::Block(nodes) => self.block(nodes, goal),
            Expr::If(parts) if let Some(target) = self.shortcut(parts, goal) => {
                self.jump_if(&parts[0], true, target)
            }
            Expr::If(parts) => {
                self.choice(&parts[0], goal, |it| it.emit(&parts[1], goal), &parts[2])
            }
            Expr::Logic(..) => {
                let no = Node { spot: node.spot, expr: Expr::Constant(false.into()) };
                self.choice(node, goal, |it| it.give(true, goal), &no);
            }
            Expr::Coalesce(parts) => self.coalesce(parts, goal),
            Expr::Switch(subject, arms) => self.switch(subject, arms, goal),
            Expr::Loop { test_first, going, parts } => {
                self.repeat(*test_first, *going, parts, goal)
            }
            Expr::For { item, counter, parts } => self.for_each(*item, *counter, parts, goal),
            Expr::Try(caught, parts) => self.guard(*caught, parts, goal),
            Expr::Inline(body) => {
                let end = self.label();
                self.within(Exit { goal, end, again: None }, body, goal);
                self.place(end);
            }
            Expr::Break(value) | Expr::Return(value) => {
                let looping = matches!(node.expr, Expr::Break(_));
                let exit = self.exits.iter().rfind(|exit| exit.again.is_some() == looping).copied();
                self.emit(value, exit.map_or(Goal::Return, |exit| exit.goal));
                exit.into_iter().for_each(|exit| self.skip(exit.end, exit.goal));
            }
            Expr::Continue => {
                let again = self.exits.iter().rev().find_map(|exit| exit.again);
                again.into_iter().for_each(|target| self.op(Op::Jump { target }));
            }
            Expr::Throw(value) => {
                let unit = Node { spot: node.spot, expr: Expr::Constant(Value::UNIT) };
                let from = self.caught.filter(|_| value.is_none());
                let from =
                    from.unwrap_or_else(|| self.push(value.as_deref().unwrap_or(&unit), true));
                self.op(Op::Throw { from });
            }
            Expr::Fail(kind, message) => self.fail(kind, message.clone()),
            Expr::Let(..) | Expr::SetGlobal(..) | Expr::Assign(..) | Expr::Import { .. } => {
                self.statement(&node.expr);
                self.give((), goal);
            }
            Expr::Constant(_) if goal == Goal::Drop => {}
            Expr::Chain(root, links) if goal == Goal::Drop => self.chain(root, links, None, false),
            _ if goal == Goal::Drop => _ = self.push(node, false),
            // The frame is about to go, so a variable that owns its value can give it away.
            Expr::Var(var) if self.is_local(*var) => {
                self.op(Op::Return { share: self.homes[*var].1, from: self.homes[*var].0 })
            }
            _ => {
                let from = self.push(node, true);
                self.op(Op::Return { share: false, from });
            }
        }
    }

    fn statement(&mut self, expr: &Expr) {
        match *expr {
            Expr::Let(var, ref value) => {
                let home = self.push(value, true);
                self.settle(var, home);
            }
            Expr::SetGlobal(global, ref value) => {
                let from = self.operand(value, false);
                self.op(Op::SetGlobal { global, from });
            }
            Expr::Assign(op, ref sides) => self.assign(op, &sides[0], &sides[1]),
            Expr::Import { done, function } => {
                let (base, target) = (self.temp(), self.label());
                self.op(Op::Once { global: done, target });
                self.op(Op::Call { to: base, base, size: 0, entry: function });
                self.place(target);
            }
            _ => {}
        }
    }

    fn block(&mut self, nodes: &[Node], goal: Goal) {
        let Some((last, rest)) = nodes.split_last() else { return self.give((), goal) };
        for node in rest {
            self.spot = node.spot;
            match node.expr {
                Expr::Let(..) => self.statement(&node.expr),
                _ => self.emit(node, Goal::Drop),
            }
        }
        self.emit(last, goal);
    }

    /// Where an `if` leads that holds only `break` or `continue`, and has no `else`.
    fn shortcut(&self, [_, yes, no]: &[Node; 3], goal: Goal) -> Option<Label> {
        let exit = self
            .exits
            .iter()
            .rfind(|exit| exit.again.is_some())
            .filter(|_| goal == Goal::Drop && is_empty(no))?;
        let Expr::Block(nodes) = &yes.expr else { return None };
        match &nodes[..] {
            [Node { expr: Expr::Continue, .. }] => exit.again,
            [Node { expr: Expr::Break(value), .. }]
                if matches!(value.expr, Expr::Constant(_)) && exit.goal == Goal::Drop =>
            {
                Some(exit.end)
            }
            _ => None,
        }
    }

    fn choice(&mut self, condition: &Node, goal: Goal, yes: impl FnOnce(&mut Self), no: &Node) {
        let (otherwise, end) = (self.label(), self.label());
        self.jump_if(condition, false, otherwise);
        yes(self);
        if goal != Goal::Drop || !is_empty(no) {
            self.skip(end, goal);
        }
        self.place(otherwise);
        self.emit(no, goal);
        self.place(end);
    }

    /// Jumps if a condition is `when`.
    fn jump_if(&mut self, condition: &Node, when: bool, target: Label) {
        let (top, spot) = (self.top, std::mem::replace(&mut self.spot, condition.spot));
        match &condition.expr {
            Expr::Constant(truth) if truth.is(Kind::BOOL) => {
                if (truth.bits != 0) == when {
                    self.op(Op::Jump { target });
                }
            }
            Expr::Not(inner) if is_boolean(inner) => self.jump_if(inner, !when, target),
            Expr::Logic(decisive, parts) => {
                let past = self.label();
                for (at, part) in parts.iter().enumerate() {
                    match *decisive == when || at + 1 == parts.len() {
                        true => self.jump_if(part, when, target),
                        false => self.jump_if(part, *decisive, past),
                    }
                }
                self.place(past);
            }
            Expr::Binary(op, sides) if op.outcomes().is_some() => {
                let a = self.left_operand(sides);
                self.compare(*op, a, &sides[1], when, target);
            }
            _ => {
                let a = self.operand(condition, false);
                self.op(Op::Test { a, when, target });
            }
        }
        (self.top, self.spot) = (top, spot);
    }

    fn compare(&mut self, op: Binary, a: Reg, right: &Node, when: bool, target: Label) {
        let (top, outcomes) = (self.top, op.outcomes().unwrap_or(0) ^ if when { 0 } else { 0b111 });
        let small = match right.expr {
            Expr::Constant(value) => {
                i32::try_from(value.bits).ok().map(|bits| (value.kind(), bits))
            }
            _ => None,
        };
        let emitted = match (op, small) {
            (Binary::Same, Some((kind, bits)))
            | (
                Binary::Equal | Binary::Unequal,
                Some((kind @ (Kind::UNIT | Kind::BOOL | Kind::TEXT), bits)),
            ) => {
                let (op, when) =
                    if op == Binary::Unequal { (Binary::Equal, !when) } else { (op, when) };
                Op::Case { op, kind, when, a, bits, target }
            }
            (_, Some((Kind::INT, int))) => Op::BranchInt { op, when, outcomes, a, int, target },
            _ => Op::Branch { op, when, outcomes, a, b: self.operand(right, false), target },
        };
        self.op(emitted);
        self.top = top;
    }

    pub(super) fn jump_if_unit(&mut self, a: Reg, when: bool, target: Label) {
        self.op(Op::Case { op: Binary::Same, kind: Kind::UNIT, when, a, bits: 0, target });
    }

    fn coalesce(&mut self, parts: &[Node], goal: Goal) {
        let (from, end) = (self.temp(), self.label());
        for (at, part) in parts.iter().enumerate() {
            if at > 0 {
                self.jump_if_unit(from, false, end);
            }
            self.compute(part, from, true);
        }
        self.place(end);
        match goal {
            Goal::Drop => {}
            Goal::Into(to) => self.op(Op::Move { share: false, to, from }),
            Goal::Return => self.op(Op::Return { share: false, from }),
        }
    }

    fn switch(&mut self, subject: &Node, arms: &[Arm], goal: Goal) {
        let exposed = arms.iter().any(|arm| self.is_exposed(subject, self.reach(&arm.guard)));
        let (a, end, spot) = (self.operand(subject, exposed), self.label(), self.spot);
        let int = |int: i64| Node { spot, expr: Expr::Constant(int.into()) };
        for arm in arms {
            let (hit, next) = (self.label(), self.label());
            for (at, pattern) in arm.patterns.iter().enumerate() {
                let last = at + 1 == arm.patterns.len();
                let (target, miss) = if last { (next, next) } else { (hit, self.label()) };
                match *pattern {
                    Pattern::Is(ref value) => self.compare(Binary::Same, a, value, !last, target),
                    Pattern::Within(start, op, limit) => {
                        self.compare(Binary::AtLeast, a, &int(start), false, miss);
                        self.compare(op, a, &int(limit), !last, target);
                    }
                }
                self.place(miss);
            }
            self.place(hit);
            self.jump_if(&arm.guard, false, next);
            self.emit(&arm.body, goal);
            self.skip(end, goal);
            self.place(next);
        }
        self.give((), goal);
        self.place(end);
    }

    fn within(&mut self, exit: Exit, body: &Node, goal: Goal) {
        self.exits.push(exit);
        self.emit(body, goal);
        self.exits.pop();
    }

    fn repeat(&mut self, test_first: bool, going: bool, [condition, body]: &[Node; 2], goal: Goal) {
        let (start, test, end) = (self.label(), self.label(), self.label());
        if test_first && !matches!(condition.expr, Expr::Constant(truth) if truth == true.into()) {
            self.op(Op::Jump { target: test });
        }
        self.place(start);
        // In Rhai, `continue` in a `do` loop skips the test.
        self.within(
            Exit { goal, end, again: Some(if test_first { test } else { start }) },
            body,
            Goal::Drop,
        );
        self.place(test);
        self.jump_if(condition, going, start);
        self.give((), goal);
        self.place(end);
    }

    fn for_each(&mut self, item: Var, counter: Option<Var>, [over, body]: &[Node; 2], goal: Goal) {
        let (start, test, end, state) = (self.label(), self.label(), self.label(), self.top);
        let spot = std::mem::replace(&mut self.spot, over.spot);
        if let Expr::Binary(op @ (Binary::Range | Binary::Inclusive), ref ends) = over.expr {
            self.row(&ends[..], |_, _| false);
            self.op(Op::Count { op, state });
        } else {
            let steady = over.root().is_some_and(|var| {
                self.is_local(var)
                    && (!self.changed.contains(&var) || !self.changes_in(body, true).contains(&var))
            });
            self.temp();
            self.push(over, !steady);
            self.op(Op::Begin { state });
        }
        self.spot = spot;
        let to = self.loop_variable(item, false);
        let count = counter
            .map(|var| (var, self.loop_variable(var, self.changes_in(body, false).contains(&var))));
        count.into_iter().for_each(|(_, count)| self.load(count, (-1).into()));
        self.op(Op::Jump { target: test });
        self.place(start);
        self.pass_on(to, item);
        if let Some((var, count)) = count {
            self.op(Op::AddInt { op: Binary::Add, to: count, a: count, int: 1 });
            self.pass_on(count, var);
        }
        self.within(Exit { goal, end, again: Some(test) }, body, Goal::Drop);
        self.place(test);
        self.op(Op::Next { share: self.needs_own(item), state, to, target: start });
        self.give((), goal);
        self.place(end);
    }

    /// Makes a loop's variable, and gives the register that the loop writes: another one if
    /// `apart`, or if the variable is in a cell. As in Rhai, one cell serves every turn.
    fn loop_variable(&mut self, var: Var, apart: bool) -> Reg {
        let (home, captured) = (self.temp(), self.variables[var].captured);
        if captured {
            self.load(home, Value::UNIT);
        }
        self.settle(var, home);
        self.homes[var].1 = true;
        if apart || captured { self.temp() } else { home }
    }

    fn pass_on(&mut self, from: Reg, var: Var) {
        if self.variables[var].captured {
            let site = self.site(self.root(var), &[]);
            self.op(Op::Assign { share: false, op: None, from, site });
        } else if from != self.homes[var].0 {
            self.op(Op::Move { share: false, to: self.homes[var].0, from });
        }
    }

    fn guard(&mut self, var: Option<Var>, [body, rescue]: &[Node; 2], goal: Goal) {
        let (to, end, start) = (self.temp(), self.label(), self.here());
        self.emit(body, goal);
        self.skip(end, goal);
        let (middle, outer) = (self.here(), self.caught.replace(to));
        if let Some(var) = var {
            let home = self.temp();
            self.op(Op::Move { share: true, to: home, from: to });
            self.settle(var, home);
        }
        self.emit(rescue, Goal::Drop);
        self.give((), goal);
        self.place(end);
        self.caught = outer;
        self.catches.push(Catch { guarded: start..middle, rescue: middle..self.here(), to });
    }
}
