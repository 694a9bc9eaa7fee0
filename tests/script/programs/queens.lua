local function safe(board, row, column)
    for r = 1, row - 1 do
        local c = board[r]
        if c == column or c - column == row - r or column - c == row - r then return false end
    end
    return true
end
local function solve(board, row)
    if row > #board then return 1 end
    local found = 0
    for column = 1, #board do
        if safe(board, row, column) then board[row] = column; found = found + solve(board, row + 1) end
    end
    return found
end
local total = 0
for round = 1, 6 do total = total + solve({ 0, 0, 0, 0, 0, 0, 0, 0 }, 1) end
return total
