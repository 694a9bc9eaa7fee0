//! From our tree to operations: frames, registers, labels and plain expressions.
//!
//! A value is either *owned*, and may be stored, or *lent*: read straight out of a variable, and
//! good only while nothing changes that variable. Lending marks nothing as shared, which is what
//! keeps `sum(list); list.push(x)` from copying the list. Parameters are lent.

mod calls;
mod chains;
mod effects;
mod flow;

use super::tree::{Body, Expr, Node, THIS, Var, Variable};
use super::{Compiler, Result};
use crate::script::code::{self, Catch, Layout, MAIN_FILE, Op, Reg, Spot};
use crate::script::error::kind;
use crate::script::memory::lay_out;
use crate::script::operators::Binary;
use crate::script::value::{Kind, Value};
use crate::script::{Error, cost};
use std::collections::BTreeSet;

/// The most items of an array literal that are worked out before it is made.
const BATCH: usize = 32;

/// The most registers in a frame. It leaves room below `Reg::MAX` for a call's arguments.
const REGISTERS: Reg = 60_000;

/// What becomes of an expression's value. A register is written last, so it may be an operand.
#[derive(Clone, Copy, PartialEq)]
enum Goal {
    Drop,
    Into(Reg),
    Return,
}

type Label = u32;

/// A loop, or an inlined function, that may be jumped out of.
#[derive(Clone, Copy)]
struct Exit {
    goal: Goal,
    end: Label,
    /// Where `continue` goes, if it is a loop.
    again: Option<Label>,
}

/// The emitting of one function.
struct Emit<'a> {
    compiler: &'a mut Compiler,
    variables: &'a [Variable],
    /// For each variable, its register, and whether it may hold a lent value.
    homes: Vec<(Reg, bool)>,
    /// The variables that are changed in place.
    changed: BTreeSet<Var>,
    top: Reg,
    size: Reg,
    spot: Spot,
    labels: Vec<u32>,
    exits: Vec<Exit>,
    catches: Vec<Catch>,
    /// The register with the exception, inside a `catch`.
    caught: Option<Reg>,
    /// Where its operations and its sites start.
    start: (usize, u32),
    error: Option<Error>,
}

/// Emits the function that runs the top-level statements and then `main`. Its `this` is the memory.
pub fn emit_start(compiler: &mut Compiler) -> Result<()> {
    let (statements, main) = (
        compiler.modules[usize::from(MAIN_FILE)].statements,
        compiler.defined(MAIN_FILE, "main", 0),
    );
    let mut emit = Emit::new(compiler, &[], Spot { file: MAIN_FILE, ..Spot::default() });
    let (to, base) = (emit.temp(), emit.temp());
    emit.op(Op::Call { to, base, size: 0, entry: statements });
    emit.op(Op::Open);
    if let Some(entry) = main {
        emit.op(Op::CallOn { to, base, size: 0, receiver: code::THIS, entry });
    }
    emit.op(Op::End { from: to });
    emit.finish(0)
}

pub fn emit_function(compiler: &mut Compiler, function: u32, body: &Body) -> Result<()> {
    let entry = compiler.code.functions[function as usize].entry;
    let mut emit = Emit::new(compiler, &body.variables, body.node.spot);
    emit.changed = emit.changes_in(&body.node, true);
    for var in 1..=usize::from(entry.parameters + entry.captures) {
        let (home, parameter) = (emit.temp(), var <= usize::from(entry.parameters));
        emit.homes[var] = (home, true);
        if parameter && emit.needs_own(var) {
            emit.op(Op::Move { share: true, to: home, from: home });
            emit.settle(var, home);
        }
    }
    emit.emit(&body.node, Goal::Return);
    emit.finish(function)
}

impl<'a> Emit<'a> {
    fn new(compiler: &'a mut Compiler, variables: &'a [Variable], spot: Spot) -> Self {
        let start = (compiler.code.ops.len(), compiler.code.sites.len() as u32);
        Self {
            compiler,
            variables,
            homes: vec![(code::THIS, true); variables.len()],
            changed: BTreeSet::new(),
            top: 1,
            size: 1,
            spot,
            labels: Vec::new(),
            exits: Vec::new(),
            catches: Vec::new(),
            caught: None,
            start,
            error: None,
        }
    }

