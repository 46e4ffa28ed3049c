"""What a brain sees, and the house bots."""
