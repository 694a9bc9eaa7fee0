//! From source to [`Code`]: parse each file, `lower` each function to a `tree`, then `emit` it.
//!
//! Rhai's own tables are in an order that differs between processes, so whatever is taken from
//! them is sorted first. Otherwise costs, and the numbers in a snapshot, would differ too.

mod emit;
mod exponents;
mod lower;
mod parse;
mod refusal;
mod tree;

use super::code::{Callee, Code, Cover, Function, Literal, MAIN_FILE, Op, PRELUDE, Spot};
use super::error::kind;
use super::library::{self, Overloads};
use super::memory::hash;
use super::{Error, Handler, SystemCall, cost};
use rhai::{AST, ASTFlags, Position, ScriptFuncDef, Stmt};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

type Result<T> = std::result::Result<T, Error>;

type Resolver<'a> = dyn FnMut(&str) -> std::result::Result<String, String> + 'a;

/// A parsed file, and the names that it declares.
#[derive(Default)]
struct Module {
    ast: Rc<AST>,
    /// The function made of its top-level statements, and the global that is set once it has run.
    statements: u32,
    done: u32,
    callees: BTreeMap<String, u32>,
    /// By function number.
    functions: BTreeMap<u32, Rc<ScriptFuncDef>>,
    closures: BTreeMap<String, Rc<ScriptFuncDef>>,
    /// The globals for its top-level constants, and for what it exports.
    constants: BTreeMap<String, u32>,
    exports: BTreeMap<String, u32>,
    /// Files by the alias of a top-level `import`.
    imports: BTreeMap<String, u16>,
}

#[derive(Default)]
struct Compiler {
    code: Code,
    /// By file.
    modules: Vec<Module>,
    /// Files by imported name. None while one is being loaded.
    loaded: BTreeMap<String, Option<u16>>,
    bytes: usize,
    nodes: u32,
    /// By function number.
    bodies: BTreeMap<u32, tree::Body>,
    symbols: BTreeMap<String, u32>,
    /// The fields that might be given a function pointer.
    fields: BTreeSet<u32>,
    /// Unknown variables, by the function they are in: no mistake if that is called with `!`.
    unknown: Vec<(u32, Error)>,
    inlined: BTreeSet<u32>,
    /// The callees that the program mentions.
    used: BTreeSet<u32>,
}

pub fn compile(
    name: &str,
    text: &str,
    calls: &'static [SystemCall],
    handlers: &[Handler],
    resolve: &mut Resolver,
) -> Result<Code> {
    let mut compiler = Compiler::default();
    compiler.code.calls = calls;
    compiler.code.functions.push(Function::default());
    compiler.symbol("len");
    compiler.load("the standard functions", library::PRELUDE, resolve)?;
    compiler.share_names();
    compiler.bytes = 0;
    compiler.load(name, text, resolve)?;
    // The prelude comes last, so that the player's literals get the lowest numbers.
    for file in (MAIN_FILE..compiler.modules.len() as u16).chain([PRELUDE]) {
        lower::lower_file(&mut compiler, file)?;
    }
    if let Some((_, error)) =
        compiler.unknown.iter().find(|(function, _)| !compiler.inlined.contains(function))
    {
        return Err(error.clone());
    }
    emit::emit_start(&mut compiler)?;
    for (function, body) in std::mem::take(&mut compiler.bodies) {
        emit::emit_function(&mut compiler, function, &body)?;
    }
    compiler.find_handlers(handlers)?;
    Ok(compiler.link())
}

fn spot(file: u16, at: Position) -> Spot {
    Spot { file, line: at.line().unwrap_or(0) as u16, column: at.position().unwrap_or(0) as u16 }
}

impl Compiler {
    fn symbol(&mut self, text: &str) -> u32 {
        if let Some(&symbol) = self.symbols.get(text) {
            return symbol;
        }
        let (symbol, getters) =
            (self.code.literals.len() as u32, Overloads::named(text).properties());
        self.code.literals.push(Literal {
            text: text.into(),
            hash: hash(text.as_bytes()),
            ascii: text.is_ascii(),
            getters,
        });
        self.symbols.insert(text.into(), symbol);
        symbol
    }

