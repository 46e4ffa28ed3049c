-- Returns the rows with the most crowns and those that are asked for, each followed by its crowns,
-- in no useful order. Where a tie straddles the cut, the rows that sort first are taken.
local crowns = KEYS[1]
local rows = tonumber(ARGV[1])

local last_row = redis.call("ZREVRANGE", crowns, rows - 1, rows - 1, "WITHSCORES")
if #last_row == 0 then return redis.call("ZRANGE", crowns, 0, -1, "WITHSCORES") end

local cut = last_row[2]
local best = redis.call("ZRANGEBYSCORE", crowns, "(" .. cut, "+inf", "WITHSCORES")
local places_left = rows - #best / 2
local tied = redis.call("ZRANGEBYSCORE", crowns, cut, cut, "WITHSCORES", "LIMIT", 0, places_left)
for _, item in ipairs(tied) do table.insert(best, item) end

for n = 2, #ARGV do
  local score = redis.call("ZSCORE", crowns, ARGV[n])
  if score then
    table.insert(best, ARGV[n])
    table.insert(best, score)
  end
end
return best
