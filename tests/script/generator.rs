//! Random programs that end. They copy, alias and change nested values in every way, because that
//! is where sharing could show, and now and then they use a value of the wrong type.

use redlamp::math::Rng;

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Int,
    Bool,
    Text,
    /// An array of integers.
    List,
    /// An array of lists.
    Grid,
    /// A map of an integer `n`, a text `s`, a list `l` and a grid `g`.
    Record,
}

use Type::*;

const TYPES: [Type; 6] = [Int, Bool, Text, List, Grid, Record];

/// In these, `$I` is any integer and so on by initial, `$K` is a small index and `$S` a block.
/// `@I` is a place that holds an integer, and `%I` a plain variable.
fn expressions(of: Type) -> &'static [&'static str] {
    match of {
        Int => &[
            "($I + $I)",
            "($I - $I)",
            "($I * $I % 1000)",
            "($I / ($I | 1))",
            "($I % 7)",
            "($I ^ $I)",
            "(-$I)",
            "@L.len()",
            "$L.len",
            "$T.len()",
            "($L.get($K) ?? 0)",
            "(@L.pop() ?? 1)",
            "(@L.shift() ?? 2)",
            "max($I, $I)",
            "$R.n",
            "$L.reduce(|sum, v| sum + v, 0)",
            "$L.index_of($I)",
            "total($L)",
            "spoil($L, $R)",
            "@R.bump($I)",
            "@L.grow($L)",
            "@I.double()",
            "(switch $I { 0 | 1 => $I, 2 if $B => 7, 3..9 => $I, _ => -1 })",
            "(for v in $L { if v > 3 { break v; } } ?? 0)",
            "(|p, q| p * 2 - q).curry($I).call($I)",
            "($R?.gone?.x ?? $I)",
        ],
        Bool => &[
            "($I < $I)",
            "($I >= $I)",
            "($L == $L)",
            "($R != $R)",
            "($T < $T)",
            "($B && $B)",
            "($B || $B)",
            "(!$B)",
            "($I in $L)",
            "($T in $R)",
            "$L.some(|v| v > 2)",
            "$G.all(|| this.len > 0)",
            "$I.is_odd()",
        ],
        Text => &[
            "($T + $I)",
            "`${$I}:${$L}`",
            "$T.sub_string($K, 3)",
            "$T.to_upper()",
            "$R.s",
            "type_of($R.l)",
            "`${$T}é`.sub_string(-4)",
        ],
        List => &[
            "[$I, $I, $I]",
            "($L + $L).extract(0, 6)",
            "$L.map(|v, i| v + i)",
            "$L.filter(|v| v % 2 == 0)",
            "$R.l",
            "same($L)",
            "(@G.pop() ?? [1])",
            "($G.get($K) ?? [2, 3])",
            "$L.order()",
            "$G.map(|row| row.len)",
            "@L.drain(0, 1)",
            "@R.lend()",
            "$G.reduce(|best, row| if row.len > best.len { row } else { best }, $L)",
            "$R.values()[1]",
        ],
        Grid => &[
            "[$L, $L]",
            "$R.g",
            "$G.map(|row| { row.push(0); row })",
            "$G.filter(|row| row.len > 1)",
            "same($G)",
            "[%L, %L, %L]",
        ],
        Record => &["#{n: $I, s: $T, l: $L, g: $G}", "($R + #{l: $L})", "same($R)", "@R.itself()"],
    }
}

const STATEMENTS: [&str; 41] = [
    "@I = $I;",
    "@I += $I;",
    "@I %= 97;",
    "@B = $B;",
    "@T = $T;",
    "@T += $I;",
    "@T += $T; @T.truncate(9);",
    "@L = $L;",
    "@G = $G;",
    "@R = $R;",
    "@L.push($I);",
    "@L += $I;",
    "@G.push($L);",
    "@G += [$L];",
    "@L.append($L.extract(0, 2));",
    "@L.reverse();",
    "@L.sort(|p, q| q - p);",
    "@L.insert($K, $I);",
    "@G.for_each(|| this.push(1));",
    "@L.retain(|v| v != 2);",
    "@R.mixin(#{g: $G});",
    "@G.pad(3, $L);",
    "push(%L, $I);",
    "@R.adopt($R);",
    "@G.sort(|p, q| p.len - q.len);",
    "log.push($R);",
    "log.push($G);",
    "log.push($T);",
    "if $B $S",
    "if $B $S else $S",
    "for i in 0..$I % 4 $S",
    "for (v, i) in $L.extract(0, 4) { @I += v * i; $S }",
    "for row in @G { if row.len < 3 { row.push(7); } @L = row; }",
    "for row in %G { @L.push(row.len); log.push(row); @L.truncate(5); }",
    "{ let turns = 0; while turns < 3 { turns += 1; if $B { continue; } $S if $B { break; } } }",
    "try { $S if $B { throw $L; } $S } catch (e) { if type_of(e) == \"array\" { @L = e; } }",
    "try { @R.fail($I); } catch { $S }",
    "try { @L[$I] = $I; } catch { log.push(0); }",
    "{ let kept = $L; let add = |v| { kept.push(v); kept }; @L = add.call($I); add.call(1); log.push(kept); }",
    "{ let o = #{l: $L, add: |v| this.l.push(v)}; let before = o; o.add($I); log.push([before.l, o.l]); }",
    "@R.call(|v| { this.l.push(v); this.n += 1; }, $I);",
];

