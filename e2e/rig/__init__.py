"""Real OBS and real sound servers in a folder of their own: the test rig and the practice studio."""
