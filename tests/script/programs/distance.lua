local min, byte = math.min, string.byte
local a, b, above = "", "", {}
for i = 0, 129 do a = a .. i * 37 % 1000; b = b .. i * 41 % 1000 end
for j = 0, #b do above[j + 1] = j end
for i = 1, #a do
    local row = { i }
    for j = 1, #b do
        local swap = above[j] + (byte(a, i) == byte(b, j) and 0 or 1)
        row[j + 1] = min(swap, min(above[j + 1], row[j]) + 1)
    end
    above = row
end
return above[#above]
