//! Rhai's parser, held to our limits.

use crate::script::cost;
use rhai::{AST, Engine, LexError, OptimizationLevel, ParseError, ParseErrorType, Position, Token};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

/// What goes by on the way to the parser.
#[derive(Default)]
struct Tokens {
    names: BTreeSet<String>,
    after_import: bool,
    imports: Vec<(String, Position)>,
    excess: Option<(String, Position)>,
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
                self.imports.push((name.to_string(), at))
            }
            _ => {}
        }
        self.after_import = *token == Token::Import;
    }

    fn exceed(&mut self, cause: String, at: Position) {
        self.excess.get_or_insert((cause, at));
    }
}

/// A file's syntax tree, and the names that it imports. The parser looks names up in lists, so
/// their number is limited to keep it quick.
#[expect(deprecated, reason = "Rhai marks its parser hooks so only to say that they may change")]
pub fn parse(text: &str) -> Result<(AST, Vec<(String, Position)>), (String, Position)> {
    let tokens = Rc::new(RefCell::new(Tokens::default()));
    let (watcher, counter) = (Rc::clone(&tokens), Rc::clone(&tokens));
    let mut engine = Engine::new_raw();
    engine
        .set_optimization_level(OptimizationLevel::None)
        .set_max_expr_depths(cost::NESTING as usize, cost::NESTING as usize)
        .set_max_map_size(cost::NAMES as usize)
        .on_parse_token(move |token, at, _| {
            let mut tokens = watcher.borrow_mut();
            tokens.watch(&token, at);
            if tokens.excess.is_some() {
                Token::LexError(LexError::UnterminatedString.into())
            } else {
                token
            }
        })
        .on_def_var(move |_, _, context| {
            if context.scope().len() >= cost::VARIABLES as usize {
                let cause = format!("There are more than {} variables in scope", cost::VARIABLES);
                counter.borrow_mut().exceed(cause, Position::NONE);
            }
            Ok(true)
        });
    let parsed = engine.compile(text);
    let Tokens { imports, excess, .. } = tokens.take();
    match (parsed, excess) {
        (parsed, Some((cause, at))) => {
            Err((cause, parsed.err().map_or(at, |error| at.or_else(error.1))))
        }
        (Ok(ast), None) => Ok((ast, imports)),
        (Err(ParseError(cause, at)), None) => Err(match *cause {
            ParseErrorType::ExprTooDeep => {
                (format!("This is nested more than {} deep", cost::NESTING), at)
            }
            cause => (cause.to_string(), at),
        }),
    }
}