    fn finish(mut self, function: u32) -> Result<()> {
        // Never reached, but it gives a label at the very end something to stand on.
        self.op(Op::Return { share: true, from: code::THIS });
        let code = &mut self.compiler.code;
        for target in code.ops[self.start.0..].iter_mut().filter_map(Op::target) {
            *target = self.labels[*target as usize];
        }
        let function = &mut code.functions[function as usize];
        (function.entry.pc, function.entry.size) = (self.start.0 as u32, self.size);
        (function.sites, function.catches) = (self.start.1..code.sites.len() as u32, self.catches);
        self.error.map_or(Ok(()), Err)
    }

    fn too_large(&mut self) {
        self.refuse(kind::TOO_LARGE, "The program is too large to compile");
    }

    fn refuse(&mut self, kind: &str, message: &str) {
        self.error.get_or_insert_with(|| self.compiler.code.error(self.spot, kind, message));
    }

    fn here(&self) -> u32 {
        self.compiler.code.ops.len() as u32
    }

    fn op(&mut self, op: Op) {
        if self.here() >= cost::OPERATIONS {
            return self.too_large();
        }
        self.compiler.code.ops.push(op);
        self.compiler.code.spots.push(self.spot);
    }

    /// A new register. It is free again once `top` is put back.
    fn temp(&mut self) -> Reg {
        if self.top == REGISTERS {
            self.too_large();
        } else {
            self.top += 1;
        }
        self.size = self.size.max(self.top);
        self.top - 1
    }

    fn label(&mut self) -> Label {
        self.labels.push(0);
        self.labels.len() as Label - 1
    }

    fn place(&mut self, label: Label) {
        self.labels[label as usize] = self.here();
    }

    fn load(&mut self, to: Reg, value: Value) {
        self.op(Op::Load { to, kind: value.kind(), bits: value.bits });
    }

    fn fail(&mut self, kind: &'static str, message: String) {
        self.compiler.code.failures.push((kind, message));
        self.op(Op::Fail { failure: self.compiler.code.failures.len() as u32 - 1 });
    }

    /// Whether a variable cannot make do with a lent value.
    fn needs_own(&self, var: Var) -> bool {
        self.variables[var].captured || self.changed.contains(&var)
    }

    /// Makes a register, which holds an owned value, the home of a variable.
    fn settle(&mut self, var: Var, home: Reg) {
        self.homes[var] = (home, false);
        if self.variables[var].captured {
            self.op(Op::Make { kind: Kind::CELL, to: home, from: home, count: 1 });
        }
    }

    /// Whether nothing but this function's own code can change a variable.
    fn is_local(&self, var: Var) -> bool {
        var != THIS && !self.variables[var].captured
    }

    /// The register of a node that is a local variable.
    fn register(&self, node: &Node) -> Option<Reg> {
        match node.expr {
            Expr::Var(var) if self.is_local(var) => Some(self.homes[var].0),
            _ => None,
        }
    }

    /// Works a node out into a new register.
    fn push(&mut self, node: &Node, own: bool) -> Reg {
        let to = self.temp();
        self.compute(node, to, own);
        to
    }

    /// A register with a node's value. If it is only lent, that may be a variable's own register.
    fn operand(&mut self, node: &Node, own: bool) -> Reg {
        self.register(node).filter(|_| !own).unwrap_or_else(|| self.push(node, own))
    }

    /// A register with a value to store, and whether storing it must share it.
    fn stored(&mut self, node: &Node) -> (Reg, bool) {
        self.register(node).map_or_else(|| (self.push(node, true), false), |home| (home, true))
    }

