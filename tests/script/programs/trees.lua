local function grow(depth)
    if depth == 0 then return { left = false, right = false } end
    return { left = grow(depth - 1), right = grow(depth - 1) }
end
local function count(tree)
    if not tree.left then return 1 end
    return 1 + count(tree.left) + count(tree.right)
end
local lasting, total = grow(12), 0
for round = 1, 200 do total = total + count(grow(8)) end
return total + count(lasting)
