-- Checks the lease, renews it, stores a save and publishes a bulletin, all at once or not at all.
-- The bulletin and the save may each be empty. A lease of 0 ms gives the room up.
local prefix, room, holder, lease_ms, channel, bulletin, checkpoint, scores = unpack(ARGV, 1, 8)
local lease = prefix .. "lease:" .. room
if redis.call("GET", lease) ~= holder then return 0 end
redis.call("PEXPIRE", lease, lease_ms)

if checkpoint ~= "" then
  redis.call("SET", prefix .. "checkpoint:" .. room, checkpoint)
  scores = cjson.decode(scores)
  for name, crowns in pairs(scores.crowns) do
    redis.call("ZINCRBY", prefix .. "crowns:" .. room, crowns, name)
  end
  redis.call("ZREMRANGEBYRANK", prefix .. "crowns:" .. room, 0, -scores.max_names - 1)
  for _, record in ipairs(scores.records) do
    local results = prefix .. "results:" .. record[1]
    redis.call("RPUSH", results, record[2])
    redis.call("LTRIM", results, -scores.max_results, -1)
  end

  local replays, size = prefix .. "replays", prefix .. "replay-bytes"
  if #ARGV >= 9 and redis.call("SET", size, 0, "NX") then
    for _, id in ipairs(redis.call("ZRANGE", replays, 0, -1)) do
      redis.call("INCRBY", size, redis.call("STRLEN", prefix .. "replay:" .. id))
    end
  end
  for n = 9, #ARGV, 3 do
    local id, piece, opens = unpack(ARGV, n, n + 2)
    if opens == "1" or redis.call("ZSCORE", replays, id) then
      redis.call("APPEND", prefix .. "replay:" .. id, piece)
      local time = redis.call("TIME")
      redis.call("ZADD", replays, time[1] + time[2] / 1e6, id)
      local total = redis.call("INCRBY", size, #piece)
      while total > scores.max_replay_bytes do
        local oldest = redis.call("ZPOPMIN", replays)[1]
        if not oldest then
          redis.call("DEL", size)
          break
        end
        total = redis.call("DECRBY", size, redis.call("STRLEN", prefix .. "replay:" .. oldest))
        redis.call("DEL", prefix .. "replay:" .. oldest)
      end
    end
  end
end

if bulletin ~= "" then redis.call("PUBLISH", channel, bulletin) end
return 1
