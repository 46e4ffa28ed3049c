-- Checks the lease, renews it, stores a save and publishes a bulletin, all at once or not at all.
-- The bulletin and the save may each be empty. A lease of 0 ms gives the room up.
local lease, checkpoint_key, crowns_key, results = unpack(KEYS, 1, 4)
local holder, lease_ms, channel, bulletin, checkpoint, scores_json = unpack(ARGV, 1, 6)
if redis.call("GET", lease) ~= holder then return 0 end
redis.call("PEXPIRE", lease, lease_ms)

-- Forgets the names with the fewest crowns. Of those who are tied, the names that sort last go.
local function trim_crowns(max_names)
  local excess = redis.call("ZCARD", crowns_key) - max_names
  while excess > 0 do
    local fewest = redis.call("ZRANGE", crowns_key, 0, 0, "WITHSCORES")[2]
    local tied = redis.call("ZCOUNT", crowns_key, fewest, fewest)
    local first_to_go = math.max(tied - excess, 0)
    excess = excess - redis.call("ZREMRANGEBYRANK", crowns_key, first_to_go, tied - 1)
  end
end

if checkpoint then
  redis.call("SET", checkpoint_key, checkpoint)

  local scores = cjson.decode(scores_json)
  for name, crowns in pairs(scores.crowns) do redis.call("ZINCRBY", crowns_key, crowns, name) end
  redis.call("ZREMRANGEBYSCORE", crowns_key, "-inf", 0)
  trim_crowns(scores.max_names)
  for _, record in ipairs(scores.records) do redis.call("RPUSH", results, record) end
  redis.call("LTRIM", results, -scores.max_results, -1)

  -- Each piece of a replay has three keys and three arguments, after the four keys and six
  -- arguments above.
  for n = 5, #KEYS, 3 do
    local replay, index, size = unpack(KEYS, n, n + 2)
    local id, piece, opens = unpack(ARGV, n + 2, n + 4)
    if opens == "1" or redis.call("ZSCORE", index, id) then
      local time = redis.call("TIME")
      redis.call("APPEND", replay, piece)
      redis.call("ZADD", index, time[1] + time[2] / 1e6, id)
      redis.call("INCRBY", size, #piece)
    end
  end
end

if bulletin ~= "" then redis.call("PUBLISH", channel, bulletin) end
return 1