    /// Works out a node, and frees the registers that it took.
    fn compute(&mut self, node: &Node, to: Reg, own: bool) {
        let (top, spot) = (self.top, std::mem::replace(&mut self.spot, node.spot));
        match &node.expr {
            Expr::Constant(value) => self.load(to, *value),
            Expr::Var(var) => self.read(self.root(*var), &[], to, own),
            Expr::Global(global) => self.op(Op::Global { to, global: *global }),
            Expr::Join(parts) => {
                let from = self.row(parts, |_, _| false);
                self.op(Op::Join { to, from, count: self.top - from });
            }
            Expr::Array(items) => self.array(items, to),
            Expr::Map(keys, values) => {
                let (from, (table, slots)) = (self.row(values, |_, _| true), lay_out(keys));
                self.compiler.code.layouts.push(Layout { table, slots });
                self.op(Op::Map { to, from, layout: self.compiler.code.layouts.len() as u32 - 1 });
            }
            Expr::Pointer { callee, captures } => {
                let from = self.temp();
                self.load(from, (*callee).into());
                for &var in captures {
                    let to = self.temp();
                    self.op(Op::Move { share: false, to, from: self.homes[var].0 });
                }
                self.op(Op::Make { kind: Kind::POINTER, to, from, count: self.top - from });
            }
            Expr::Not(operand) | Expr::Negate(operand) => {
                let a = self.operand(operand, false);
                self.op(if matches!(node.expr, Expr::Not(_)) {
                    Op::Not { to, a }
                } else {
                    Op::Negate { to, a }
                });
            }
            Expr::Binary(Binary::Mul, sides) if matches!(sides[0].expr, Expr::Constant(_)) => {
                let a = self.operand(&sides[1], false);
                self.binary(Binary::Mul, to, a, &sides[0]);
            }
            Expr::Binary(op, sides) => {
                let a = self.left_operand(sides);
                self.binary(*op, to, a, &sides[1]);
            }
            Expr::Chain(root, links) => self.chain(root, links, Some(to), own),
            Expr::Call { callee, arguments, by_value } => {
                self.call(*callee, arguments, *by_value, to)
            }
            Expr::CallPointer { least, operands } => self.call_pointer(*least, operands, to),
            _ => self.flow(node, Goal::Into(to)),
        }
        (self.top, self.spot) = (top, spot);
    }

    /// Works nodes out into neighbouring registers, and gives the first. They are lent where `own`
    /// allows it and no later one could change them.
    fn row(&mut self, nodes: &[Node], own: impl Fn(&Self, &Node) -> bool) -> Reg {
        let from = self.top;
        for (node, exposed) in nodes.iter().zip(self.exposed(nodes)) {
            self.push(node, exposed || own(self, node));
        }
        from
    }

    fn left_operand(&mut self, sides: &[Node; 2]) -> Reg {
        let exposed = sides[0].root().is_some() && self.exposed(sides)[0];
        self.operand(&sides[0], exposed)
    }

    fn binary(&mut self, op: Binary, to: Reg, a: Reg, right: &Node) {
        let emitted = if let Expr::Constant(value) = right.expr {
            let (kind, int) = (value.kind(), value.bits);
            match (op, kind) {
                (Binary::Add | Binary::Extend, Kind::INT) => Op::AddInt { op, to, a, int },
                (Binary::Sub, Kind::INT) => Op::SubInt { op, to, a, int },
                (Binary::Mul, Kind::INT) => Op::MulInt { op, to, a, int },
                (Binary::Div, Kind::INT) => Op::DivInt { op, to, a, int },
                (Binary::Rem, Kind::INT) => Op::RemInt { op, to, a, int },
                _ => Op::BinaryConst { op, kind, to, a, bits: value.bits },
            }
        } else {
            let b = self.operand(right, false);
            match op {
                Binary::Add | Binary::Extend => Op::Add { op, to, a, b },
                Binary::Sub => Op::Sub { op, to, a, b },
                Binary::Mul => Op::Mul { op, to, a, b },
                _ => Op::Binary { op, to, a, b },
            }
        };
        self.op(emitted);
    }

    fn array(&mut self, items: &[Node], to: Reg) {
        let (first, rest) = items.split_at(items.len().min(BATCH));
        let from = self.row(first, |_, _| true);
        self.op(Op::Make {
            kind: Kind::ARRAY,
            to: if rest.is_empty() { to } else { from },
            from,
            count: self.top - from,
        });
        for batch in rest.chunks(BATCH) {
            self.top = from + 1;
            let b = self.temp();
            self.array(batch, b);
            self.op(Op::Add { op: Binary::Extend, to: from, a: from, b });
        }
        if !rest.is_empty() {
            self.op(Op::Move { share: false, to, from });
        }
    }
}
