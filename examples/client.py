# Start `sediment serve`, then: pip install ./clients/python && python examples/client.py
import os

from sediment_memory import Sediment, SedimentError

with Sediment(os.environ.get("SEDIMENT_URL", "http://127.0.0.1:7733"), key=os.environ.get("SEDIMENT_KEY")) as store:
    memory = store.subject("example:python")

    memory.add("I work at Tidewell.")
    # The server does this by itself within moments. Calling it waits for the result.
    memory.consolidate()

    result = memory.ask("Where do I work?")
    print(f'Answer: {result["answer"]} (from "{result["citations"][0]["quote"]}")')

    try:
        memory.show("no-such-memory")
    except SedimentError as error:
        print(f"Errors keep their codes: {error.code}")

    memory.erase(everything=True)
