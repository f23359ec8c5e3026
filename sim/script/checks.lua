-- The functions by which a property's check asks about a state.
local G, ask, noteGlobal, refuseUndefined = ...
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
  for client, value in pairs(ask("all", name)) do
    if not passes(value, client, ...) then return false end
  end
  return true
end

-- The script's own functions can use them too, unless it gives those names other meanings.
for name, check in pairs(checks) do G[name] = check end

local library = {}
for name, value in next, G do library[name] = value end

-- Once the script has loaded, its globals move aside, so that each read of one is seen.
return function()
  local own, constant = {}, getmetatable(G).__index
  for name, value in next, G do
    if library[name] ~= value then own[name], G[name] = value, nil end
  end
  setmetatable(G, {
    __index = function(_, name)
      if own[name] ~= nil then
        noteGlobal(name)
        return own[name]
      end
      local value = name ~= "me" and constant(G, name)
      if value then return value end
      for known in next, own do library[known] = true end
      refuseUndefined(name, library)
    end,
  })
  return setmetatable(checks, { __index = G })
end
