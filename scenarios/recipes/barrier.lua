-- A barrier: each party adds a node, and goes on when all are there.

local parties = 3

local function arrive()
  return zk.retry(zk.create, "/barrier/" .. me)
end

-- A blocking call made of an asynchronous one, as libraries built on futures have.
local function allHere(watcher)
  local result = zk.latch()
  zk.async.getChildren("/barrier", watcher, result)
  local code, arrived = zk.wait(result)
  return code == OK and #arrived == parties
end

-- Wrong: the result is a callback too, and stands in the queue behind the watcher that waits for it.
function frozen()
  local open = false
  local function check()
    if allHere(check) then open = true end
  end
  arrive()
  check()
  zk.wait(function() return open end)
  zk.publish("passed", true)
end

-- Right: the watcher only wakes the application thread, which may wait as long as it likes.
function barrier()
  for _ in zk.loop() do
    if arrive() == SESSIONEXPIRED then zk.connect() else break end
  end
  for _ in zk.loop() do
    local changed = zk.latch()
    local code, arrived = zk.getChildren("/barrier", changed)
    if code == OK and #arrived == parties then return zk.publish("passed", true) end
    if code == OK then zk.wait(changed) end
    if code == SESSIONEXPIRED then zk.connect() end
  end
end
