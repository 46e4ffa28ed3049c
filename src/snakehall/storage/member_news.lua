-- Returns the members' version, whether what follows is everyone, and each id and member that has
-- changed since the caller's version. One that has been forgotten is empty.
local members, version, log = unpack(KEYS)
local present = tonumber(redis.call("GET", version) or 0)
local missed = ARGV[1] ~= "" and present - tonumber(ARGV[1])
if not missed or missed > redis.call("LLEN", log) then
  return { present, 1, redis.call("HGETALL", members) }
end

local news = {}
if missed > 0 then
  for _, ids in ipairs(redis.call("LRANGE", log, -missed, -1)) do
    for id in ids:gmatch("%S+") do
      table.insert(news, id)
      table.insert(news, redis.call("HGET", members, id) or "")
    end
  end
end
return { present, 0, news }
