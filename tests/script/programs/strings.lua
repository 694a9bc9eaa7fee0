local counts, letters, seed = {}, 0, 7
for line = 1, 3000 do
    local text = ""
    for i = 1, 12 do
        seed = seed * 48271 % 2147483647
        text = text .. "w" .. seed % 500 .. " "
    end
    for word in text:gmatch("%S+") do
        counts[word] = (counts[word] or 0) + 1
        letters = letters + #word:upper()
    end
end
local different = 0
for _ in pairs(counts) do different = different + 1 end
return letters + different + counts.w7
