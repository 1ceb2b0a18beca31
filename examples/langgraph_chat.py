# Start `sediment serve`, then: pip install ./clients/python langgraph && python examples/langgraph_chat.py
import asyncio
import os
import uuid
from dataclasses import dataclass

from langchain_core.language_models import BaseChatModel, ParrotFakeChatModel
from langchain_core.messages import AnyMessage, HumanMessage
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.runtime import Runtime

from sediment_memory import AsyncSediment, AsyncSubjectMemory

# It repeats its prompt, which shows what memory adds. Put your own model here, such as ChatOllama(model="qwen3").
model: BaseChatModel = ParrotFakeChatModel()


@dataclass
class Chat:
    memory: AsyncSubjectMemory
    conversation: str


async def respond(state: MessagesState, runtime: Runtime[Chat]) -> dict[str, list[AnyMessage]]:
    *earlier, latest = state["messages"]
    context = await runtime.context.memory.context(latest.text, tokens=1000)
    # The context goes to the model alone, and stays out of the graph's state.
    reply = await model.ainvoke([*earlier, HumanMessage(f"{context['text']}\n\n{latest.text}".strip())])
    return {"messages": [reply]}


async def remember(state: MessagesState, runtime: Runtime[Chat]) -> None:
    # Messages that the conversation already holds are skipped, so the whole state can be sent each time.
    await runtime.context.memory.add(state["messages"], conversation=runtime.context.conversation)


builder = StateGraph(MessagesState, context_schema=Chat)
graph = builder.add_sequence([respond, remember]).add_edge(START, "respond").compile()


async def main() -> None:
    url, key = os.environ.get("SEDIMENT_URL", "http://127.0.0.1:7733"), os.environ.get("SEDIMENT_KEY")
    async with AsyncSediment(url, key=key) as store:
        memory = store.subject("example:langgraph")
        # Each is a new conversation, so only memory can carry anything from one to the next.
        for text in ["I can't have any snack with peanuts.", "Suggest a snack for the train."]:
            state = await graph.ainvoke({"messages": [HumanMessage(text)]}, context=Chat(memory, uuid.uuid4().hex))
            print(f"> {text}\n{state['messages'][-1].text}")
        await memory.erase(everything=True)


asyncio.run(main())
