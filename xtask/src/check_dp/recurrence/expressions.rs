//! What each kind of statement and expression does in a [`Run`].

use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::{BinOp, Block, Expr, Stmt};

use super::run::{Run, site};
use super::value::{Place, Value, number};

/// Whether what follows `block` runs only if `block` does not.
fn leaves(block: &Block) -> bool {
    let last = block.stmts.last();
    matches!(last, Some(Stmt::Expr(Expr::Break(_) | Expr::Continue(_) | Expr::Return(_), _)))
}

impl<'a> Run<'a> {
    pub fn block(&mut self, block: &'a Block) -> Value<'a> {
        self.scoped(|this| {
            let mut last = Value::default();
            for statement in &block.stmts {
                last = match statement {
                    Stmt::Local(local) => {
                        let init = local.init.as_ref().map(|init| this.expr(&init.expr));
                        this.bind(&local.pat, init.unwrap_or_default());
                        Value::default()
                    }
                    Stmt::Expr(expr, _) => this.expr(expr),
                    Stmt::Macro(statement) => this.macro_call(&statement.mac),
                    Stmt::Item(_) => Value::default(),
                };
            }
            last
        })
    }

    pub fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Vec<Value<'a>> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    pub fn expr(&mut self, expr: &'a Expr) -> Value<'a> {
        self.steps += 1;
        match expr {
            Expr::Cast(syn::ExprCast { expr, .. })
            | Expr::Await(syn::ExprAwait { base: expr, .. })
            | Expr::Group(syn::ExprGroup { expr, .. })
            | Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Reference(syn::ExprReference { expr, .. })
            | Expr::Try(syn::ExprTry { expr, .. })
            | Expr::Unary(syn::ExprUnary { expr, .. }) => self.expr(expr),
            Expr::Async(syn::ExprAsync { block, .. })
            | Expr::Block(syn::ExprBlock { block, .. })
            | Expr::Const(syn::ExprConst { block, .. })
            | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => self.block(block),
            Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(digits), .. }) => {
                Value::numbered(number(digits.base10_digits()))
            }
            Expr::Path(path) => self.path(&path.path),
            Expr::Array(array) => Value::made_of("array", self.exprs(&array.elems)),
            Expr::Tuple(tuple) => Value::tuple(self.exprs(&tuple.elems)),
            Expr::Struct(record) => {
                Value::made_of("struct", self.exprs(record.fields.iter().map(|field| &field.expr)))
            }
            Expr::Range(range) => {
                let ends = self.exprs(range.start.iter().chain(&range.end).map(|end| &**end));
                Value::numbered(Value::made_of(range.start.is_some(), ends).number)
            }
            Expr::Field(field) => self.expr(&field.base).field(&field.member, site(expr)),
            Expr::Index(cell) => {
                let (store, index) = (self.expr(&cell.expr), self.expr(&cell.index));
                self.look_up(store, vec![index], site(expr))
            }
            Expr::Binary(binary) => self.binary(binary),
            Expr::Assign(assignment) => {
                let value = self.expr(&assignment.right);
                self.put(&assignment.left, value, assignment.eq_token.span);
                Value::default()
            }
            Expr::Let(test) => {
                let value = self.expr(&test.expr);
                self.bind(&test.pat, value);
                Value::default()
            }
            Expr::If(branch) => self.branch(branch),
            Expr::Match(choice) => self.arms(choice),
            Expr::Return(syn::ExprReturn { expr: Some(result), .. }) => {
                let result = self.expr(result);
                self.returned.push(result);
                Value::default()
            }
            Expr::ForLoop(each) => {
                let items = self.expr(&each.expr);
                self.repeat(true, |this| {
                    this.bind(&each.pat, items.clone().item(this.turn, site(expr)));
                    this.block(&each.body);
                });
                Value::default()
            }
            Expr::While(syn::ExprWhile { body, .. }) | Expr::Loop(syn::ExprLoop { body, .. }) => {
                self.repeat(false, |this| {
                    if let Expr::While(repeat) = expr {
                        this.expr(&repeat.cond);
                    }
                    this.block(body);
                });
                Value::default()
            }
            Expr::Closure(closure) => Value { closure: Some(closure), ..self.unknown() },
            Expr::Call(call) => self.function_call(call),
            Expr::MethodCall(call) => self.method_call(call),
            Expr::Macro(call) => self.macro_call(&call.mac),
            _ => Value::numbered(site(expr)),
        }
    }

    fn path(&mut self, path: &'a syn::Path) -> Value<'a> {
        let Some(name) = path.segments.last().map(|last| &last.ident) else {
            return Value::default();
        };
        let variable = self.variable(name).filter(|_| path.segments.len() == 1).cloned();
        variable.unwrap_or_else(|| Value { function: Some(name), ..Value::numbered(number(name)) })
    }

    fn macro_call(&mut self, call: &'a syn::Macro) -> Value<'a> {
        let candidates = self.exprs(self.functions.candidates(call));
        match candidates.is_empty() {
            true => self.unknown(),
            false if call.path.is_ident("vec") => Value::made_of("array", candidates),
            false => self.ledger.best(candidates),
        }
    }

    fn binary(&mut self, binary: &'a syn::ExprBinary) -> Value<'a> {
        let (left, right) = (self.expr(&binary.left), self.expr(&binary.right));
        let operator = std::mem::discriminant(&binary.op);
        let opaque = Value::numbered(number((operator, left.number, right.number)));
        let result = match binary.op {
            BinOp::Add(_)
            | BinOp::AddAssign(_)
            | BinOp::Mul(_)
            | BinOp::MulAssign(_)
            | BinOp::And(_) => Value::made_of(operator, [left, right]).extended(),
            // What is taken away is no candidate, as a softmax's maximum is not.
            BinOp::Sub(_) | BinOp::SubAssign(_) => Value { reads: left.extended().reads, ..opaque },
            // Truth has no arithmetic, so only nesting tells a subset sum from a running `any`.
            BinOp::Or(_) if self.sweeps > 1 => self.ledger.best(vec![left, right]).extended(),
            BinOp::Or(_) => self.ledger.best(vec![left, right]),
            BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_) => {
                self.ledger.compare([&left, &right]);
                opaque
            }
            _ => opaque,
        };
        if let BinOp::AddAssign(_) | BinOp::SubAssign(_) | BinOp::MulAssign(_) = binary.op {
            self.put(&binary.left, result.clone(), binary.op.span());
        }
        result
    }

    fn put(&mut self, target: &'a Expr, value: Value<'a>, sign: Span) {
        match target {
            Expr::Path(variable) => {
                if let Some(name) = variable.path.get_ident() {
                    self.assign(name, value, [name.span(), sign]);
                }
            }
            Expr::Unary(syn::ExprUnary { expr: pointer, .. })
                if matches!(**pointer, Expr::Path(_))
                    && self.expr(pointer).place.is_some_and(Place::is_whole) =>
            {
                self.put(pointer, value, sign);
            }
            Expr::Tuple(targets) => {
                for (position, target) in targets.elems.iter().enumerate() {
                    self.put(target, value.clone().field(&position.into(), site(target)), sign);
                }
            }
            _ => {
                let looked_up = std::mem::take(&mut self.ledger.looked_up);
                let cell = self.expr(target);
                self.ledger.looked_up = looked_up;
                self.store(cell, value, [first_token(target).unwrap_or(sign), sign]);
            }
        }
    }

    fn branch(&mut self, branch: &'a syn::ExprIf) -> Value<'a> {
        let comparisons = self.ledger.comparisons.len();
        let then = self.perhaps(|this| {
            this.expr(&branch.cond);
            this.block(&branch.then_branch)
        });
        let otherwise =
            branch.else_branch.as_ref().map(|(_, rest)| self.perhaps(|this| this.expr(rest)));
        let either = self.ledger.either(then, otherwise.unwrap_or_default());
        if !leaves(&branch.then_branch) {
            self.ledger.comparisons.truncate(comparisons);
        }
        either
    }

    fn arms(&mut self, choice: &'a syn::ExprMatch) -> Value<'a> {
        let comparisons = self.ledger.comparisons.len();
        let (subject, mut either) = (self.expr(&choice.expr), Value::default());
        for arm in &choice.arms {
            let result = self.perhaps(|this| {
                this.bind(&arm.pat, subject.clone());
                this.expr(&arm.body)
            });
            either = self.ledger.either(either, result);
        }
        self.ledger.comparisons.truncate(comparisons);
        either
    }
}

fn first_token(target: &Expr) -> Option<Span> {
    match target {
        Expr::Path(variable) => Some(variable.path.segments.first()?.ident.span()),
        Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Index(syn::ExprIndex { expr: inner, .. })
        | Expr::MethodCall(syn::ExprMethodCall { receiver: inner, .. })
        | Expr::Unary(syn::ExprUnary { expr: inner, .. }) => first_token(inner),
        _ => None,
    }
}
