"""What decides the next action of a rollout."""
