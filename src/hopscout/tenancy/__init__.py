"""Many tenants on one service: who is calling, what they may use, and what they did."""
