-- Publish and subscribe: each child of /topics is a topic, and its data is the latest message.

local versions, callbacks = {}, 0

local function read(path, watcher)
  local code, message, node = zk.retry(zk.getData, path, watcher)
  if code ~= OK then return end
  if node.version < (versions[path] or 0) then zk.publish("wentBack", path) end
  versions[path] = node.version
  zk.publish(path, message)
end

local function newWatcher()
  local function onMessage(event)
    if event.type ~= NodeDataChanged then return end
    callbacks = callbacks + 1
    zk.publish("callbacks", callbacks)
    read(event.path, onMessage)
  end
  return onMessage
end

-- Wrong: each new topic gives every old one another Watcher object, and each of those renews itself.
function multiplying()
  local _, topics = zk.getChildren("/topics", multiplying)
  for _, topic in ipairs(topics or {}) do read("/topics/" .. topic, newWatcher()) end
end

-- One Watcher object, however often it is registered, is called once.
local onMessage = newWatcher()
local function onTopics(event)
  if event and event.type ~= NodeChildrenChanged then return end
  local _, topics = zk.retry(zk.getChildren, "/topics", onTopics)
  for _, topic in ipairs(topics or {}) do read("/topics/" .. topic, onMessage) end
end

-- Wrong for a new session: its handle has seen no zxid, so no server refuses it for being behind.
function unsynced()
  onTopics()
end

-- Right: sync makes the server catch up before the first read.
function synced()
  zk.retry(zk.sync, "/topics")
  onTopics()
end
