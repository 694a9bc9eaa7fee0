local queue = { items = {} }
function queue:put(value)
    local items = self.items
    local at = #items + 1
    while at > 1 and items[at // 2] > value do items[at] = items[at // 2]; at = at // 2 end
    items[at] = value
end
function queue:least()
    local items = self.items
    local best, value = items[1], table.remove(items)
    local n, at = #items, 1
    while 2 * at <= n do
        local child = 2 * at
        if child < n and items[child + 1] < items[child] then child = child + 1 end
        if items[child] >= value then break end
        items[at] = items[child]
        at = child
    end
    if n > 0 then items[at] = value end
    return best
end
local seed, total = 3, 0
for i = 0, 29999 do
    seed = seed * 48271 % 2147483647
    queue:put(seed % 100000)
    if i >= 500 then total = total + queue:least() end
end
return total
