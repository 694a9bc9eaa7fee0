local byte, remove, max = string.byte, table.remove, math.max
local function work_out(text)
    local stack, number = {}, -1
    for at = 1, #text do
        local c = byte(text, at)
        if c >= 48 and c <= 57 then
            number = max(number, 0) * 10 + c - 48
        else
            if number >= 0 then stack[#stack + 1] = number; number = -1 end
            if c == 43 then
                local sum = remove(stack) + remove(stack)
                stack[#stack + 1] = sum
            elseif c == 42 then
                local product = remove(stack) * remove(stack) % 9973
                stack[#stack + 1] = product
            end
        end
    end
    return stack[1]
end
local total = 0
for i = 0, 7999 do total = total + work_out(i .. " 37 + " .. i % 91 .. " 512 * + 7 *") end
return total
