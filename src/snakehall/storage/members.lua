-- Changes members, unless someone else has since the caller last read them. Returns 1 if it has
-- changed them, 0 if the caller must read again, and -1 if the caller has lost its room.
local members, version, log, lease = unpack(KEYS)
local read_at, holder, most_logged, channel = unpack(ARGV, 1, 4)
if holder ~= "" and redis.call("GET", lease) ~= holder then return -1 end
if (redis.call("GET", version) or "0") ~= read_at then return 0 end

local ids = {}
for n = 5, #ARGV, 2 do
  local id, member = ARGV[n], ARGV[n + 1]
  if member == "" then redis.call("HDEL", members, id) else redis.call("HSET", members, id, member) end
  table.insert(ids, id)
end
redis.call("INCR", version)
redis.call("RPUSH", log, table.concat(ids, " "))
redis.call("LTRIM", log, -most_logged, -1)
if channel ~= "" then redis.call("PUBLISH", channel, "") end
return 1
