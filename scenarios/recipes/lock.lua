-- Three locks. Each client takes the lock once, works, and lets go.

local function hold(path)
  zk.publish("lock", path)
  zk.work(20)
  zk.publish("lock", "released")
  zk.retry(zk.delete, path)
end

local woken = false
local function awaitDeletion(path)
  local gone = zk.latch()
  if zk.getData(path, gone) ~= OK then return end -- exists would leave a watch on a missing node
  if woken then zk.publish("wokenInVain", true) end
  woken = zk.wait(gone).type == NodeDeleted
end

-- The paths of those in line, and the place of the first that starts with `prefix`.
local function line(prefix)
  local code, nodes = zk.getChildren("/lock")
  if code ~= OK then return code end
  local place
  table.sort(nodes, function(a, b) return a:sub(-10) < b:sub(-10) end)
  for i = #nodes, 1, -1 do
    nodes[i] = "/lock/" .. nodes[i]
    if nodes[i]:sub(1, #prefix) == prefix then place = i end
  end
  return code, nodes, place
end

-- Wrong: all watch the one node, so a release wakes all, and all but one lose again.
function herd()
  for _ in zk.loop() do
    if zk.create("/lock/held", me, EPHEMERAL) == OK then return hold("/lock/held") end
    awaitDeletion("/lock/held")
  end
end

-- Wrong: a create that got CONNECTIONLOSS may have worked. Its node then stands ahead of the retry's.
function blindRetry()
  local _, mine = zk.retry(zk.create, "/lock/node-", "", EPHEMERAL_SEQUENTIAL)
  for _ in zk.loop() do
    local _, paths, place = zk.retry(line, mine)
    if place == 1 then return hold(mine) end
    awaitDeletion(paths[place - 1])
  end
end

-- Right: the node's name says whose it is, so look before creating. Each watches only the one ahead.
function queue()
  local session = 1
  for _ in zk.loop() do
    local prefix = "/lock/" .. me .. "." .. session .. "-"
    local code, paths, place = zk.retry(line, prefix)
    if code == SESSIONEXPIRED then
      session = session + 1
      zk.connect()
    elseif not place then
      zk.create(prefix, "", EPHEMERAL_SEQUENTIAL)
    elseif place > 1 then
      awaitDeletion(paths[place - 1])
    else
      return hold(paths[1])
    end
  end
end

-- For the properties. A client whose session has expired has lost the lock, whatever it believes.
function isHeld(path) return path ~= "released" and data(path) ~= nil end
