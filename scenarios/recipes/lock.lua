-- Three locks. Each client takes the lock once, works, and lets go. In a queue, each watches only the one ahead.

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

-- The first node in line that starts with `prefix`, and the one ahead of it.
local function find(prefix)
  local code, nodes = zk.getChildren("/lock")
  if code ~= OK then return code end
  table.sort(nodes, function(a, b) return a:sub(-10) < b:sub(-10) end)
  local ahead
  for _, node in ipairs(nodes) do
    local path = "/lock/" .. node
    if path:sub(1, #prefix) == prefix then return code, path, ahead end
    ahead = path
  end
  return code
end

-- Waits until the client's node is first in line, and gives it; nothing if it has no node.
local function awaitTurn(prefix)
  for _ in zk.loop() do
    local code, mine, ahead = zk.retry(find, prefix)
    if not ahead then return code, mine end
    awaitDeletion(ahead)
  end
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
  for _ in zk.loop() do
    local code, mine = zk.retry(zk.create, "/lock/node-", "", EPHEMERAL_SEQUENTIAL)
    if code == OK and awaitTurn(mine) == OK then return hold(mine) end
    zk.connect() -- the session has expired
  end
end

-- Right: the node's name says whose it is, so whatever the create answers, the line shows if it worked.
function queue()
  local session = 1
  for _ in zk.loop() do
    local prefix = "/lock/" .. me .. "." .. session .. "-"
    zk.create(prefix, "", EPHEMERAL_SEQUENTIAL)
    local code, mine = awaitTurn(prefix)
    if mine then return hold(mine) end
    if code == SESSIONEXPIRED then
      session = session + 1
      zk.connect()
    end
  end
end

-- For the properties. A client whose session has expired has lost the lock, whatever it believes.
function isHeld(path) return path ~= "released" and data(path) ~= nil end
