-- Service discovery: a service lists itself by an ephemeral node, and a consumer follows the list.

local path = "/services/" .. me

-- Wrong: after a quick restart the node is there, but it is the dead process's, and goes with that session.
function trusting()
  local code = zk.retry(zk.create, path, "10.0.0.7:80", EPHEMERAL)
  assert(code == OK or code == NODEEXISTS, code)
  zk.publish("serving", true)
end

-- Right: it serves only under a node of its own session, and whenever the node goes it makes a new one.
function owning()
  for _ in zk.loop() do
    zk.create(path, "10.0.0.7:80", EPHEMERAL)
    local gone = zk.latch()
    local code, _, node = zk.getData(path, gone)
    if code == OK then
      zk.publish("serving", node.ephemeralOwner == zk.sessionId())
      zk.wait(gone)
    end
    if code == SESSIONEXPIRED then zk.connect() end
  end
end

function consumer()
  for _ in zk.loop() do
    local changed = zk.latch()
    local code, services = zk.getChildren("/services", changed)
    if code == OK then
      table.sort(services)
      zk.publish("services", services)
      zk.wait(changed)
    end
    if code == SESSIONEXPIRED then zk.connect() end
  end
end
