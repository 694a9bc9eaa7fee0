local n, steps = 200, {}
for y = 0, n - 1 do
    local row = {}
    for x = 0, n - 1 do row[x + 1] = (x * 7 + y * 13) % 11 == 5 and -2 or -1 end
    steps[y + 1] = row
end
local moves = { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } }
local queue, head, total = { { 1, 1 } }, 1, 0
steps[1][1] = 0
while head <= #queue do
    local at = queue[head]
    head = head + 1
    local far = steps[at[2]][at[1]]
    total = total + far
    for _, m in ipairs(moves) do
        local x, y = at[1] + m[1], at[2] + m[2]
        if x >= 1 and y >= 1 and x <= n and y <= n and steps[y][x] == -1 then
            steps[y][x] = far + 1
            queue[#queue + 1] = { x, y }
        end
    end
end
return total
