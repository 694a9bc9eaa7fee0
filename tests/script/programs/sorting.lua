local seed, total = 1, 0
for round = 1, 10 do
    local records, numbers = {}, {}
    for i = 0, 999 do
        seed = seed * 48271 % 2147483647
        records[i + 1] = { key = seed, id = i }
        numbers[i + 1] = seed % 1000
    end
    table.sort(records, function(a, b) return a.key < b.key end)
    table.sort(numbers)
    total = total + records[501].id + numbers[501]
end
return total