    fn global(&mut self, name: String) -> u32 {
        self.code.globals.push(name.chars().take(80).collect());
        self.code.globals.len() as u32 - 1
    }

    fn function(&mut self, function: Function) -> u32 {
        self.code.functions.push(function);
        self.code.functions.len() as u32 - 1
    }

    /// A new callee, which means the standard functions and system calls of its name.
    fn callee(&mut self, name: &str) -> u32 {
        let calls =
            (0..).zip(self.code.calls).filter(|(_, call)| call.name == name).map(|(at, _)| at);
        let overloads =
            Some(Overloads::named(name)).filter(|it| it.all().iter().all(|it| !it.hidden));
        let callee = Callee {
            name: name.into(),
            overloads: overloads.unwrap_or_default(),
            calls: calls.collect(),
            ..Callee::default()
        };
        self.code.callees.push(callee);
        self.code.callees.len() as u32 - 1
    }

    /// Declares the names that every file can call.
    fn share_names(&mut self) {
        self.code.names[usize::from(PRELUDE)].clear();
        let standard = library::all().iter().map(|it| (it.name, it.hidden));
        let names: BTreeSet<_> =
            standard.chain(self.code.calls.iter().map(|it| (it.name, false))).collect();
        for (name, hidden) in names {
            let (callee, prelude) = (self.callee(name), usize::from(PRELUDE));
            if hidden {
                self.code.callees[callee as usize].overloads = Overloads::named(name);
            }
            let names = if hidden {
                &mut self.modules[prelude].callees
            } else {
                &mut self.code.names[prelude]
            };
            names.insert(name.into(), callee);
        }
    }

    /// Parses a file and all that it imports, and declares their names.
    fn load(&mut self, name: &str, text: &str, resolve: &mut Resolver) -> Result<u16> {
        let file = self.modules.len() as u16;
        self.code.files.push(name.into());
        self.code.names.push(BTreeMap::new());
        self.modules.push(Module::default());
        self.bytes += name.len() + text.len();
        if self.bytes > cost::SOURCE as usize {
            let cause =
                format!("The program is larger than the limit of {} KiB", cost::SOURCE >> 10);
            return Err(self.code.error(spot(file, Position::NONE), kind::TOO_LARGE, cause));
        }
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let (ast, imports) = parse::parse(&text)
            .map_err(|(cause, at)| self.code.error(spot(file, at), kind::PARSING, cause))?;
        for (import, at) in imports {
            let text = match self.loaded.get(&import) {
                Some(Some(_)) => continue,
                Some(None) => Err("it imports itself".into()),
                None if self.modules.len() > cost::FILES as usize => {
                    Err(format!("a program may have only {} files", cost::FILES))
                }
                None => resolve(&import),
            };
            let text = text.map_err(|cause| {
                self.code.error(
                    spot(file, at),
                    kind::MODULE,
                    format!("Module not found: {import:.80}: {cause}"),
                )
            })?;
            self.loaded.insert(import.clone(), None);
            let imported = self.load(&import, &text, resolve)?;
            self.loaded.insert(import, Some(imported));
        }
        self.modules[usize::from(file)] = self.declare(file, ast);
        self.code.names[usize::from(file)] = self.modules[usize::from(file)].callees.clone();
        Ok(file)
    }

