"""Checks a capture against apitrace, which answers the same questions by replaying."""


class OracleError(Exception):
    """The check could not be made, as opposed to finding a difference."""
