local function square(n, seed)
    local rows = {}
    for i = 0, n - 1 do
        local row = {}
        for j = 0, n - 1 do row[j + 1] = (i * j + seed) % 17 end
        rows[i + 1] = row
    end
    return rows
end
local function times(a, b)
    local n = #a
    local c = square(n, 0)
    for i = 1, n do
        for j = 1, n do
            local sum = 0
            for k = 1, n do sum = sum + a[i][k] * b[k][j] end
            c[i][j] = sum % 1000
        end
    end
    return c
end
local m = times(times(square(70, 1), square(70, 2)), square(70, 3))
return m[11][21] + m[70][70]
