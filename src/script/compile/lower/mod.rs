//! From Rhai's syntax tree to ours: functions, scopes and statements.

mod calls;
mod values;

use super::tree::{Arm, Body, Expr, Node, Pattern, Var, Variable};
use super::{Compiler, Module, Result, spot};
use crate::script::code::{MAIN_FILE, Spot};
use crate::script::error::kind;
use crate::script::operators::Binary;
use crate::script::value::Value;
use crate::script::{Error, cost};
use rhai::{
    ASTFlags, Position, RangeCase, ScriptFuncDef, ScriptFuncPayload, Stmt, SwitchCasesCollection,
};

/// The lowering of one function.
struct Lower<'a> {
    compiler: &'a mut Compiler,
    file: u16,
    /// The named function that this is, or is a closure in.
    within: u32,
    variables: Vec<Variable>,
    /// The variables and imports in scope, innermost last.
    scope: Vec<Var>,
    imports: Vec<(String, u16)>,
    depth: u32,
    /// Where the last thing was that had a position.
    spot: Spot,
}

pub fn lower_file(compiler: &mut Compiler, file: u16) -> Result<()> {
    let module = &compiler.modules[usize::from(file)];
    let (ast, statements, functions) =
        (module.ast.clone(), module.statements, module.functions.clone());
    let mut lower = Lower::new(compiler, file, statements);
    let node = lower.top_level(ast.statements())?;
    lower.finish(statements, node);
    for (function, definition) in functions {
        Lower::new(compiler, file, function).function(function, &definition, 0, Vec::new())?;
    }
    Ok(())
}

/// The variable that a statement exports, and the name that it has outside.
pub fn export(statement: &Stmt) -> Option<(&str, &str)> {
    match statement {
        Stmt::Var(definition, flags, _) if flags.contains(ASTFlags::EXPORTED) => {
            Some((&definition.0.name, &definition.0.name))
        }
        Stmt::Export(names, _) => Some((
            &names.0.name,
            if names.1.name.is_empty() { &names.0.name } else { &names.1.name },
        )),
        _ => None,
    }
}

fn statements(definition: &ScriptFuncDef) -> &[Stmt] {
    match &definition.body {
        ScriptFuncPayload::Statements(block) => block.statements(),
        _ => &[],
    }
}

impl<'a> Lower<'a> {
    fn new(compiler: &'a mut Compiler, file: u16, within: u32) -> Self {
        let (variables, spot) = (vec![Variable::default()], Spot { file, line: 1, column: 1 });
        Self {
            compiler,
            file,
            within,
            variables,
            scope: Vec::new(),
            imports: Vec::new(),
            depth: 0,
            spot,
        }
    }

    fn module(&self) -> &Module {
        &self.compiler.modules[usize::from(self.file)]
    }

    fn at(&mut self, position: Position) -> Spot {
        if !position.is_none() {
            self.spot = spot(self.file, position);
        }
        self.spot
    }

    fn node(&self, expr: Expr) -> Node {
        Node { spot: self.spot, expr }
    }

    fn constant(&self, value: impl Into<Value>) -> Node {
        self.node(Expr::Constant(value.into()))
    }

    fn refuse(&self, kind: &str, message: impl ToString) -> Error {
        self.compiler.code.error(self.spot, kind, message)
    }

    /// Lowers one node. Calls with `!` are expanded, so the parser's limits are not enough.
    fn nested(
        &mut self,
        position: Position,
        lower: impl FnOnce(&mut Self) -> Result<Expr>,
    ) -> Result<Node> {
        let spot = self.at(position);
        self.depth += 1;
        self.compiler.nodes += 1;
        if self.depth > 3 * cost::NESTING || self.compiler.nodes > 2 * cost::OPERATIONS {
            return Err(
                self.refuse(kind::TOO_LARGE, "The program is too large or too deeply nested")
            );
        }
        let expr = lower(self)?;
        self.depth -= 1;
        Ok(Node { spot, expr })
    }

    fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (variables, imports) = (self.scope.len(), self.imports.len());
        let lowered = lower(self);
        self.scope.truncate(variables);
        self.imports.truncate(imports);
        lowered
    }

    fn declare(&mut self, name: &str, constant: bool) -> Var {
        self.variables.push(Variable { name: name.into(), constant, captured: false });
        self.scope.push(self.variables.len() - 1);
        self.variables.len() - 1
    }

    fn find(&self, name: &str) -> Option<Var> {
        self.scope.iter().rev().copied().find(|&var| self.variables[var].name == name)
    }

    /// Lowers a function, less the first few parameters, which stand for what a closure captures.
    fn function(
        mut self,
        function: u32,
        definition: &ScriptFuncDef,
        skipped: usize,
        captures: Vec<Variable>,
    ) -> Result<()> {
        self.at(definition.body.start_position());
        let parameters = &definition.params[skipped..];
        self.check_count(parameters.len())?;
        let entry = &mut self.compiler.code.functions[function as usize].entry;
        (entry.parameters, entry.captures) = (parameters.len() as u16, captures.len() as u16);
        parameters.iter().for_each(|name| _ = self.declare(name, false));
        self.scope.extend(self.variables.len()..self.variables.len() + captures.len());
        self.variables.extend(captures);
        let node = self.block(statements(definition))?;
        self.finish(function, node);
        Ok(())
    }

    fn finish(self, function: u32, node: Node) {
        self.compiler.bodies.insert(function, Body { variables: self.variables, node });
    }

    fn top_level(&mut self, statements: &[Stmt]) -> Result<Node> {
        let (mut nodes, mut exports) = (Vec::new(), Vec::new());
        for statement in statements {
            nodes.push(self.statement(statement, 0)?);
            if let Stmt::Var(definition, flags, _) = statement
                && flags.contains(ASTFlags::CONSTANT)
            {
                let (global, value) = (
                    self.module().constants[definition.0.as_str()],
                    self.variable(&definition.0.name),
                );
                nodes.push(self.node(Expr::SetGlobal(global, self.node(value).into())));
            }
            if let Some((name, alias)) = export(statement) {
                let value = self.variable(name);
                if self.file > MAIN_FILE {
                    exports.push(self.node(Expr::SetGlobal(
                        self.module().exports[alias],
                        self.node(value).into(),
                    )));
                }
            }
        }
        nodes.extend(exports);
        Ok(self.node(Expr::Block(nodes)))
    }

    fn block(&mut self, statements: &[Stmt]) -> Result<Node> {
        self.nested(Position::NONE, |lower| lower.block_expr(statements))
    }

    fn block_expr(&mut self, statements: &[Stmt]) -> Result<Expr> {
        // This is how the parser writes a closure that captures.
        if let [Stmt::Share(names), Stmt::Expr(curry)] = statements
            && let rhai::Expr::FnCall(curry, _) = &**curry
            && let Some(rhai::Expr::DynamicConstant(pointer, _)) = curry.args.first()
        {
            return self.closure(
                pointer,
                &names.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>(),
            );
        }
        self.scoped(|lower| {
            let start = lower.scope.len();
            statements
                .iter()
                .map(|it| lower.statement(it, start))
                .collect::<Result<_>>()
                .map(Expr::Block)
        })
    }

    /// Lowers a statement of the block whose variables start at this place in the scope.
    fn statement(&mut self, statement: &Stmt, block: usize) -> Result<Node> {
        match statement {
            Stmt::Expr(expr) => self.expr(expr),
            _ => self.nested(statement.position(), |lower| lower.statement_expr(statement, block)),
        }
    }

    fn statement_expr(&mut self, statement: &Stmt, block: usize) -> Result<Expr> {
        Ok(match statement {
            Stmt::Noop(_) | Stmt::Export(..) => Expr::Constant(Value::UNIT),
            Stmt::Block(block) => self.block_expr(block.statements())?,
            Stmt::FnCall(call, _) => self.call(call)?,
            Stmt::Var(definition, flags, _) => {
                let (name, value) = (definition.0.as_str(), self.expr(&definition.1)?);
                // One that is hidden for good leaves the scope, so that looking up stays quick.
                if let Some(old) =
                    self.scope[block..].iter().position(|&var| self.variables[var].name == name)
                {
                    self.scope.remove(block + old);
                }
                Expr::Let(self.declare(name, flags.contains(ASTFlags::CONSTANT)), value.into())
            }
            Stmt::Assignment(parts) => self.assignment(&parts.0, &parts.1)?,
            Stmt::If(flow, _) => Expr::If(Box::new([
                self.expr(&flow.expr)?,
                self.block(flow.body.statements())?,
                self.block(flow.branch.statements())?,
            ])),
            Stmt::Switch(parts, _) => {
                Expr::Switch(self.expr(&parts.0)?.into(), self.arms(&parts.1)?)
            }
            Stmt::While(flow, _) | Stmt::Do(flow, ..) => Expr::Loop {
                test_first: matches!(statement, Stmt::While(..)),
                going: !statement.options().contains(ASTFlags::NEGATED),
                parts: Box::new([self.expr(&flow.expr)?, self.block(flow.body.statements())?]),
            },
            Stmt::For(parts, _) => {
                let (item, counter, flow) = &**parts;
                let over = self.expr(&flow.expr)?;
                self.scoped(|lower| {
                    let counter =
                        counter.as_ref().map(|counter| lower.declare(&counter.name, false));
                    let item = lower.declare(&item.name, false);
                    Ok(Expr::For {
                        item,
                        counter,
                        parts: Box::new([over, lower.block(flow.body.statements())?]),
                    })
                })?
            }
            Stmt::TryCatch(flow, _) => {
                let guarded = self.block(flow.body.statements())?;
                self.scoped(|lower| {
                    let caught = match &flow.expr {
                        rhai::Expr::Variable(variable, ..) => {
                            Some(lower.declare(&variable.1, false))
                        }
                        _ => None,
                    };
                    Ok(Expr::Try(
                        caught,
                        Box::new([guarded, lower.block(flow.branch.statements())?]),
                    ))
                })?
            }
            Stmt::BreakLoop(value, flags, _) | Stmt::Return(value, flags, _) => {
                let value =
                    value.as_ref().map(|value| self.expr(value).map(Box::new)).transpose()?;
                let unit = || self.constant(()).into();
                match (statement, flags.contains(ASTFlags::BREAK)) {
                    (Stmt::BreakLoop(..), true) => Expr::Break(value.unwrap_or_else(unit)),
                    (Stmt::BreakLoop(..), false) => Expr::Continue,
                    (_, true) => Expr::Throw(value),
                    (_, false) => Expr::Return(value.unwrap_or_else(unit)),
                }
            }
            Stmt::Import(import, _) => {
                let Some(file) = self.compiler.imported(&import.0) else {
                    return Err(self.refuse(kind::MODULE, "`import` needs a name in quotes, because it is resolved before the program runs"));
                };
                self.imports.push((import.1.name.to_string(), file));
                let module = &self.compiler.modules[usize::from(file)];
                Expr::Import { done: module.done, function: module.statements }
            }
            _ => {
                return Err(
                    self.refuse(kind::PARSING, "This statement is left out of the language")
                );
            }
        })
    }

    fn assignment(&mut self, op: &rhai::OpAssignment, sides: &rhai::BinaryExpr) -> Result<Expr> {
        let op = op
            .get_op_assignment_info()
            .and_then(|info| Binary::named(info.3).or(Binary::named(info.5)));
        let (target, value) = (self.expr(&sides.lhs)?, self.expr(&sides.rhs)?);
        if let Some(symbol) = values::last_key(&target) {
            self.note_field(symbol, &value);
        }
        Ok(Expr::Assign(op, Box::new([target, value])))
    }

    fn arms(&mut self, cases: &SwitchCasesCollection) -> Result<Vec<Arm>> {
        let mut patterns: Vec<Vec<Pattern>> =
            cases.expressions.iter().map(|_| Vec::new()).collect();
        let mut literals: Vec<_> =
            cases.cases.values().filter(|case| !case.value.is_variant()).collect();
        literals.sort_by_cached_key(|case| format!("{:?}", case.value));
        for case in literals {
            for &arm in &case.blocks {
                let literal = self.literal(&case.value)?;
                patterns[arm].push(Pattern::Is(self.node(literal)));
            }
        }
        for range in &cases.ranges {
            patterns[range.index()].push(match range {
                RangeCase::ExclusiveInt(it, _) => Pattern::Within(it.start, Binary::Less, it.end),
                RangeCase::InclusiveInt(it, _) => {
                    Pattern::Within(*it.start(), Binary::AtMost, *it.end())
                }
            });
        }
        let arms = cases.expressions.iter().zip(patterns).enumerate();
        arms.filter(|(at, (_, patterns))| !patterns.is_empty() || cases.def_case == Some(*at))
            .map(|(_, (arm, patterns))| {
                Ok(Arm { patterns, guard: self.expr(&arm.lhs)?, body: self.expr(&arm.rhs)? })
            })
            .collect()
    }
}
