-- A node says that it is alive, retires those that are not, and learns who runs what.
local nodes, configs = unpack(KEYS, 1, 2) -- and then each room's lease
local node, config, lease_ms, gone_channel = unpack(ARGV)
local time = redis.call("TIME")
local now_ms = time[1] * 1000 + math.floor(time[2] / 1000)

-- Published from here, so that it is ordered with whatever that node sends if it comes back.
for _, dead in ipairs(redis.call("ZRANGEBYSCORE", nodes, "-inf", now_ms)) do
  redis.call("ZREM", nodes, dead)
  redis.call("HDEL", configs, dead)
  redis.call("PUBLISH", gone_channel, dead)
end

-- A node whose config differs is not let in. It gets the other config, to say how they differ.
for _, other in ipairs(redis.call("HVALS", configs)) do
  if other ~= config then return { other, 0, {}, {} } end
end
redis.call("HSET", configs, node, config)
local was_absent = redis.call("ZADD", nodes, now_ms + lease_ms, node)

local leases = {}
for n = 3, #KEYS do
  table.insert(leases, redis.call("GET", KEYS[n]) or "")
end
return { config, was_absent, redis.call("ZRANGE", nodes, 0, -1), leases }
