"""BotSeats bots, brain files and tournaments."""
