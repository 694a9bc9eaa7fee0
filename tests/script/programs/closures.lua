local function counter(step)
    local n = 0
    return function() n = n + step; return n end
end
local function map(t, f) local r = {} for i = 1, #t do r[i] = f(t[i]) end return r end
local function filter(t, f) local r = {} for i = 1, #t do if f(t[i]) then r[#r + 1] = t[i] end end return r end
local function reduce(t, f, s) for i = 1, #t do s = f(s, t[i]) end return s end
local total = 0
for i = 0, 19999 do
    local next = counter(i % 7)
    for j = 1, 5 do total = total + next() end
end
local list = {}
for i = 0, 499 do list[i + 1] = i end
for k = 0, 149 do
    local thirds = filter(map(list, function(v) return v * k end), function(v) return v % 3 == 0 end)
    total = total + reduce(thirds, function(sum, v) return sum + v end, 0)
end
return total
