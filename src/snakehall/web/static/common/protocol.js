// The native protocol. Written by `make browser-protocol`: do not edit.

/** @typedef {Hello | Joined | Left | Refusal | Pong | State | Delta | Crown | Death | Restart | Result | Leaderboard | GameStart | GameOver | DroppedOut | Draw | Waiting | MatchState | Matches | OpponentLeft | Header} Message */
/** @typedef {{name: string, id: string}} CastMember */
/** @typedef {{id: number, score?: number, crowns?: number, health?: number}} Change */
/** @typedef {{game: "snake", board_width: number, board_height: number, edges: "kill" | "wrap", tick_ms: number, max_players: number, snake_start_length: number, snake_win_length: number, first_heading: "down" | "left" | "random" | "right" | "up", spawn: "center" | "coiled" | "random", bodies_collide: boolean, dead_snakes: "stay" | "vanish", food_count: number, food_min_interval_ms: number, food_max_interval_ms: number, on_win: "reborn" | "restart", restart_pause_ms: number, dice: "hash" | "temper", disconnect_timeout_s: number, max_held_seats: number, leaderboard_interval_ticks: number, palette: Array<string>, max_health: number, growth: "double-tail" | "keep-tail", head_on: "both-die" | "longer-wins", can_reverse: boolean, extra_food_percent: number, food_beside_heads: boolean, last_snake_wins: boolean, max_ticks: number, shrink_every_ticks: number, hazard_damage: number, always_grows: boolean, contest: boolean, snakes_per_game: number, move_ms: number, min_move_ms: number, think_ms: number}} ContestRules */
/** @typedef {{type: "crown", name: string, crowns: number}} Crown */
/** @typedef {{type: "death", name: string, cause: "hazard" | "head-on" | "hunger" | "no-room" | "self" | "snake" | "wall", wait_ms?: number}} Death */
/** @typedef {{type: "delta", tick: number, moves: string, changes?: Array<Change>, gone?: Array<number>, snakes?: Array<SnakeState>, foods_gone?: Array<[number, number]>, foods_new?: Array<[number, number]>, status?: Status | null, hazards?: Array<[number, number]>}} Delta */
/** @typedef {{type: "draw"}} Draw */
/** @typedef {{type: "dropped_out", name: string}} DroppedOut */
/** @typedef {{type: "game_over", id: string, rank: number, sitting_out?: boolean}} GameOver */
/** @typedef {{type: "game_start", id: string, names: Array<string>, move_ms: number, first_tick: number}} GameStart */
/** @typedef {{type: "replay", version: number, id: string, room: string, rules: SnakeRules, title: string, cast: Array<CastMember>, move_ms: number}} Header */
/** @typedef {0 | 1 | 2 | 3} Heading */
/** @typedef {{type: "hello", protocol: number, room: string, game: string, rules: SnakeRules | TicTacToeRules | ContestRules, contest?: boolean}} Hello */
/** @typedef {{type: "joined", id: number, name: string}} Joined */
/** @typedef {{type: "leaderboard", players: Array<Standing>, round?: Array<Placing>}} Leaderboard */
/** @typedef {{type: "left"}} Left */
/** @typedef {{type: "match", id: number, x: string, o: string, board: string, turn: "o" | "x" | null, winner: "o" | "x" | null, line: [number, number, number] | null, rematch: Array<"o" | "x">, you: "o" | "x" | null, bot: boolean, away_s?: number, forfeit?: boolean}} MatchState */
/** @typedef {{type: "matches", waiting: string | null, count: number, matches: Array<MatchState>}} Matches */
/** @typedef {{type: "opponent_left"}} OpponentLeft */
/** @typedef {{rank: number, name: string, crowns: number, food: number, deaths: number, bot: boolean}} Placing */
/** @typedef {{type: "pong", id: number | number | string | null}} Pong */
/** @typedef {{type: "error", code: string, msg: string, hint: string, reason?: string}} Refusal */
/** @typedef {{type: "restart", winners: Array<string>, pause_ms: number}} Restart */
/** @typedef {{type: "result", id: string, standings: Array<Placing>}} Result */
/** @typedef {{id: string, phase: "countdown" | "over" | "playing", seconds_left: number, leaders: Array<Placing>, rest?: Array<Placing>}} RoundClock */
/** @typedef {{game: "snake", board_width: number, board_height: number, edges: "kill" | "wrap", tick_ms: number, max_players: number, snake_start_length: number, snake_win_length: number, first_heading: "down" | "left" | "random" | "right" | "up", spawn: "center" | "coiled" | "random", bodies_collide: boolean, dead_snakes: "stay" | "vanish", food_count: number, food_min_interval_ms: number, food_max_interval_ms: number, on_win: "reborn" | "restart", restart_pause_ms: number, dice: "hash" | "temper", disconnect_timeout_s: number, max_held_seats: number, leaderboard_interval_ticks: number, palette: Array<string>, max_health: number, growth: "double-tail" | "keep-tail", head_on: "both-die" | "longer-wins", can_reverse: boolean, extra_food_percent: number, food_beside_heads: boolean, last_snake_wins: boolean, max_ticks: number, shrink_every_ticks: number, hazard_damage: number, always_grows: boolean}} SnakeRules */
/** @typedef {{id: number, name: string, body: Array<[number, number]>, dir: Heading, alive: boolean, score: number, crowns: number, color: string, country: string | null, bot: boolean, health?: number}} SnakeState */
/** @typedef {{name: string, crowns: number, length: number, alive: boolean, country: string | null}} Standing */
/** @typedef {{type: "state", tick: number, width: number, height: number, foods: Array<[number, number]>, snakes: Array<SnakeState>, status: Status, hazards?: Array<[number, number]>}} State */
/** @typedef {{tick_ms: number, paused: boolean, restarting: boolean, round: RoundClock | null}} Status */
/** @typedef {{game: "tictactoe", max_players: number, move_timeout_s: number, disconnect_timeout_s: number, max_held_seats: number}} TicTacToeRules */
/** @typedef {{type: "waiting"}} Waiting */

export const CAUSE_WORDS = {
  "wall": "hit the wall",
  "self": "bit {their} own tail",
  "snake": "ran into another snake",
  "head-on": "crashed head-on",
  "no-room": "found no room on the board",
  "hunger": "went too long without food",
  "hazard": "ran out of health in a hazard"
};
export const JOIN_REFUSALS = [
  "name_taken",
  "empty_name",
  "invalid_name",
  "wrong_secret",
  "too_many_guesses",
  "at_capacity",
  "has_entry"
];
