-- The parts of `zk` that are made of simpler ones.
-- They have no line numbers, so two places where one can yield must differ in their callee or variables.
local G, atOnce, block, fetch, share, suggest = ...
local zk, pack, unpack, concat = G.zk, table.pack, table.unpack, table.concat
local assert, setmetatable, tostring, type = assert, setmetatable, tostring, type
local loop, publish = zk.loop, zk.publish

function zk.wait(condition, millis)
  assert(type(condition) == "function", "zk.wait takes a function: a condition, or a zk.latch()")
  while true do
    local answer = pack(atOnce(condition))
    if answer[1] then return unpack(answer, 1, answer.n) end
    local timedOut = block(condition, millis)
    if timedOut then return nil end
  end
end

function zk.retry(call, ...)
  assert(type(call) == "function", "zk.retry takes a call and then its arguments: zk.retry(zk.getData, path)")
  for _ in loop() do
    local result = pack(call(...))
    if result[1] ~= "CONNECTIONLOSS" then return unpack(result, 1, result.n) end
  end
end

function zk.update(name, change)
  assert(type(change) == "function", "zk.update takes a name, and a function from the old value to the new")
  local value = atOnce(change, (fetch(name)))
  share(name, value)
  return value
end

function G.print(...)
  local parts = pack(...)
  for i = 1, parts.n do parts[i] = tostring(parts[i]) end
  publish("print", concat(parts, " "))
end

setmetatable(zk, { __index = suggest })
setmetatable(zk.async, { __index = suggest })
