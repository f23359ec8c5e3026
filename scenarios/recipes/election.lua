-- Leader election. The leader writes once to a storage service outside ZooKeeper, which keeps a log.

-- Returns when this client leads. The zxid that made its node is its term: a later leader's is higher.
local function campaign()
  for _ in zk.loop() do
    zk.create("/leader", me, EPHEMERAL)
    local gone = zk.latch()
    local code, leader, node = zk.getData("/leader", gone)
    if leader == me then
      zk.publish("leads", true)
      return node.czxid
    end
    if code == OK then zk.wait(gone) end
    if code == SESSIONEXPIRED then zk.connect() end
  end
end

-- Wrong: it was the leader a moment ago. No check can close that gap, for a pause can follow the check.
function unfenced()
  local term = campaign()
  zk.update("storage", function(log)
    log = log or {}
    table.insert(log, term)
    return log
  end)
end

-- Right: the write carries its term, and the storage refuses one below the last that it took.
function fenced()
  local term = campaign()
  zk.update("storage", function(log)
    log = log or {}
    if term >= (log[#log] or 0) then table.insert(log, term) end
    return log
  end)
end

-- For the properties.
function neverFalls(log)
  for i = 2, #log do
    if log[i] < log[i - 1] then return false end
  end
  return true
end
