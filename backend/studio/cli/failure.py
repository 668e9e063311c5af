class Failure(Exception):
    """Ends the command with one line on stderr. Exit 1: it was refused or failed. Exit 2: it could not run."""

    def __init__(self, message: str, exit_code: int = 1) -> None:
        super().__init__(message)
        self.exit_code = exit_code


class NotRunning(Failure):
    def __init__(self, port: int) -> None:
        super().__init__(f"The service is not running on port {port}. Start it with: studio serve", exit_code=2)
