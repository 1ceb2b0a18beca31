"""The client for Sediment, long-term memory for AI agents.

Example:
    with Sediment("http://127.0.0.1:7733") as store:
        memory = store.subject("maya")
        memory.add("I moved to Austin last week.")
        print(memory.context("Plan a weekend near home")["text"])
"""

from ._calls import Progress, SedimentError
from ._methods import VERSION, AsyncSediment, AsyncSubjectMemory, Sediment, SubjectMemory

__version__ = VERSION
__all__ = ["AsyncSediment", "AsyncSubjectMemory", "Progress", "Sediment", "SedimentError", "SubjectMemory"]
