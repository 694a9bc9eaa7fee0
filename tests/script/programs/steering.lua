local sqrt, max, cos, sin = math.sqrt, math.max, math.cos, math.sin
local function towards(from, to, speed)
    local dx, dy = to.x - from.x, to.y - from.y
    local far = max(sqrt(dx * dx + dy * dy), 0.5)
    return { x = from.x + dx / far * speed, y = from.y + dy / far * speed }
end
local at = { x = 0.0, y = 0.0 }
for i = 0, 59999 do
    local angle = i * 0.001
    at = towards(at, { x = 100.0 * cos(angle), y = 100.0 * sin(angle) }, 0.07)
end
return math.floor(math.abs(at.x)) * 1000 + math.floor(math.abs(at.y))
