local queue, score = {}, 0
local listeners = {
    hit = {
        function(e) score = score + e.size end,
        function(e) if e.size > 5 then queue[#queue + 1] = { kind = "heal", size = e.size // 2 } end end,
    },
    heal = { function(e) score = score - e.size end },
}
for i = 0, 39999 do
    queue[#queue + 1] = { kind = "hit", size = i % 10 }
    while #queue > 0 do
        local event = table.remove(queue, 1)
        for _, listener in ipairs(listeners[event.kind]) do listener(event) end
    end
end
return score
