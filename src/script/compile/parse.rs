//! Rhai's parser, held to our limits.

use super::exponents::Exponents;
use crate::script::cost;
use rhai::{AST, Engine, LexError, OptimizationLevel, ParseError, ParseErrorType, Position, Token};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

/// What goes by on the way to the parser.
#[derive(Default)]
struct Tokens {
    names: BTreeSet<String>,
    exponents: Exponents,
    after_import: bool,
    imports: Vec<Placed>,
    excess: Option<Placed>,
}

impl Tokens {
    fn watch(&mut self, token: &Token, at: Position) {
        match token {
            Token::Identifier(name) if !self.names.contains(name.as_str()) => {
                self.names.insert(name.to_string());
                if self.names.len() > cost::NAMES as usize {
                    self.exceed(format!("There are more than {} different names", cost::NAMES), at);
                }
            }
            Token::StringConstant(name) if self.after_import => {
                self.imports.push((name.to_string(), at));
                if self.imports.len() > cost::FILES as usize {
                    self.exceed(format!("There are more than {} imports", cost::FILES), at);
                }
            }
            _ => {}
        }
        self.after_import = *token == Token::Import;
    }

    fn exceed(&mut self, cause: String, at: Position) {
        self.excess.get_or_insert((cause, at));
    }
}

/// Some text, and where it belongs: the name in an `import`, or the cause of an error.
type Placed = (String, Position);

/// A file's syntax tree, and the names that it imports.
pub fn parse(text: &str) -> Result<(AST, Vec<Placed>), Placed> {
    let (mut parsed, mut tokens) = attempt(text, Exponents::find(text));
    if let Some(exponents) = std::mem::take(&mut tokens.exponents).narrowed() {
        (parsed, tokens) = attempt(text, exponents);
    }
    match (parsed, tokens.excess) {
        (parsed, Some((cause, at))) => {
            Err((cause, parsed.err().map_or(at, |error| at.or_else(error.1))))
        }
        (Ok(ast), None) => Ok((ast, tokens.imports)),
        (Err(ParseError(cause, at)), None) => Err(match *cause {
            ParseErrorType::ExprTooDeep => {
                (format!("This is nested more than {} deep", cost::NESTING), at)
            }
            ParseErrorType::TooManyFunctions => {
                (format!("There are more than {} functions", cost::FUNCTIONS), at)
            }
            cause => (cause.to_string(), at),
        }),
    }
}

/// The parser looks names up in lists, so their number is limited to keep it quick.
#[expect(deprecated, reason = "Rhai marks its parser hooks so only to say that they may change")]
fn attempt(text: &str, exponents: Exponents) -> (Result<AST, ParseError>, Tokens) {
    let text = exponents.disguise(text);
    let tokens = Rc::new(RefCell::new(Tokens { exponents, ..Tokens::default() }));
    let (watcher, counter) = (Rc::clone(&tokens), Rc::clone(&tokens));
    let mut engine = Engine::new_raw();
    engine
        .set_optimization_level(OptimizationLevel::None)
        .set_max_expr_depths(cost::NESTING as usize, cost::NESTING as usize)
        .set_max_functions(cost::FUNCTIONS as usize)
        .set_max_map_size(cost::NAMES as usize)
        .on_parse_token(move |token, at, _| {
            let mut tokens = watcher.borrow_mut();
            tokens.watch(&token, at);
            let token = tokens.exponents.reveal(token, at);
            if token.is_none() {
                tokens.exceed("This is too large for a number with a point".into(), at);
            }
            // Any error stops the parser. The real cause replaces it afterwards.
            token
                .filter(|_| tokens.excess.is_none())
                .unwrap_or_else(|| Token::LexError(LexError::UnterminatedString.into()))
        })
        .on_def_var(move |_, _, context| {
            if context.scope().len() >= cost::VARIABLES as usize {
                let cause = format!("There are more than {} variables in scope", cost::VARIABLES);
                counter.borrow_mut().exceed(cause, Position::NONE);
            }
            Ok(true)
        });
    (engine.compile(text), tokens.take())
}
