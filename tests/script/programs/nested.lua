local function hurt(self, by)
    self.stats.hp = self.stats.hp - by
    if self.stats.hp <= 0 then self.stats.hp = 100; self.stats.deaths = self.stats.deaths + 1 end
end
local world = { units = {}, sides = { red = { score = 0 }, blue = { score = 0 } } }
for i = 0, 199 do
    local side = i % 2 == 0 and "red" or "blue"
    world.units[i + 1] = { side = side, at = { x = i, y = 0 }, stats = { hp = 100, deaths = 0 } }
end
for tick = 0, 399 do
    for i = 1, #world.units do
        local unit = world.units[i]
        unit.at.x = (unit.at.x + tick) % 97
        unit.at.y = unit.at.y + 1
        hurt(unit, (i - 1) % 9)
        local side = world.sides[unit.side]
        side.score = side.score + unit.at.x
    end
end
return world.sides.red.score + 2 * world.sides.blue.score + world.units[9].stats.deaths
