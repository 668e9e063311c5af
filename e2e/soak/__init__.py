"""A bad day for studio. The tests in backend/tests/soak run it, short or whole."""
