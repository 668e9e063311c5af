"""Following a speaker through the script, offline."""

RATE_HZ = 16_000
CHUNK_MS = 50
