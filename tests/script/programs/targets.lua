local contacts, total = {}, 0
for i = 0, 59 do
    local kind = ({ "tank", "scout", "miner" })[i % 3 + 1]
    contacts[i + 1] = { id = i, kind = kind, x = i * 13 % 50 + 0.5, y = i * 7 % 40 + 0.25, hp = 50 + i }
end
for tick = 0, 2499 do
    local x, y = tick % 50 + 0.5, tick % 37 + 0.5
    local best, lowest = nil, 1000000.0
    for _, c in ipairs(contacts) do
        if c.kind ~= "miner" then
            local dx, dy = c.x - x, c.y - y
            local score = dx * dx + dy * dy + c.hp * 0.5
            if score < lowest then lowest = score; best = c end
        end
    end
    total = total + best.id
end
return total