    fn declare(&mut self, file: u16, ast: AST) -> Module {
        let mut module =
            Module { statements: self.function(Function::default()), ..Module::default() };
        if file > MAIN_FILE {
            module.done = self.global(String::new());
        }
        let mut definitions: Vec<_> = ast.iter_fn_def().cloned().collect();
        // A method for one type comes before one for any.
        definitions.sort_by_key(|it| {
            (it.name.clone(), it.params.len(), std::cmp::Reverse(it.this_type.clone()))
        });
        for definition in definitions {
            let name = definition.name.to_string();
            if name.contains('$') {
                module.closures.insert(name, definition);
                continue;
            }
            let receiver = definition.this_type.as_deref().map(|it| match it {
                "float" | "decimal" => "f64".into(),
                other => other.into(),
            });
            let mut function = Function {
                receiver,
                private: definition.access.is_private(),
                ..Function::default()
            };
            function.entry.parameters = definition.params.len() as u16;
            let (function, callee) = (
                self.function(function),
                *module.callees.entry(name).or_insert_with_key(|name| self.callee(name)),
            );
            self.code.callees[callee as usize].functions.push(function);
            module.functions.insert(function, definition);
        }
        for statement in ast.statements() {
            if let Stmt::Var(definition, flags, _) = statement
                && flags.contains(ASTFlags::CONSTANT)
            {
                let name = definition.0.name.to_string();
                module
                    .constants
                    .entry(name)
                    .or_insert_with_key(|name| self.global(format!("global::{name}")));
            }
            if let Some((_, alias)) = lower::export(statement).filter(|_| file > MAIN_FILE) {
                module.exports.entry(alias.into()).or_insert_with(|| self.global(alias.into()));
            }
            if let Stmt::Import(import, _) = statement
                && let Some(imported) = self.imported(&import.0)
            {
                module.imports.insert(import.1.name.to_string(), imported);
            }
        }
        Module { ast: Rc::new(ast), ..module }
    }

    /// The file that an `import` names, if it is written as a plain string.
    fn imported(&self, name: &rhai::Expr) -> Option<u16> {
        let rhai::Expr::StringConstant(name, _) = name else { return None };
        *self.loaded.get(name.as_str())?
    }

    /// The function of a file with this name, for any receiver, that takes so many arguments.
    fn defined(&self, file: u16, name: &str, count: usize) -> Option<u32> {
        self.untyped(*self.modules[usize::from(file)].callees.get(name)?, count)
    }

    fn untyped(&self, callee: u32, count: usize) -> Option<u32> {
        let mut functions = self.code.taking(&self.code.callees[callee as usize], count);
        functions.find(|(_, function)| function.receiver.is_none()).map(|(id, _)| id)
    }

    fn find_handlers(&mut self, handlers: &[Handler]) -> Result<()> {
        self.check_handlers(handlers)?;
        for handler in handlers {
            let mut counts = (0..=handler.parameters.len()).rev();
            let function = counts.find_map(|count| self.defined(MAIN_FILE, handler.name, count));
            self.code.handlers.push(function.map(|id| self.code.functions[id as usize].entry));
        }
        Ok(())
    }

    /// Fills in what was not known until every function had its place.
    fn link(mut self) -> Code {
        for overload in library::all() {
            if let library::Body::Script(name) = overload.body {
                let callee =
                    &self.code.callees[self.modules[usize::from(PRELUDE)].callees[name] as usize];
                self.code.prelude.insert(
                    overload.number,
                    self.code.functions[callee.functions[0] as usize].entry,
                );
            }
        }
        let Code { ops, functions, callees, literals, buckets, widest, cover, .. } = &mut self.code;
        cover.resize(ops.len(), Cover::default());
        for catch in functions.iter().flat_map(|function| &function.catches) {
            catch.guarded.clone().for_each(|at| cover[at as usize].guarded = true);
            catch.rescue.clone().for_each(|at| cover[at as usize].rescuing = true);
        }
        for op in ops {
            if let Op::Call { entry, size, .. } | Op::CallOn { entry, size, .. } = op {
                let callee = functions[*entry as usize].entry;
                (*entry, *size) = (callee.pc, callee.size);
            }
        }
        for callee in callees {
            if let [only] = callee.functions[..] {
                callee.only = Some(&functions[only as usize])
                    .filter(|it| it.receiver.is_none())
                    .map(|it| it.entry);
            }
        }
        *widest = functions.iter().map(|function| function.entry.size).max().unwrap_or(0);
        *buckets = vec![Vec::new(); (4 * literals.len()).next_power_of_two().max(256)];
        for (symbol, literal) in (0..).zip(literals) {
            let bucket = literal.hash as usize & (buckets.len() - 1);
            buckets[bucket].push(symbol);
        }
        self.code
    }
}
