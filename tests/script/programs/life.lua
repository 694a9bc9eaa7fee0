local function next(cells, n)
    local after = {}
    for y = 0, n - 1 do
        for x = 0, n - 1 do
            local near = 0
            for dy = -1, 1 do
                for dx = -1, 1 do near = near + cells[(y + dy + n) % n * n + (x + dx + n) % n + 1] end
            end
            after[#after + 1] = (near == 3 or near == 4 and cells[y * n + x + 1] == 1) and 1 or 0
        end
    end
    return after
end
local cells, sum = {}, 0
for i = 0, 1599 do cells[i + 1] = (i * i % 7 < 3 and i % 11 > 3) and 1 or 0 end
for turn = 1, 30 do cells = next(cells, 40) end
for i = 1, #cells do sum = sum + cells[i] * (i - 1) end
return sum
