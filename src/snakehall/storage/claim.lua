-- Takes a room's lease, with a new epoch, unless another node has it.
local lease, epoch_key, checkpoint, crowns = unpack(KEYS)
local node, lease_ms, my_last_epoch = unpack(ARGV)

local holder = redis.call("GET", lease)
-- A lease holds "NODE EPOCH".
if holder and holder:match("^%S+") ~= node then return false end

local last_epoch = tonumber(redis.call("GET", epoch_key) or 0)
local epoch = math.max(last_epoch, tonumber(my_last_epoch)) + 1
redis.call("SET", epoch_key, epoch)
redis.call("SET", lease, node .. " " .. epoch, "PX", lease_ms)
local totals = redis.call("ZRANGE", crowns, 0, -1, "WITHSCORES")
return { epoch, last_epoch, redis.call("GET", checkpoint), totals }
