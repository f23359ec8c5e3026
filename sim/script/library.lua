-- What a script may use of Lua's library. This file alone sees all of it, and keeps only what it names.
local sortedKeys, plainText, constant, ownName, scriptAssert, beforeSetmetatable, unorderedNames, atOnce = ...
local assert, pcall, rawget, setmetatable, type = assert, pcall, rawget, setmetatable, type

local function pick(library, names)
  local picked = {}
  for name in names:gmatch("%a+") do picked[name] = library[name] end
  return picked
end

local G = pick(_G, "error ipairs pcall select tonumber tostring type")
G.assert = scriptAssert
G.math = pick(math, "abs ceil floor fmod huge max maxinteger min mininteger pi sqrt tointeger type")
G.table = pick(table, "concat insert pack remove unpack")
G.string = pick(string, "byte char find format gmatch gsub len lower match rep reverse sub upper")
local metamethods = {}
for name in ("call concat eq index le lt newindex tostring"):gmatch("%a+") do metamethods["__" .. name] = true end
getmetatable("").__index = G.string
local match = string.match

-- Lua's own order of keys differs from process to process.
function G.pairs(t)
  local keys, at = sortedKeys(t), 0
  return function()
    repeat at = at + 1 until keys[at] == nil or rawget(t, keys[at]) ~= nil
    if keys[at] ~= nil then return keys[at], rawget(t, keys[at]) end
    return nil
  end
end
local pairs = G.pairs

function G.next(t, after)
  local passed = after == nil
  for key, value in pairs(t) do
    if passed then return key, value end
    passed = key == after
  end
  assert(passed, "next was given a key that is no longer in the table; use pairs")
  return nil
end

-- Lua's own sort picks pivots by the clock, which shows among equal items. This one merges, and is stable.
local function mergeSort(list, less)
  local function sort(first, last)
    if first >= last then return end
    local middle, left = (first + last) // 2, {}
    sort(first, middle)
    sort(middle + 1, last)
    for i = first, middle do left[i - first + 1] = list[i] end
    local l, r = 1, middle + 1
    while l <= #left do
      local to = first + l + r - middle - 2
      if r <= last and less(list[r], left[l]) then
        list[to], r = list[r], r + 1
      else
        list[to], l = left[l], l + 1
      end
    end
  end
  sort(1, #list)
end

-- Gives nothing if two names tie, since their order then shows in the result.
local function strictlySorted(names, less)
  local sorted = {}
  for i = 1, #names do sorted[i] = names[i] end
  mergeSort(sorted, less)
  for i = 2, #sorted do
    if not less(sorted[i - 1], sorted[i]) then return nil end
  end
  return sorted
end

-- Sorting a list of children hides the order that it came in, so a search need not try each.
function G.table.sort(list, less)
  less = less or function(a, b) return a < b end
  local names = unorderedNames(list)
  if not names then return mergeSort(list, less) end
  local ok, sorted = pcall(atOnce, strictlySorted, names, less)
  if not (ok and sorted) then return mergeSort(list, less) end
  setmetatable(list, nil)
  for i = 1, #sorted do list[i] = sorted[i] end
end

-- The table gets a copy, so that __gc or __mode cannot be slipped in later.
function G.setmetatable(t, metatable)
  local copy = metatable and {}
  for key, value in pairs(metatable or {}) do
    if type(key) == "string" and match(key, "^__") then
      assert(metamethods[key], "scripts have no " .. key)
      assert(key == "__index" or type(value) == "function", key .. " must be a function")
      copy[key] = value
    end
  end
  beforeSetmetatable(t)
  return setmetatable(t, copy)
end

function G.same(a, b) return plainText(a) == plainText(b) end

function G.math.random() assert(false, "scripts are deterministic: use zk.choose, which the explorer branches on") end

local withheld = {}
for name in ([[collectgarbage coroutine debug dofile getmetatable io load loadfile os package rawequal rawget
    rawlen rawset require utf8 xpcall]]):gmatch("%w+") do
  withheld[name] = true
end

-- A misspelt constant would be nil, and so quietly equal to no code.
return setmetatable(G, {
  __index = function(_, name)
    if name == "me" then return ownName() end
    if withheld[name] then assert(false, "scripts have no " .. name) end
    if type(name) == "string" and match(name, "^%u") then return constant(name) end
  end,
})
