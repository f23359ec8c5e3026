-- A master that spreads the work over the workers there are, and records that in /assignment.

local function assign(workers)
  table.sort(workers) -- ZooKeeper lists children in any order
  return zk.retry(zk.setData, "/assignment", table.concat(workers, ","))
end

-- Wrong: the first call is on the application thread, and the later ones on the EventThread. Nothing
-- makes the first finish before the second.
function twoThreads()
  local code, workers = zk.getChildren("/workers", twoThreads)
  if code == OK then assign(workers) end
end

-- Right: one thread reads and assigns. The watcher only wakes it.
function oneThread()
  for _ in zk.loop() do
    local changed = zk.latch()
    local code, workers = zk.getChildren("/workers", changed)
    if code == OK and assign(workers) == OK then zk.wait(changed) end
    if code == SESSIONEXPIRED then zk.connect() end
  end
end