const FUNCTIONS: &str = "
fn same(x) { x }
fn total(list) { let sum = 0; for v in list { sum += v % 100; } sum }
fn spoil(list, record) { list.push(9); record.l.clear(); record.g.push(list); record.g.len }
fn bump(by) { this.n = (this.n + by) % 1000; this.l.grow([by]) }
fn grow(more) { this.push(more.len); this.chop(6); more.len }
fn double() { this = this % 50 * 2; this }
fn lend() { this.l }
fn itself() { let old = this; this.n += 1; old }
fn adopt(other) { this.l.push(3); this.g = [other.l, this.l]; }
fn fail(v) { this.l.push(v); throw v; }
";

struct Generator {
    rng: Rng,
    variables: Vec<Type>,
}

impl Generator {
    fn pick<T: Copy>(&mut self, from: &[T]) -> T {
        from[self.rng.below(from.len() as u32) as usize]
    }

    fn variable(&mut self, of: Type) -> String {
        let fitting: Vec<_> =
            (0..self.variables.len()).filter(|&at| self.variables[at] == of).collect();
        format!("v{}", self.pick(&fitting))
    }

    fn place(&mut self, of: Type) -> String {
        let paths: &[&str] = match of {
            Int => &["%I", "%I", "@R.n"],
            Text => &["%T", "@R.s"],
            List => &["%L", "%L", "%L", "@R.l", "@R[\"l\"]", "@G[0]"],
            Grid => &["%G", "@R.g"],
            _ => return self.variable(of),
        };
        let path = self.pick(paths);
        self.fill(path, 0)
    }

    fn expression(&mut self, of: Type, depth: u32) -> String {
        let form = match self.rng.below(if depth == 0 { 4 } else { 12 }) {
            _ if self.rng.below(1500) == 0 => self.pick(&["%I", "%B", "%T", "%L", "%R"]),
            0 if of == Int => return self.rng.below(9).to_string(),
            0 if of == Text => self.pick(&["\"\"", "\"n\"", "\"añb\""]),
            0..4 => return self.place(of),
            4 => {
                let form = self.pick(&["(if $B { ? } else { ? })", "({ $S ? })", "(() ?? ?)"]);
                let initial = ["$I", "$B", "$T", "$L", "$G", "$R"][of as usize];
                return self.fill(
                    &form
                        .replace(" ? ", &format!(" {initial} "))
                        .replace(" ?)", &format!(" {initial})")),
                    depth - 1,
                );
            }
            _ => self.pick(expressions(of)),
        };
        self.fill(form, depth.saturating_sub(1))
    }

    fn statements(&mut self, count: u32, depth: u32) -> String {
        let mut text = String::new();
        for _ in 0..count {
            if self.rng.below(5) == 0 {
                let of = self.pick(&TYPES);
                text.push_str(&format!(
                    "let v{} = {}; ",
                    self.variables.len(),
                    self.expression(of, depth)
                ));
                self.variables.push(of);
            } else {
                let form = self.pick(&STATEMENTS);
                text.push_str(&self.fill(form, depth));
                text.push(' ');
            }
        }
        text
    }

    fn fill(&mut self, form: &str, depth: u32) -> String {
        let (mut text, mut letters) = (String::new(), form.chars().peekable());
        while let Some(sigil) = letters.next() {
            let Some(initial) =
                letters.next_if(|next| "$@%".contains(sigil) && next.is_ascii_uppercase())
            else {
                text.push(sigil);
                continue;
            };
            let of = "IBTLGR".find(initial).map_or(Int, |at| TYPES[at]);
            text.push_str(&match (sigil, initial) {
                (_, 'K') => self.pick(&["0", "1", "-1", "5"]).into(),
                (_, 'S') if depth == 0 => "{}".into(),
                (_, 'S') => {
                    let (known, block) = (self.variables.len(), self.statements(2, depth - 1));
                    self.variables.truncate(known);
                    format!("{{ {block}}}")
                }
                ('$', _) => self.expression(of, depth),
                ('@', _) => self.place(of),
                _ => self.variable(of),
            });
        }
        text
    }
}

pub fn generate(seed: u64) -> String {
    let mut generator = Generator { rng: Rng::new(seed), variables: TYPES.into() };
    let start = "let log = []; let v0 = 3; let v1 = true; let v2 = \"s\"; let v3 = [4, 1, 2]; let v4 = [v3, [5], [6, 7], []]; let v5 = #{n: 1, s: v2, l: v3, g: v4};";
    let body = generator.statements(1 + seed as u32 % 10, 1 + seed as u32 % 3);
    let all: Vec<_> = (0..generator.variables.len()).map(|at| format!("v{at}")).collect();
    // A variable that a closure captures is compiled differently.
    let capture = if seed.is_multiple_of(4) { "let peek = || [v0, v2, v3, v4];" } else { "" };
    format!("{FUNCTIONS}{start} {capture}\n{body}\n[log, {}]", all.join(", "))
}
