"""Describes studio's interface from its code: as manual pages, and as the promises that later releases must keep."""
