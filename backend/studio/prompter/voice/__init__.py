"""Following a speaker through the script, offline."""

RATE_HZ = 16_000
# Waking for a chunk costs the service more than all else that it does here.
CHUNK_MS = 100
# Reported in place of a word, for speech in which the decoder finds none.
MUMBLE = "?"
