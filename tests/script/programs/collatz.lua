local longest, hash = 0, 0
for start = 1, 7999 do
    local n, steps = start, 0
    while n ~= 1 do
        if n & 1 == 0 then n = n >> 1 else n = 3 * n + 1 end
        steps = steps + 1
    end
    if steps > longest then longest = steps end
    hash = ((hash << 5) ~ steps) & 0xffffff
end
return longest + hash
