// Makes and walks many short-lived binary trees.
fn grow(depth) {
    if depth == 0 { #{ left: (), right: () } } else { #{ left: grow(depth - 1), right: grow(depth - 1) } }
}
fn count(tree) {
    if tree.left == () { 1 } else { 1 + count(tree.left) + count(tree.right) }
}
let lasting = grow(12);
let total = 0;
for round in 0..200 { total += count(grow(8)); }
total + count(lasting)
