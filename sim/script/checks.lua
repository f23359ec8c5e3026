-- What a property's check can ask about a state.
local G, ask = ...
local pairs, same, type = G.pairs, G.same, type
local checks = {}

for _, question in ipairs({ "data", "children", "stat", "published", "shared" }) do
  checks[question] = function(subject) return ask(question, subject) end
end

local function passes(value, client, ...)
  if select("#", ...) == 0 then return value end
  local test = ...
  if type(test) == "function" then return test(value, client) end
  return same(value, test)
end

function checks.count(name, ...)
  local count = 0
  for client, value in pairs(ask("published", name)) do
    if passes(value, client, ...) then count = count + 1 end
  end
  return count
end

function checks.all(name, ...)
  for client, value in pairs(ask("published", name)) do
    if not passes(value, client, ...) then return false end
  end
  return true
end

-- The script's own functions can use them too, unless it gives those names other meanings.
for name, check in pairs(checks) do G[name] = check end
return setmetatable(checks, { __index = G })
