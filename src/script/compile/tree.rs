//! A function with every name resolved, between Rhai's syntax tree and our operations.

use crate::script::code::Spot;
use crate::script::operators::Binary;
use crate::script::value::Value;

/// A variable's number in its function: `this`, the parameters, the captured cells, then the rest.
pub type Var = usize;

pub const THIS: Var = 0;

#[derive(Clone, Default)]
pub struct Variable {
    pub name: String,
    pub constant: bool,
    /// A closure uses it, so it lives in a cell.
    pub captured: bool,
}

pub struct Body {
    pub variables: Vec<Variable>,
    pub node: Node,
}

pub struct Node {
    pub spot: Spot,
    pub expr: Expr,
}

pub enum Expr {
    Constant(Value),
    Join(Vec<Node>),
    Array(Vec<Node>),
    Map(Vec<u32>, Vec<Node>),
    Pointer {
        callee: u32,
        captures: Vec<Var>,
    },
    Var(Var),
    Global(u32),
    Not(Box<Node>),
    Negate(Box<Node>),
    Binary(Binary, Box<[Node; 2]>),
    /// `||` if the flag is set, and `&&` if not.
    Logic(bool, Vec<Node>),
    Coalesce(Vec<Node>),
    Chain(Box<Node>, Vec<Link>),
    /// If `by_value`, a standard function cannot change the variable that is its first argument.
    Call {
        callee: u32,
        arguments: Vec<Node>,
        by_value: bool,
    },
    /// The pointer comes first. It may take as few as `least` of the arguments.
    CallPointer {
        least: usize,
        operands: Vec<Node>,
    },
    /// Runs a module's statements, unless the global says that they have run.
    Import {
        done: u32,
        function: u32,
    },
    /// The body of a function that was called with `!`, which `return` leaves.
    Inline(Box<Node>),
    Fail(&'static str, String),

    Let(Var, Box<Node>),
    SetGlobal(u32, Box<Node>),
    /// The target and the value.
    Assign(Option<Binary>, Box<[Node; 2]>),
    Block(Vec<Node>),
    /// The condition and the two branches.
    If(Box<[Node; 3]>),
    Switch(Box<Node>, Vec<Arm>),
    /// The condition and the body. It goes on while the condition is `going`.
    Loop {
        test_first: bool,
        going: bool,
        parts: Box<[Node; 2]>,
    },
    /// What it goes over, and the body.
    For {
        item: Var,
        counter: Option<Var>,
        parts: Box<[Node; 2]>,
    },
    Try(Option<Var>, Box<[Node; 2]>),
    Break(Box<Node>),
    Continue,
    Return(Box<Node>),
    /// With no value, in a `catch`, it throws what was caught.
    Throw(Option<Box<Node>>),
}

/// One step of a chain such as `a.b[c].d()`.
pub struct Link {
    pub spot: Spot,
    pub optional: bool,
    pub action: Action,
    /// The index, or the arguments.
    pub operands: Vec<Node>,
}

#[derive(Clone, Copy)]
pub enum Action {
    Field(u32),
    Index,
    Method(u32),
    /// `.call(..)`. If `bind`, the first argument is the pointer, whatever the receiver is.
    Call {
        bind: bool,
    },
}

/// A `switch` arm. With no patterns it is the default.
pub struct Arm {
    pub patterns: Vec<Pattern>,
    pub guard: Node,
    pub body: Node,
}

pub enum Pattern {
    Is(Node),
    /// The start, and how a number must compare with the end.
    Within(i64, Binary, i64),
}

impl Node {
    /// The variable that it is, or that it is a chain on.
    pub fn root(&self) -> Option<Var> {
        match &self.expr {
            Expr::Var(var) => Some(*var),
            Expr::Chain(root, _) => root.root(),
            _ => None,
        }
    }

    /// Visits it and everything in it.
    pub fn walk(&self, visit: &mut dyn FnMut(&Node)) {
        visit(self);
        let mut each = |nodes: &[Node]| nodes.iter().for_each(|node| node.walk(visit));
        match &self.expr {
            Expr::Constant(_) | Expr::Pointer { .. } | Expr::Var(_) | Expr::Global(_) => {}
            Expr::Import { .. } | Expr::Fail(..) | Expr::Continue | Expr::Throw(None) => {}
            Expr::Join(nodes)
            | Expr::Array(nodes)
            | Expr::Map(_, nodes)
            | Expr::Logic(_, nodes)
            | Expr::Coalesce(nodes)
            | Expr::Block(nodes)
            | Expr::Call { arguments: nodes, .. }
            | Expr::CallPointer { operands: nodes, .. } => each(nodes),
            Expr::Not(node)
            | Expr::Negate(node)
            | Expr::Inline(node)
            | Expr::Let(_, node)
            | Expr::SetGlobal(_, node)
            | Expr::Break(node)
            | Expr::Return(node)
            | Expr::Throw(Some(node)) => node.walk(visit),
            Expr::Binary(_, parts)
            | Expr::Assign(_, parts)
            | Expr::Try(_, parts)
            | Expr::Loop { parts, .. }
            | Expr::For { parts, .. } => each(&parts[..]),
            Expr::If(parts) => each(&parts[..]),
            Expr::Chain(root, links) => {
                links.iter().for_each(|link| each(&link.operands));
                root.walk(visit);
            }
            Expr::Switch(subject, arms) => {
                subject.walk(visit);
                arms.iter()
                    .flat_map(|arm| [&arm.guard, &arm.body])
                    .for_each(|node| node.walk(visit));
            }
        }
    }
}
