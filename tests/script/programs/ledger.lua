local seen, seed, forgotten = {}, 9, 0
for tick = 0, 29999 do
    seed = seed * 48271 % 2147483647
    local key = "unit" .. seed % 300
    local entry = seen[key]
    if entry then
        entry.times = entry.times + 1
        entry.last = tick
    else
        seen[key] = { times = 1, last = tick }
    end
    if tick % 500 == 0 then
        for name, old in pairs(seen) do
            if tick - old.last > 300 then forgotten = forgotten + old.times; seen[name] = nil end
        end
    end
end
return forgotten
