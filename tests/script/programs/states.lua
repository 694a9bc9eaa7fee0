local function advance(self, roll)
    local state = self.state
    if state == "idle" then
        self.state = roll < 30 and "patrol" or "idle"
    elseif state == "patrol" then
        self.state = roll < 20 and "chase" or roll > 90 and "idle" or "patrol"
    elseif state == "chase" then
        self.fuel = self.fuel - 3
        self.state = roll < 50 and "attack" or "chase"
    elseif state == "attack" then
        self.kills = self.kills + roll % 2
        self.state = roll > 60 and "patrol" or "attack"
    end
    if self.fuel < 0 then error("empty", 0) end
end
local bot, seed, refills = { state = "idle", fuel = 100, kills = 0 }, 5, 0
for tick = 1, 200000 do
    seed = seed * 48271 % 2147483647
    if not pcall(advance, bot, seed % 100) then bot.fuel = 100; refills = refills + 1 end
end
return bot.kills + refills
