-- Deletes one replay, and takes it off its list's size.
local replay, index, size = unpack(KEYS)
if redis.call("ZREM", index, ARGV[1]) == 1 then
  redis.call("DECRBY", size, redis.call("STRLEN", replay))
  redis.call("DEL", replay)
end
return 1
