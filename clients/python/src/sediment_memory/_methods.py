# Generated from the OpenAPI document by `npm run generate`. Do not edit.

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, Literal

from ._calls import Call, Model, OnProgress, Route
from ._connections import AsyncConnection, Connection
from ._files import Destination, Source
from .types import (
    AddResult,
    ApplyDecision,
    AskResult,
    Candidate,
    CandidatesResult,
    ChangesResult,
    CloseDecision,
    Condition,
    ConsolidationReport,
    ContextResult,
    DecideResult,
    DefinePredicateResult,
    DeleteSubjectAlsoErase,
    DeleteSubjectResult,
    DocumentsResult,
    EntitiesResult,
    Entity,
    EntityResult,
    EntityType,
    EpisodesResult,
    EraseResult,
    ExportResult,
    ExtractionPromptResult,
    Format,
    GrantResult,
    HistoryResult,
    ImportResult,
    Job,
    Kind,
    ListResult,
    Memory,
    Message,
    MessagesResult,
    Outcome,
    Permanence,
    PredicatesResult,
    ProfileResult,
    RecallResult,
    RememberKind,
    RememberResult,
    RereadDecision,
    RereadResult,
    ReviewItem,
    SessionsResult,
    SettleResult,
    StatusResult,
    StoreChangesResult,
    SubjectsResult,
    SurfaceResult,
    TimelineResult,
    UpkeepResult,
    UsageResult,
)

VERSION = "0.1.0"

SUBJECTS: Route[SubjectsResult] = Route("GET", "/v1/subjects", "query", [])
STORE_CHANGES: Route[StoreChangesResult] = Route("GET", "/v1/changes", "query", [])
GRANT: Route[GrantResult] = Route("GET", "/v1/grant", "query", [])
ADD: Route[AddResult] = Route("POST", "/v1/subjects/{subject}/messages", "body", ["scope", "writer", "speaker", "sharePersonal"])
MESSAGES: Route[MessagesResult] = Route("GET", "/v1/subjects/{subject}/messages", "query", ["scope"])
REMEMBER: Route[RememberResult] = Route("POST", "/v1/subjects/{subject}/memories", "body", ["scope", "writer", "speaker", "sharePersonal"])
LIST: Route[ListResult] = Route("GET", "/v1/subjects/{subject}/memories", "query", ["scope"])
CONSOLIDATE: Route[ConsolidationReport] = Route("POST", "/v1/subjects/{subject}/consolidate", "body", ["scope", "writer"], long=True)
CORRECT: Route[Outcome] = Route("POST", "/v1/subjects/{subject}/memories/{id}/correct", "body", ["scope", "writer", "speaker", "sharePersonal"])
RETRACT: Route[Outcome] = Route("POST", "/v1/subjects/{subject}/memories/{id}/retract", "body", ["scope", "writer"])
RESOLVE: Route[Outcome] = Route("POST", "/v1/subjects/{subject}/memories/{id}/resolve", "body", ["scope", "writer"])
REOPEN: Route[Outcome] = Route("POST", "/v1/subjects/{subject}/memories/{id}/reopen", "body", ["scope", "writer"])
CONFIRM: Route[Memory] = Route("POST", "/v1/subjects/{subject}/memories/{id}/confirm", "query", ["scope", "writer"])
FEEDBACK: Route[Memory] = Route("POST", "/v1/subjects/{subject}/memories/{id}/feedback", "body", ["scope", "writer"])
SEPARATE: Route[Memory] = Route("POST", "/v1/subjects/{subject}/memories/{id}/separate", "body", ["scope", "writer"])
ERASE: Route[EraseResult] = Route("POST", "/v1/subjects/{subject}/erase", "body", ["scope", "writer"])
RECALL: Route[RecallResult] = Route("POST", "/v1/subjects/{subject}/recall", "body", ["scope", "alsoRead"])
CONTEXT: Route[ContextResult] = Route("POST", "/v1/subjects/{subject}/context", "body", ["scope", "alsoRead"])
ASK: Route[AskResult] = Route("POST", "/v1/subjects/{subject}/ask", "body", ["scope", "alsoRead", "speaker"], long=True)
PROFILE: Route[ProfileResult] = Route("GET", "/v1/subjects/{subject}/profile", "query", ["scope", "speaker"], long=True)
SHOW: Route[Memory] = Route("GET", "/v1/subjects/{subject}/memories/{id}", "query", ["scope"])
HISTORY: Route[HistoryResult] = Route("GET", "/v1/subjects/{subject}/memories/{id}/history", "query", ["scope"])
EPISODES: Route[EpisodesResult] = Route("GET", "/v1/subjects/{subject}/episodes/{id}", "query", ["scope"])
CHANGES: Route[ChangesResult] = Route("GET", "/v1/subjects/{subject}/changes", "query", ["scope"])
SESSIONS: Route[SessionsResult] = Route("GET", "/v1/subjects/{subject}/sessions", "query", ["scope"])
STATUS: Route[StatusResult] = Route("GET", "/v1/subjects/{subject}/status", "query", ["scope"])
SURFACE: Route[SurfaceResult] = Route("GET", "/v1/subjects/{subject}/surface", "query", ["scope"])
CANDIDATES: Route[CandidatesResult] = Route("GET", "/v1/subjects/{subject}/candidates", "query", ["scope"])
CANDIDATE: Route[ReviewItem] = Route("GET", "/v1/subjects/{subject}/candidates/{id}", "query", ["scope"])
DECIDE: Route[DecideResult] = Route("POST", "/v1/subjects/{subject}/candidates/{id}/decide", "body", ["scope", "writer"])
SETTLE: Route[SettleResult] = Route("POST", "/v1/subjects/{subject}/memories/{id}/settle", "body", ["scope", "writer"])
PROPOSE: Route[Candidate] = Route("POST", "/v1/subjects/{subject}/memories/{id}/propose", "body", ["scope", "writer", "speaker", "sharePersonal"])
START_JOB: Route[Job | None] = Route("POST", "/v1/subjects/{subject}/jobs", "body", ["scope", "writer"])
JOB: Route[Job] = Route("GET", "/v1/subjects/{subject}/jobs/{id}", "query", ["scope"])
CANCEL_JOB: Route[Job] = Route("POST", "/v1/subjects/{subject}/jobs/{id}/cancel", "query", ["scope", "writer"])
CALL_TOOL: Route[dict[str, Any]] = Route("POST", "/v1/subjects/{subject}/tools/{name}", "body", ["scope", "writer"])
TIMELINE: Route[TimelineResult] = Route("GET", "/v1/subjects/{subject}/timeline", "query", ["scope"])
ENTITIES: Route[EntitiesResult] = Route("GET", "/v1/subjects/{subject}/entities", "query", ["scope"])
ENTITY: Route[EntityResult] = Route("GET", "/v1/subjects/{subject}/entities/{name}", "query", ["scope"])
MERGE: Route[Entity] = Route("POST", "/v1/subjects/{subject}/entities/{name}/merge", "body", ["scope", "writer"])
UNMERGE: Route[Entity] = Route("POST", "/v1/subjects/{subject}/entities/{name}/unmerge", "query", ["scope", "writer"])
MOVE: Route[Memory] = Route("POST", "/v1/subjects/{subject}/memories/{id}/move", "body", ["scope", "writer"])
UPKEEP: Route[UpkeepResult] = Route("POST", "/v1/subjects/{subject}/upkeep", "query", ["scope", "writer"], long=True)
REREAD: Route[RereadResult] = Route("POST", "/v1/subjects/{subject}/reread", "body", ["scope", "writer"], long=True)
PREDICATES: Route[PredicatesResult] = Route("GET", "/v1/subjects/{subject}/predicates", "query", ["scope"])
DEFINE_PREDICATE: Route[DefinePredicateResult] = Route("POST", "/v1/subjects/{subject}/predicates", "body", ["scope", "writer"])
IMPORT: Route[ImportResult] = Route("POST", "/v1/subjects/{subject}/import", "query", ["scope", "writer", "speaker", "sharePersonal"], long=True)
DOCUMENTS: Route[DocumentsResult] = Route("GET", "/v1/subjects/{subject}/documents", "query", ["scope"])
EXPORT: Route[ExportResult] = Route("GET", "/v1/subjects/{subject}/export", "query", ["scope"], long=True)
EXTRACTION_PROMPT: Route[ExtractionPromptResult | None] = Route("GET", "/v1/subjects/{subject}/extraction", "query", ["scope"])
APPLY_EXTRACTION: Route[ConsolidationReport] = Route("POST", "/v1/subjects/{subject}/extraction", "body", ["scope", "writer"], long=True)
USAGE: Route[UsageResult] = Route("GET", "/v1/subjects/{subject}/usage", "query", ["scope"])
DELETE_SUBJECT: Route[DeleteSubjectResult] = Route("POST", "/v1/subjects/{subject}/delete", "body", [], long=True)


class SubjectMemory:
    """One subject's memory, from `Sediment.subject`."""

    def __init__(self, connection: Connection, subject: Mapping[str, object]) -> None:
        self._connection = connection
        self._subject = subject

    def add(
        self,
        messages: str | Message | Mapping[str, Any] | Model | Sequence[Message | Mapping[str, Any] | Model],
        *,
        conversation: str | None = None,
        metadata: Mapping[str, str | float | bool | None] | None = None,
    ) -> AddResult:
        """Store messages. They are searchable at once, and become memories in the background."""
        call = Call(ADD, self._subject, {"messages": messages, "conversation": conversation, "metadata": metadata})
        return self._connection._send(call)

    def messages(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        where: Mapping[str, str | float | bool | Condition | None] | None = None,
        conversation: str | None = None,
        only_scope: str | None = None,
    ) -> MessagesResult:
        """List stored messages, conversation by conversation.

        Args:
            where: Metadata that a message, or the evidence of a memory, must have.
            conversation: Only this conversation, and the memories that rest on it.
            only_scope: One of the scopes in view.
        """
        call = Call(MESSAGES, self._subject, {"limit": limit, "cursor": cursor, "where": where, "conversation": conversation, "onlyScope": only_scope})
        return self._connection._send(call)

    def remember(
        self,
        text: str,
        *,
        kind: RememberKind | None = None,
        permanence: Permanence | None = None,
        tags: Sequence[str] | None = None,
        at: str | date | None = None,
        metadata: Mapping[str, str | float | bool | None] | None = None,
    ) -> RememberResult:
        """Keep a statement.

        Args:
            tags: Labels for the new memories, to filter by.
            at: An ISO 8601 date or time; UTC unless it has an offset.
        """
        call = Call(REMEMBER, self._subject, {"text": text, "kind": kind, "permanence": permanence, "tags": tags, "at": at, "metadata": metadata})
        return self._connection._send(call)

    def list(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        all: bool | None = None,
        states: Sequence[Literal["active", "resolved", "retracted"]] | None = None,
        search: str | None = None,
        where: Mapping[str, str | float | bool | Condition | None] | None = None,
        conversation: str | None = None,
        only_scope: str | None = None,
        kinds: Sequence[Kind] | None = None,
        tags: Sequence[str] | None = None,
        entity: str | None = None,
        vitality: Literal["fresh", "fading", "dormant"] | None = None,
        disputed: bool | None = None,
        as_of: str | date | None = None,
        known_at: str | date | None = None,
        now: str | date | None = None,
    ) -> ListResult:
        """List current memories, the most recently stated first.

        Args:
            all: Superseded, resolved, retracted and stale memories too.
            search: Words that the claim or its quotes must all have, in any form.
            where: Metadata that a message, or the evidence of a memory, must have.
            conversation: Only this conversation, and the memories that rest on it.
            only_scope: One of the scopes in view.
            kinds: Memories of any of these kinds.
            tags: Memories with any of these tags.
            entity: Memories that mention this person, place or thing.
            as_of: What was true then.
            known_at: What the store held then.
            now: An ISO 8601 date or time; UTC unless it has an offset.
        """
        call = Call(LIST, self._subject, {"limit": limit, "cursor": cursor, "all": all, "states": states, "search": search, "where": where, "conversation": conversation, "onlyScope": only_scope, "kinds": kinds, "tags": tags, "entity": entity, "vitality": vitality, "disputed": disputed, "asOf": as_of, "knownAt": known_at, "now": now})
        return self._connection._send(call)

    def consolidate(
        self,
        *,
        retry: bool | None = None,
        batched: bool | None = None,
        on_progress: OnProgress | None = None,
    ) -> ConsolidationReport:
        """Do all pending work now.

        Args:
            retry: Try failed and parked batches again now.
            batched: Leave new messages unread until there are enough of them, or a quiet spell has passed.
        """
        call = Call(CONSOLIDATE, self._subject, {"retry": retry, "batched": batched}, on_progress)
        return self._connection._send(call)

    def correct(
        self,
        id: str,
        text: str,
        *,
        reason: str | None = None,
        expected_change_id: str | None = None,
    ) -> Outcome:
        """Give a memory new words.

        Args:
            expected_change_id: Fail with change_conflict unless this is still the latest change.
        """
        call = Call(CORRECT, self._subject, {"id": id, "text": text, "reason": reason, "expectedChangeId": expected_change_id})
        return self._connection._send(call)

    def retract(
        self,
        id: str,
        *,
        reason: str | None = None,
        expected_change_id: str | None = None,
    ) -> Outcome:
        """Mark a memory as no longer true.

        Args:
            expected_change_id: Fail with change_conflict unless this is still the latest change.
        """
        call = Call(RETRACT, self._subject, {"id": id, "reason": reason, "expectedChangeId": expected_change_id})
        return self._connection._send(call)

    def resolve(
        self,
        id: str,
        *,
        reason: str | None = None,
        expected_change_id: str | None = None,
    ) -> Outcome:
        """Mark a memory as settled.

        Args:
            expected_change_id: Fail with change_conflict unless this is still the latest change.
        """
        call = Call(RESOLVE, self._subject, {"id": id, "reason": reason, "expectedChangeId": expected_change_id})
        return self._connection._send(call)

    def reopen(
        self,
        id: str,
        *,
        reason: str | None = None,
        expected_change_id: str | None = None,
    ) -> Outcome:
        """Make a resolved memory active again.

        Args:
            expected_change_id: Fail with change_conflict unless this is still the latest change.
        """
        call = Call(REOPEN, self._subject, {"id": id, "reason": reason, "expectedChangeId": expected_change_id})
        return self._connection._send(call)

    def confirm(self, id: str) -> Memory:
        """Say that a memory still holds."""
        call = Call(CONFIRM, self._subject, {"id": id})
        return self._connection._send(call)

    def feedback(self, id: str, verdict: Literal["helpful", "harmful"]) -> Memory:
        """Say how following a memory turned out."""
        call = Call(FEEDBACK, self._subject, {"id": id, "verdict": verdict})
        return self._connection._send(call)

    def separate(
        self,
        id: str,
        *,
        from_: str | None = None,
    ) -> Memory:
        """Take a memory out of a series or a dispute that it doesn't belong in.

        Args:
            from_: Part it from this memory only.
        """
        call = Call(SEPARATE, self._subject, {"id": id, "from": from_})
        return self._connection._send(call)

    def erase(
        self,
        *,
        memory_id: str | None = None,
        episode_id: str | None = None,
        conversation: str | None = None,
        external_id: str | None = None,
        document: str | None = None,
        speaker: str | None = None,
        where: Mapping[str, str | float | bool | None] | None = None,
        before: str | date | None = None,
        keep: Literal["memories"] | None = None,
        everything: Literal[True] | None = None,
        echoes: bool | None = None,
        dry_run: bool | None = None,
    ) -> EraseResult:
        """Remove text everywhere, beyond recovery.

        Args:
            external_id: One message of `conversation`.
            document: With its earlier versions.
            before: Messages said before this time.
            keep: With `before`: keep the memories and the quotes that they cite.
            echoes: Also erase assistants' and tools' retellings of what goes. A dry run lists them.
            dry_run: Report what would go, and erase nothing.
        """
        call = Call(ERASE, self._subject, {"memoryId": memory_id, "episodeId": episode_id, "conversation": conversation, "externalId": external_id, "document": document, "speaker": speaker, "where": where, "before": before, "keep": keep, "everything": everything, "echoes": echoes, "dryRun": dry_run})
        return self._connection._send(call)

    def recall(
        self,
        query: str,
        *,
        limit: int | None = None,
        now: str | date | None = None,
        as_of: str | date | None = None,
        known_at: str | date | None = None,
        where: Mapping[str, str | float | bool | Condition | None] | None = None,
        conversation: str | None = None,
        only_scope: str | None = None,
        kinds: Sequence[Kind] | None = None,
        tags: Sequence[str] | None = None,
        entity: str | None = None,
        vitality: Literal["fresh", "fading", "dormant"] | None = None,
        disputed: bool | None = None,
        only: Literal["memories", "episodes"] | None = None,
        explain: bool | None = None,
        expand: bool | None = None,
    ) -> RecallResult:
        """Find the memories and messages that bear on a query.

        Args:
            query: Plain words. Nothing in it is syntax.
            limit: The most hits to return; 10 by default.
            now: When the question is asked, which "last week" and decay depend on.
            as_of: Asks what was true at that time.
            known_at: Asks what the store held at that time.
            where: Metadata that a message, or the evidence of a memory, must have.
            conversation: Only this conversation, and the memories that rest on it.
            only_scope: One of the scopes in view.
            kinds: Memories of any of these kinds.
            tags: Memories with any of these tags.
            entity: Memories that mention this person, place or thing.
            explain: Says what each hit owes its score to.
            expand: Lets the language model, if there is one, reword the query.
        """
        call = Call(RECALL, self._subject, {"query": query, "limit": limit, "now": now, "asOf": as_of, "knownAt": known_at, "where": where, "conversation": conversation, "onlyScope": only_scope, "kinds": kinds, "tags": tags, "entity": entity, "vitality": vitality, "disputed": disputed, "only": only, "explain": explain, "expand": expand})
        return self._connection._send(call)

    def context(
        self,
        query: str | None = None,
        *,
        limit: int | None = None,
        now: str | date | None = None,
        as_of: str | date | None = None,
        known_at: str | date | None = None,
        where: Mapping[str, str | float | bool | Condition | None] | None = None,
        conversation: str | None = None,
        only_scope: str | None = None,
        kinds: Sequence[Kind] | None = None,
        tags: Sequence[str] | None = None,
        entity: str | None = None,
        vitality: Literal["fresh", "fading", "dormant"] | None = None,
        disputed: bool | None = None,
        only: Literal["memories", "episodes"] | None = None,
        explain: bool | None = None,
        expand: bool | None = None,
        tokens: int | None = None,
        characters: int | None = None,
        surface: bool | None = None,
    ) -> ContextResult:
        """Get text for a prompt, within a budget.

        Args:
            query: Plain words. Nothing in it is syntax.
            limit: The most hits to include; as many as fit by default.
            now: When the question is asked, which "last week" and decay depend on.
            as_of: Asks what was true at that time.
            known_at: Asks what the store held at that time.
            where: Metadata that a message, or the evidence of a memory, must have.
            conversation: Only this conversation, and the memories that rest on it.
            only_scope: One of the scopes in view.
            kinds: Memories of any of these kinds.
            tags: Memories with any of these tags.
            entity: Memories that mention this person, place or thing.
            explain: Says what each hit owes its score to.
            expand: Lets the language model, if there is one, reword the query.
            tokens: The budget; 2,000 by default.
            characters: A second budget, for hosts that count characters.
            surface: False leaves out the surface, for a reader who has it already.
        """
        call = Call(CONTEXT, self._subject, {"query": query, "limit": limit, "now": now, "asOf": as_of, "knownAt": known_at, "where": where, "conversation": conversation, "onlyScope": only_scope, "kinds": kinds, "tags": tags, "entity": entity, "vitality": vitality, "disputed": disputed, "only": only, "explain": explain, "expand": expand, "tokens": tokens, "characters": characters, "surface": surface})
        return self._connection._send(call)

    def ask(
        self,
        question: str,
        *,
        limit: int | None = None,
        now: str | date | None = None,
        as_of: str | date | None = None,
        known_at: str | date | None = None,
        where: Mapping[str, str | float | bool | Condition | None] | None = None,
        conversation: str | None = None,
        only_scope: str | None = None,
        kinds: Sequence[Kind] | None = None,
        tags: Sequence[str] | None = None,
        entity: str | None = None,
        vitality: Literal["fresh", "fading", "dormant"] | None = None,
        disputed: bool | None = None,
        only: Literal["memories", "episodes"] | None = None,
        explain: bool | None = None,
        expand: bool | None = None,
        searches: int | None = None,
        schema: Mapping[str, Any] | Model | None = None,
        on_progress: OnProgress | None = None,
    ) -> AskResult:
        """Answer a question from what is recalled, with citations.

        Args:
            question: A question in plain words.
            limit: The most hits to answer from; 20 by default.
            now: When the question is asked, which "last week" and decay depend on.
            as_of: Asks what was true at that time.
            known_at: Asks what the store held at that time.
            where: Metadata that a message, or the evidence of a memory, must have.
            conversation: Only this conversation, and the memories that rest on it.
            only_scope: One of the scopes in view.
            kinds: Memories of any of these kinds.
            tags: Memories with any of these tags.
            entity: Memories that mention this person, place or thing.
            explain: Also returns the hits, with what each owes its score to.
            expand: Lets the language model, if there is one, reword the query.
            searches: How many more searches a language model may ask for; 6 by default.
            schema: A JSON Schema for `value`. It needs a language model.
        """
        call = Call(ASK, self._subject, {"question": question, "limit": limit, "now": now, "asOf": as_of, "knownAt": known_at, "where": where, "conversation": conversation, "onlyScope": only_scope, "kinds": kinds, "tags": tags, "entity": entity, "vitality": vitality, "disputed": disputed, "only": only, "explain": explain, "expand": expand, "searches": searches, "schema": schema}, on_progress)
        return self._connection._send(call)

    def profile(
        self,
        *,
        on_progress: OnProgress | None = None,
    ) -> ProfileResult:
        """Read the fields of the server's profile, filled in from current memories."""
        call = Call(PROFILE, self._subject, {}, on_progress)
        return self._connection._send(call)

    def show(
        self,
        id: str,
        *,
        change_id: str | None = None,
    ) -> Memory:
        """Read one memory."""
        call = Call(SHOW, self._subject, {"id": id, "changeId": change_id})
        return self._connection._send(call)

    def history(
        self,
        id: str,
        *,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> HistoryResult:
        """List a memory's changes, and the values before and after it."""
        call = Call(HISTORY, self._subject, {"id": id, "limit": limit, "cursor": cursor})
        return self._connection._send(call)

    def episodes(
        self,
        id: str,
        *,
        around: int | None = None,
    ) -> EpisodesResult:
        """Read one message, among the turns around it.

        Args:
            around: How many turns of its conversation to add on each side.
        """
        call = Call(EPISODES, self._subject, {"id": id, "around": around})
        return self._connection._send(call)

    def changes(
        self,
        *,
        after: str | None = None,
        limit: int | None = None,
        newest_first: bool | None = None,
    ) -> ChangesResult:
        """Follow what happens to memories, oldest first.

        Args:
            after: A cursor, or "now" to skip the past. By default it reads from the start.
            newest_first: Reads back from the end, or from `after`.
        """
        call = Call(CHANGES, self._subject, {"after": after, "limit": limit, "newestFirst": newest_first})
        return self._connection._send(call)

    def sessions(
        self,
        *,
        limit: int | None = None,
    ) -> SessionsResult:
        """List the scope's recent coding sessions, with where each stopped."""
        call = Call(SESSIONS, self._subject, {"limit": limit})
        return self._connection._send(call)

    def status(self) -> StatusResult:
        """Count what the subject holds, and what work waits."""
        call = Call(STATUS, self._subject, {})
        return self._connection._send(call)

    def surface(self) -> SurfaceResult:
        """Read what an agent is told unprompted."""
        call = Call(SURFACE, self._subject, {})
        return self._connection._send(call)

    def candidates(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        statuses: Sequence[Literal["pending", "held", "stale"]] | None = None,
    ) -> CandidatesResult:
        """List the candidates that wait, each with what it would replace.

        Args:
            statuses: All three by default.
        """
        call = Call(CANDIDATES, self._subject, {"limit": limit, "cursor": cursor, "statuses": statuses})
        return self._connection._send(call)

    def candidate(self, id: str) -> ReviewItem:
        """Read one candidate."""
        call = Call(CANDIDATE, self._subject, {"id": id})
        return self._connection._send(call)

    def decide(self, id: str, decision: ApplyDecision | CloseDecision | RereadDecision) -> DecideResult:
        """Apply, close or reread a candidate."""
        call = Call(DECIDE, self._subject, {"id": id, "decision": decision})
        return self._connection._send(call)

    def settle(
        self,
        id: str,
        *,
        reason: str | None = None,
    ) -> SettleResult:
        """End a dispute in this memory's favour."""
        call = Call(SETTLE, self._subject, {"id": id, "reason": reason})
        return self._connection._send(call)

    def propose(
        self,
        id: str,
        intent: Literal["revise", "resolve", "retract", "reopen"],
        *,
        reason: str | None = None,
        expected_change_id: str | None = None,
        text: str | None = None,
    ) -> Candidate:
        """Stage a change, and leave it to the decider.

        Args:
            expected_change_id: Fail with change_conflict unless this is still the latest change.
            text: The new wording, for revise.
        """
        call = Call(PROPOSE, self._subject, {"id": id, "reason": reason, "expectedChangeId": expected_change_id, "intent": intent, "text": text})
        return self._connection._send(call)

    def start_job(
        self,
        *,
        limit: int | None = None,
    ) -> Job | None:
        """Fix a batch of candidates for your own agent."""
        call = Call(START_JOB, self._subject, {"limit": limit})
        return self._connection._send(call)

    def job(self, id: str) -> Job:
        """Read a job."""
        call = Call(JOB, self._subject, {"id": id})
        return self._connection._send(call)

    def cancel_job(self, id: str) -> Job:
        """End an open job without a result."""
        call = Call(CANCEL_JOB, self._subject, {"id": id})
        return self._connection._send(call)

    def call_tool(self, name: str, input: Any | None = None) -> dict[str, Any]:
        """Run one of the seven staging tools. Its refusals and conflicts come back as data.

        Args:
            input: The tool's input.
        """
        call = Call(CALL_TOOL, self._subject, {"name": name, "input": input})
        return self._connection._send(call)

    def timeline(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        entity: str | None = None,
        after: str | date | None = None,
        before: str | date | None = None,
    ) -> TimelineResult:
        """List events and dated changes, the latest first.

        Args:
            after: From this time on.
            before: An ISO 8601 date or time; UTC unless it has an offset.
        """
        call = Call(TIMELINE, self._subject, {"limit": limit, "cursor": cursor, "entity": entity, "after": after, "before": before})
        return self._connection._send(call)

    def entities(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        search: str | None = None,
        type: EntityType | None = None,
    ) -> EntitiesResult:
        """List the people, places and things that memories mention.

        Args:
            search: Part of a name or an alias.
        """
        call = Call(ENTITIES, self._subject, {"limit": limit, "cursor": cursor, "search": search, "type": type})
        return self._connection._send(call)

    def entity(self, name: str) -> EntityResult:
        """Read one entity, by a name or its id, with its relations."""
        call = Call(ENTITY, self._subject, {"name": name})
        return self._connection._send(call)

    def merge(self, name: str, into: str) -> Entity:
        """Make a name stand for another entity."""
        call = Call(MERGE, self._subject, {"name": name, "into": into})
        return self._connection._send(call)

    def unmerge(self, name: str) -> Entity:
        """Undo a merge, or drop an alias."""
        call = Call(UNMERGE, self._subject, {"name": name})
        return self._connection._send(call)

    def move(self, id: str, to: str) -> Memory:
        """Move a memory to another scope."""
        call = Call(MOVE, self._subject, {"id": id, "to": to})
        return self._connection._send(call)

    def upkeep(
        self,
        *,
        on_progress: OnProgress | None = None,
    ) -> UpkeepResult:
        """Order events, draw insights and fold old events into summaries."""
        call = Call(UPKEEP, self._subject, {}, on_progress)
        return self._connection._send(call)

    def reread(
        self,
        *,
        dry_run: bool | None = None,
        on_progress: OnProgress | None = None,
    ) -> RereadResult:
        """Read the stored messages again with the present engine.

        Args:
            dry_run: Reports what would change, and changes nothing.
        """
        call = Call(REREAD, self._subject, {"dryRun": dry_run}, on_progress)
        return self._connection._send(call)

    def predicates(self) -> PredicatesResult:
        """List the registry of predicates."""
        call = Call(PREDICATES, self._subject, {})
        return self._connection._send(call)

    def define_predicate(
        self,
        name: str,
        *,
        aliases: Sequence[str] | None = None,
        cardinality: Literal["one", "many"] | None = None,
        temporal: bool | None = None,
        edge: Literal["narrative", "structural"] | None = None,
        permanence: Permanence | None = None,
    ) -> DefinePredicateResult:
        """Add a predicate, or replace the one of that name.

        Args:
            temporal: Each value is an observation with a time, and replaces none.
        """
        call = Call(DEFINE_PREDICATE, self._subject, {"name": name, "aliases": aliases, "cardinality": cardinality, "temporal": temporal, "edge": edge, "permanence": permanence})
        return self._connection._send(call)

    def import_(
        self,
        source: Source,
        *,
        format: Format | None = None,
        dry_run: bool | None = None,
        document: str | None = None,
        conversation: str | None = None,
        metadata: Mapping[str, str | float | bool | None] | None = None,
        me: str | None = None,
        date_order: Literal["dmy", "mdy", "ymd"] | None = None,
        time_zone: str | None = None,
        headless: bool | None = None,
        encoding: str | None = None,
        name: str | None = None,
        on_progress: OnProgress | None = None,
    ) -> ImportResult:
        """Add the history in a file or a ZIP, or a version of a document.

        Args:
            format: By default it is told from the content.
            dry_run: Count what would be added, and write nothing.
            document: Stores one PDF, web page, note or text under this name, in place of its earlier version.
            conversation: The conversation of messages whose file names none.
            metadata: Added to every episode.
            me: The participant of a chat, or the user id of a dump, who is the user.
            date_order: How to read a date such as 03/04/2026.
            time_zone: Where times without an offset of their own were said. UTC by default.
            headless: Learn from headless runs of coding agents too, such as `claude -p`.
            encoding: By default it is told from the bytes.
            name: The file's name.
        """
        call = Call(IMPORT, self._subject, {"format": format, "dryRun": dry_run, "document": document, "conversation": conversation, "metadata": metadata, "me": me, "dateOrder": date_order, "timeZone": time_zone, "headless": headless, "encoding": encoding, "name": name}, on_progress)
        return self._connection._upload(call, source)

    def documents(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> DocumentsResult:
        """List the documents, by name."""
        call = Call(DOCUMENTS, self._subject, {"limit": limit, "cursor": cursor})
        return self._connection._send(call)

    def export(
        self,
        destination: Destination,
        *,
        format: Literal["jsonl", "markdown", "agents"] | None = None,
    ) -> ExportResult:
        """Download the whole subject.

        Args:
            format: `jsonl`, the default, can be imported again. `markdown` is for people to read, and `agents` is one scope's rules and lessons, for an AGENTS.md.
        """
        call = Call(EXPORT, self._subject, {"format": format})
        return self._connection._download(call, destination)

    def extraction_prompt(self) -> ExtractionPromptResult | None:
        """Get the prompt for the next unread messages, to run on a model of your own."""
        call = Call(EXTRACTION_PROMPT, self._subject, {})
        return self._connection._send(call)

    def apply_extraction(
        self,
        reply: str | Mapping[str, Any] | Model,
        *,
        episode_ids: Sequence[str] | None = None,
        on_progress: OnProgress | None = None,
    ) -> ConsolidationReport:
        """Check and decide an extraction that was written elsewhere.

        Args:
            reply: An object with new_facts, updated_facts, new_rules and confirmations, or a model's text that holds one.
            episode_ids: The messages that the writer read. They leave the queue. By default, those behind its accepted items.
        """
        call = Call(APPLY_EXTRACTION, self._subject, {"reply": reply, "episodeIds": episode_ids}, on_progress)
        return self._connection._send(call)

    def usage(
        self,
        *,
        days: int | None = None,
    ) -> UsageResult:
        """Count language-model calls and tokens.

        Args:
            days: How many UTC days to count, today included.
        """
        call = Call(USAGE, self._subject, {"days": days})
        return self._connection._send(call)


class Sediment(Connection):
    """A store that `sediment serve` holds."""

    def subject(
        self,
        subject: str,
        *,
        scope: str | None = None,
        writer: Literal["person", "agent", "trusted_agent"] | None = None,
        speaker: str | None = None,
        share_personal: bool | None = None,
        also_read: Sequence[str] | None = None,
    ) -> SubjectMemory:
        """The memory of one person, team or agent.

        Args:
            scope: A project or an agent. Reads see it and "global"; "*" reads every scope.
            writer: Who calls remember, correct and the like. An agent can't overrule a person.
            speaker: Whom "I" means in a user's message that names nobody.
            share_personal: Keeps plainly personal facts in "global" rather than in the scope.
            also_read: Other subjects, such as a team, that recall, context and ask read too. Nothing writes to them.
        """
        return SubjectMemory(self, {"subject": subject, "scope": scope, "writer": writer, "speaker": speaker, "sharePersonal": share_personal, "alsoRead": also_read})

    def subjects(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        prefix: Literal[""] | str | None = None,
    ) -> SubjectsResult:
        """List the subjects that the key covers."""
        call = Call(SUBJECTS, {}, {"limit": limit, "cursor": cursor, "prefix": prefix})
        return self._send(call)

    def changes(
        self,
        *,
        after: str | None = None,
        limit: int | None = None,
        newest_first: bool | None = None,
    ) -> StoreChangesResult:
        """Follow what happens to memories, in every subject that the key covers.

        Args:
            after: A cursor, or "now" to skip the past. By default it reads from the start.
            newest_first: Reads back from the end, or from `after`.
        """
        call = Call(STORE_CHANGES, {}, {"after": after, "limit": limit, "newestFirst": newest_first})
        return self._send(call)

    def grant(self) -> GrantResult:
        """Say what the key may do, and to which subjects."""
        call = Call(GRANT, {}, {})
        return self._send(call)

    def delete_subject(
        self,
        subject: str,
        *,
        also_erase: DeleteSubjectAlsoErase | None = None,
        dry_run: bool | None = None,
        on_progress: OnProgress | None = None,
    ) -> DeleteSubjectResult:
        """Remove the subject, all that it holds and the keys that name it, beyond recovery.

        Args:
            also_erase: Their words in other subjects.
            dry_run: Report what would go, and delete nothing.
        """
        call = Call(DELETE_SUBJECT, {}, {"subject": subject, "alsoErase": also_erase, "dryRun": dry_run}, on_progress)
        return self._send(call)


class AsyncSubjectMemory:
    """One subject's memory, from `AsyncSediment.subject`."""

    def __init__(self, connection: AsyncConnection, subject: Mapping[str, object]) -> None:
        self._connection = connection
        self._subject = subject

    async def add(
        self,
        messages: str | Message | Mapping[str, Any] | Model | Sequence[Message | Mapping[str, Any] | Model],
        *,
        conversation: str | None = None,
        metadata: Mapping[str, str | float | bool | None] | None = None,
    ) -> AddResult:
        """Store messages. They are searchable at once, and become memories in the background."""
        call = Call(ADD, self._subject, {"messages": messages, "conversation": conversation, "metadata": metadata})
        return await self._connection._send(call)

    async def messages(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        where: Mapping[str, str | float | bool | Condition | None] | None = None,
        conversation: str | None = None,
        only_scope: str | None = None,
    ) -> MessagesResult:
        """List stored messages, conversation by conversation.

        Args:
            where: Metadata that a message, or the evidence of a memory, must have.
            conversation: Only this conversation, and the memories that rest on it.
            only_scope: One of the scopes in view.
        """
        call = Call(MESSAGES, self._subject, {"limit": limit, "cursor": cursor, "where": where, "conversation": conversation, "onlyScope": only_scope})
        return await self._connection._send(call)

    async def remember(
        self,
        text: str,
        *,
        kind: RememberKind | None = None,
        permanence: Permanence | None = None,
        tags: Sequence[str] | None = None,
        at: str | date | None = None,
        metadata: Mapping[str, str | float | bool | None] | None = None,
    ) -> RememberResult:
        """Keep a statement.

        Args:
            tags: Labels for the new memories, to filter by.
            at: An ISO 8601 date or time; UTC unless it has an offset.
        """
        call = Call(REMEMBER, self._subject, {"text": text, "kind": kind, "permanence": permanence, "tags": tags, "at": at, "metadata": metadata})
        return await self._connection._send(call)

    async def list(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        all: bool | None = None,
        states: Sequence[Literal["active", "resolved", "retracted"]] | None = None,
        search: str | None = None,
        where: Mapping[str, str | float | bool | Condition | None] | None = None,
        conversation: str | None = None,
        only_scope: str | None = None,
        kinds: Sequence[Kind] | None = None,
        tags: Sequence[str] | None = None,
        entity: str | None = None,
        vitality: Literal["fresh", "fading", "dormant"] | None = None,
        disputed: bool | None = None,
        as_of: str | date | None = None,
        known_at: str | date | None = None,
        now: str | date | None = None,
    ) -> ListResult:
        """List current memories, the most recently stated first.

        Args:
            all: Superseded, resolved, retracted and stale memories too.
            search: Words that the claim or its quotes must all have, in any form.
            where: Metadata that a message, or the evidence of a memory, must have.
            conversation: Only this conversation, and the memories that rest on it.
            only_scope: One of the scopes in view.
            kinds: Memories of any of these kinds.
            tags: Memories with any of these tags.
            entity: Memories that mention this person, place or thing.
            as_of: What was true then.
            known_at: What the store held then.
            now: An ISO 8601 date or time; UTC unless it has an offset.
        """
        call = Call(LIST, self._subject, {"limit": limit, "cursor": cursor, "all": all, "states": states, "search": search, "where": where, "conversation": conversation, "onlyScope": only_scope, "kinds": kinds, "tags": tags, "entity": entity, "vitality": vitality, "disputed": disputed, "asOf": as_of, "knownAt": known_at, "now": now})
        return await self._connection._send(call)

    async def consolidate(
        self,
        *,
        retry: bool | None = None,
        batched: bool | None = None,
        on_progress: OnProgress | None = None,
    ) -> ConsolidationReport:
        """Do all pending work now.

        Args:
            retry: Try failed and parked batches again now.
            batched: Leave new messages unread until there are enough of them, or a quiet spell has passed.
        """
        call = Call(CONSOLIDATE, self._subject, {"retry": retry, "batched": batched}, on_progress)
        return await self._connection._send(call)

    async def correct(
        self,
        id: str,
        text: str,
        *,
        reason: str | None = None,
        expected_change_id: str | None = None,
    ) -> Outcome:
        """Give a memory new words.

        Args:
            expected_change_id: Fail with change_conflict unless this is still the latest change.
        """
        call = Call(CORRECT, self._subject, {"id": id, "text": text, "reason": reason, "expectedChangeId": expected_change_id})
        return await self._connection._send(call)

    async def retract(
        self,
        id: str,
        *,
        reason: str | None = None,
        expected_change_id: str | None = None,
    ) -> Outcome:
        """Mark a memory as no longer true.

        Args:
            expected_change_id: Fail with change_conflict unless this is still the latest change.
        """
        call = Call(RETRACT, self._subject, {"id": id, "reason": reason, "expectedChangeId": expected_change_id})
        return await self._connection._send(call)

    async def resolve(
        self,
        id: str,
        *,
        reason: str | None = None,
        expected_change_id: str | None = None,
    ) -> Outcome:
        """Mark a memory as settled.

        Args:
            expected_change_id: Fail with change_conflict unless this is still the latest change.
        """
        call = Call(RESOLVE, self._subject, {"id": id, "reason": reason, "expectedChangeId": expected_change_id})
        return await self._connection._send(call)

    async def reopen(
        self,
        id: str,
        *,
        reason: str | None = None,
        expected_change_id: str | None = None,
    ) -> Outcome:
        """Make a resolved memory active again.

        Args:
            expected_change_id: Fail with change_conflict unless this is still the latest change.
        """
        call = Call(REOPEN, self._subject, {"id": id, "reason": reason, "expectedChangeId": expected_change_id})
        return await self._connection._send(call)

    async def confirm(self, id: str) -> Memory:
        """Say that a memory still holds."""
        call = Call(CONFIRM, self._subject, {"id": id})
        return await self._connection._send(call)

    async def feedback(self, id: str, verdict: Literal["helpful", "harmful"]) -> Memory:
        """Say how following a memory turned out."""
        call = Call(FEEDBACK, self._subject, {"id": id, "verdict": verdict})
        return await self._connection._send(call)

    async def separate(
        self,
        id: str,
        *,
        from_: str | None = None,
    ) -> Memory:
        """Take a memory out of a series or a dispute that it doesn't belong in.

        Args:
            from_: Part it from this memory only.
        """
        call = Call(SEPARATE, self._subject, {"id": id, "from": from_})
        return await self._connection._send(call)

    async def erase(
        self,
        *,
        memory_id: str | None = None,
        episode_id: str | None = None,
        conversation: str | None = None,
        external_id: str | None = None,
        document: str | None = None,
        speaker: str | None = None,
        where: Mapping[str, str | float | bool | None] | None = None,
        before: str | date | None = None,
        keep: Literal["memories"] | None = None,
        everything: Literal[True] | None = None,
        echoes: bool | None = None,
        dry_run: bool | None = None,
    ) -> EraseResult:
        """Remove text everywhere, beyond recovery.

        Args:
            external_id: One message of `conversation`.
            document: With its earlier versions.
            before: Messages said before this time.
            keep: With `before`: keep the memories and the quotes that they cite.
            echoes: Also erase assistants' and tools' retellings of what goes. A dry run lists them.
            dry_run: Report what would go, and erase nothing.
        """
        call = Call(ERASE, self._subject, {"memoryId": memory_id, "episodeId": episode_id, "conversation": conversation, "externalId": external_id, "document": document, "speaker": speaker, "where": where, "before": before, "keep": keep, "everything": everything, "echoes": echoes, "dryRun": dry_run})
        return await self._connection._send(call)

    async def recall(
        self,
        query: str,
        *,
        limit: int | None = None,
        now: str | date | None = None,
        as_of: str | date | None = None,
        known_at: str | date | None = None,
        where: Mapping[str, str | float | bool | Condition | None] | None = None,
        conversation: str | None = None,
        only_scope: str | None = None,
        kinds: Sequence[Kind] | None = None,
        tags: Sequence[str] | None = None,
        entity: str | None = None,
        vitality: Literal["fresh", "fading", "dormant"] | None = None,
        disputed: bool | None = None,
        only: Literal["memories", "episodes"] | None = None,
        explain: bool | None = None,
        expand: bool | None = None,
    ) -> RecallResult:
        """Find the memories and messages that bear on a query.

        Args:
            query: Plain words. Nothing in it is syntax.
            limit: The most hits to return; 10 by default.
            now: When the question is asked, which "last week" and decay depend on.
            as_of: Asks what was true at that time.
            known_at: Asks what the store held at that time.
            where: Metadata that a message, or the evidence of a memory, must have.
            conversation: Only this conversation, and the memories that rest on it.
            only_scope: One of the scopes in view.
            kinds: Memories of any of these kinds.
            tags: Memories with any of these tags.
            entity: Memories that mention this person, place or thing.
            explain: Says what each hit owes its score to.
            expand: Lets the language model, if there is one, reword the query.
        """
        call = Call(RECALL, self._subject, {"query": query, "limit": limit, "now": now, "asOf": as_of, "knownAt": known_at, "where": where, "conversation": conversation, "onlyScope": only_scope, "kinds": kinds, "tags": tags, "entity": entity, "vitality": vitality, "disputed": disputed, "only": only, "explain": explain, "expand": expand})
        return await self._connection._send(call)

    async def context(
        self,
        query: str | None = None,
        *,
        limit: int | None = None,
        now: str | date | None = None,
        as_of: str | date | None = None,
        known_at: str | date | None = None,
        where: Mapping[str, str | float | bool | Condition | None] | None = None,
        conversation: str | None = None,
        only_scope: str | None = None,
        kinds: Sequence[Kind] | None = None,
        tags: Sequence[str] | None = None,
        entity: str | None = None,
        vitality: Literal["fresh", "fading", "dormant"] | None = None,
        disputed: bool | None = None,
        only: Literal["memories", "episodes"] | None = None,
        explain: bool | None = None,
        expand: bool | None = None,
        tokens: int | None = None,
        characters: int | None = None,
        surface: bool | None = None,
    ) -> ContextResult:
        """Get text for a prompt, within a budget.

        Args:
            query: Plain words. Nothing in it is syntax.
            limit: The most hits to include; as many as fit by default.
            now: When the question is asked, which "last week" and decay depend on.
            as_of: Asks what was true at that time.
            known_at: Asks what the store held at that time.
            where: Metadata that a message, or the evidence of a memory, must have.
            conversation: Only this conversation, and the memories that rest on it.
            only_scope: One of the scopes in view.
            kinds: Memories of any of these kinds.
            tags: Memories with any of these tags.
            entity: Memories that mention this person, place or thing.
            explain: Says what each hit owes its score to.
            expand: Lets the language model, if there is one, reword the query.
            tokens: The budget; 2,000 by default.
            characters: A second budget, for hosts that count characters.
            surface: False leaves out the surface, for a reader who has it already.
        """
        call = Call(CONTEXT, self._subject, {"query": query, "limit": limit, "now": now, "asOf": as_of, "knownAt": known_at, "where": where, "conversation": conversation, "onlyScope": only_scope, "kinds": kinds, "tags": tags, "entity": entity, "vitality": vitality, "disputed": disputed, "only": only, "explain": explain, "expand": expand, "tokens": tokens, "characters": characters, "surface": surface})
        return await self._connection._send(call)

    async def ask(
        self,
        question: str,
        *,
        limit: int | None = None,
        now: str | date | None = None,
        as_of: str | date | None = None,
        known_at: str | date | None = None,
        where: Mapping[str, str | float | bool | Condition | None] | None = None,
        conversation: str | None = None,
        only_scope: str | None = None,
        kinds: Sequence[Kind] | None = None,
        tags: Sequence[str] | None = None,
        entity: str | None = None,
        vitality: Literal["fresh", "fading", "dormant"] | None = None,
        disputed: bool | None = None,
        only: Literal["memories", "episodes"] | None = None,
        explain: bool | None = None,
        expand: bool | None = None,
        searches: int | None = None,
        schema: Mapping[str, Any] | Model | None = None,
        on_progress: OnProgress | None = None,
    ) -> AskResult:
        """Answer a question from what is recalled, with citations.

        Args:
            question: A question in plain words.
            limit: The most hits to answer from; 20 by default.
            now: When the question is asked, which "last week" and decay depend on.
            as_of: Asks what was true at that time.
            known_at: Asks what the store held at that time.
            where: Metadata that a message, or the evidence of a memory, must have.
            conversation: Only this conversation, and the memories that rest on it.
            only_scope: One of the scopes in view.
            kinds: Memories of any of these kinds.
            tags: Memories with any of these tags.
            entity: Memories that mention this person, place or thing.
            explain: Also returns the hits, with what each owes its score to.
            expand: Lets the language model, if there is one, reword the query.
            searches: How many more searches a language model may ask for; 6 by default.
            schema: A JSON Schema for `value`. It needs a language model.
        """
        call = Call(ASK, self._subject, {"question": question, "limit": limit, "now": now, "asOf": as_of, "knownAt": known_at, "where": where, "conversation": conversation, "onlyScope": only_scope, "kinds": kinds, "tags": tags, "entity": entity, "vitality": vitality, "disputed": disputed, "only": only, "explain": explain, "expand": expand, "searches": searches, "schema": schema}, on_progress)
        return await self._connection._send(call)

    async def profile(
        self,
        *,
        on_progress: OnProgress | None = None,
    ) -> ProfileResult:
        """Read the fields of the server's profile, filled in from current memories."""
        call = Call(PROFILE, self._subject, {}, on_progress)
        return await self._connection._send(call)

    async def show(
        self,
        id: str,
        *,
        change_id: str | None = None,
    ) -> Memory:
        """Read one memory."""
        call = Call(SHOW, self._subject, {"id": id, "changeId": change_id})
        return await self._connection._send(call)

    async def history(
        self,
        id: str,
        *,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> HistoryResult:
        """List a memory's changes, and the values before and after it."""
        call = Call(HISTORY, self._subject, {"id": id, "limit": limit, "cursor": cursor})
        return await self._connection._send(call)

    async def episodes(
        self,
        id: str,
        *,
        around: int | None = None,
    ) -> EpisodesResult:
        """Read one message, among the turns around it.

        Args:
            around: How many turns of its conversation to add on each side.
        """
        call = Call(EPISODES, self._subject, {"id": id, "around": around})
        return await self._connection._send(call)

    async def changes(
        self,
        *,
        after: str | None = None,
        limit: int | None = None,
        newest_first: bool | None = None,
    ) -> ChangesResult:
        """Follow what happens to memories, oldest first.

        Args:
            after: A cursor, or "now" to skip the past. By default it reads from the start.
            newest_first: Reads back from the end, or from `after`.
        """
        call = Call(CHANGES, self._subject, {"after": after, "limit": limit, "newestFirst": newest_first})
        return await self._connection._send(call)

    async def sessions(
        self,
        *,
        limit: int | None = None,
    ) -> SessionsResult:
        """List the scope's recent coding sessions, with where each stopped."""
        call = Call(SESSIONS, self._subject, {"limit": limit})
        return await self._connection._send(call)

    async def status(self) -> StatusResult:
        """Count what the subject holds, and what work waits."""
        call = Call(STATUS, self._subject, {})
        return await self._connection._send(call)

    async def surface(self) -> SurfaceResult:
        """Read what an agent is told unprompted."""
        call = Call(SURFACE, self._subject, {})
        return await self._connection._send(call)

    async def candidates(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        statuses: Sequence[Literal["pending", "held", "stale"]] | None = None,
    ) -> CandidatesResult:
        """List the candidates that wait, each with what it would replace.

        Args:
            statuses: All three by default.
        """
        call = Call(CANDIDATES, self._subject, {"limit": limit, "cursor": cursor, "statuses": statuses})
        return await self._connection._send(call)

    async def candidate(self, id: str) -> ReviewItem:
        """Read one candidate."""
        call = Call(CANDIDATE, self._subject, {"id": id})
        return await self._connection._send(call)

    async def decide(self, id: str, decision: ApplyDecision | CloseDecision | RereadDecision) -> DecideResult:
        """Apply, close or reread a candidate."""
        call = Call(DECIDE, self._subject, {"id": id, "decision": decision})
        return await self._connection._send(call)

    async def settle(
        self,
        id: str,
        *,
        reason: str | None = None,
    ) -> SettleResult:
        """End a dispute in this memory's favour."""
        call = Call(SETTLE, self._subject, {"id": id, "reason": reason})
        return await self._connection._send(call)

    async def propose(
        self,
        id: str,
        intent: Literal["revise", "resolve", "retract", "reopen"],
        *,
        reason: str | None = None,
        expected_change_id: str | None = None,
        text: str | None = None,
    ) -> Candidate:
        """Stage a change, and leave it to the decider.

        Args:
            expected_change_id: Fail with change_conflict unless this is still the latest change.
            text: The new wording, for revise.
        """
        call = Call(PROPOSE, self._subject, {"id": id, "reason": reason, "expectedChangeId": expected_change_id, "intent": intent, "text": text})
        return await self._connection._send(call)

    async def start_job(
        self,
        *,
        limit: int | None = None,
    ) -> Job | None:
        """Fix a batch of candidates for your own agent."""
        call = Call(START_JOB, self._subject, {"limit": limit})
        return await self._connection._send(call)

    async def job(self, id: str) -> Job:
        """Read a job."""
        call = Call(JOB, self._subject, {"id": id})
        return await self._connection._send(call)

    async def cancel_job(self, id: str) -> Job:
        """End an open job without a result."""
        call = Call(CANCEL_JOB, self._subject, {"id": id})
        return await self._connection._send(call)

    async def call_tool(self, name: str, input: Any | None = None) -> dict[str, Any]:
        """Run one of the seven staging tools. Its refusals and conflicts come back as data.

        Args:
            input: The tool's input.
        """
        call = Call(CALL_TOOL, self._subject, {"name": name, "input": input})
        return await self._connection._send(call)

    async def timeline(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        entity: str | None = None,
        after: str | date | None = None,
        before: str | date | None = None,
    ) -> TimelineResult:
        """List events and dated changes, the latest first.

        Args:
            after: From this time on.
            before: An ISO 8601 date or time; UTC unless it has an offset.
        """
        call = Call(TIMELINE, self._subject, {"limit": limit, "cursor": cursor, "entity": entity, "after": after, "before": before})
        return await self._connection._send(call)

    async def entities(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        search: str | None = None,
        type: EntityType | None = None,
    ) -> EntitiesResult:
        """List the people, places and things that memories mention.

        Args:
            search: Part of a name or an alias.
        """
        call = Call(ENTITIES, self._subject, {"limit": limit, "cursor": cursor, "search": search, "type": type})
        return await self._connection._send(call)

    async def entity(self, name: str) -> EntityResult:
        """Read one entity, by a name or its id, with its relations."""
        call = Call(ENTITY, self._subject, {"name": name})
        return await self._connection._send(call)

    async def merge(self, name: str, into: str) -> Entity:
        """Make a name stand for another entity."""
        call = Call(MERGE, self._subject, {"name": name, "into": into})
        return await self._connection._send(call)

    async def unmerge(self, name: str) -> Entity:
        """Undo a merge, or drop an alias."""
        call = Call(UNMERGE, self._subject, {"name": name})
        return await self._connection._send(call)

    async def move(self, id: str, to: str) -> Memory:
        """Move a memory to another scope."""
        call = Call(MOVE, self._subject, {"id": id, "to": to})
        return await self._connection._send(call)

    async def upkeep(
        self,
        *,
        on_progress: OnProgress | None = None,
    ) -> UpkeepResult:
        """Order events, draw insights and fold old events into summaries."""
        call = Call(UPKEEP, self._subject, {}, on_progress)
        return await self._connection._send(call)

    async def reread(
        self,
        *,
        dry_run: bool | None = None,
        on_progress: OnProgress | None = None,
    ) -> RereadResult:
        """Read the stored messages again with the present engine.

        Args:
            dry_run: Reports what would change, and changes nothing.
        """
        call = Call(REREAD, self._subject, {"dryRun": dry_run}, on_progress)
        return await self._connection._send(call)

    async def predicates(self) -> PredicatesResult:
        """List the registry of predicates."""
        call = Call(PREDICATES, self._subject, {})
        return await self._connection._send(call)

    async def define_predicate(
        self,
        name: str,
        *,
        aliases: Sequence[str] | None = None,
        cardinality: Literal["one", "many"] | None = None,
        temporal: bool | None = None,
        edge: Literal["narrative", "structural"] | None = None,
        permanence: Permanence | None = None,
    ) -> DefinePredicateResult:
        """Add a predicate, or replace the one of that name.

        Args:
            temporal: Each value is an observation with a time, and replaces none.
        """
        call = Call(DEFINE_PREDICATE, self._subject, {"name": name, "aliases": aliases, "cardinality": cardinality, "temporal": temporal, "edge": edge, "permanence": permanence})
        return await self._connection._send(call)

    async def import_(
        self,
        source: Source,
        *,
        format: Format | None = None,
        dry_run: bool | None = None,
        document: str | None = None,
        conversation: str | None = None,
        metadata: Mapping[str, str | float | bool | None] | None = None,
        me: str | None = None,
        date_order: Literal["dmy", "mdy", "ymd"] | None = None,
        time_zone: str | None = None,
        headless: bool | None = None,
        encoding: str | None = None,
        name: str | None = None,
        on_progress: OnProgress | None = None,
    ) -> ImportResult:
        """Add the history in a file or a ZIP, or a version of a document.

        Args:
            format: By default it is told from the content.
            dry_run: Count what would be added, and write nothing.
            document: Stores one PDF, web page, note or text under this name, in place of its earlier version.
            conversation: The conversation of messages whose file names none.
            metadata: Added to every episode.
            me: The participant of a chat, or the user id of a dump, who is the user.
            date_order: How to read a date such as 03/04/2026.
            time_zone: Where times without an offset of their own were said. UTC by default.
            headless: Learn from headless runs of coding agents too, such as `claude -p`.
            encoding: By default it is told from the bytes.
            name: The file's name.
        """
        call = Call(IMPORT, self._subject, {"format": format, "dryRun": dry_run, "document": document, "conversation": conversation, "metadata": metadata, "me": me, "dateOrder": date_order, "timeZone": time_zone, "headless": headless, "encoding": encoding, "name": name}, on_progress)
        return await self._connection._upload(call, source)

    async def documents(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> DocumentsResult:
        """List the documents, by name."""
        call = Call(DOCUMENTS, self._subject, {"limit": limit, "cursor": cursor})
        return await self._connection._send(call)

    async def export(
        self,
        destination: Destination,
        *,
        format: Literal["jsonl", "markdown", "agents"] | None = None,
    ) -> ExportResult:
        """Download the whole subject.

        Args:
            format: `jsonl`, the default, can be imported again. `markdown` is for people to read, and `agents` is one scope's rules and lessons, for an AGENTS.md.
        """
        call = Call(EXPORT, self._subject, {"format": format})
        return await self._connection._download(call, destination)

    async def extraction_prompt(self) -> ExtractionPromptResult | None:
        """Get the prompt for the next unread messages, to run on a model of your own."""
        call = Call(EXTRACTION_PROMPT, self._subject, {})
        return await self._connection._send(call)

    async def apply_extraction(
        self,
        reply: str | Mapping[str, Any] | Model,
        *,
        episode_ids: Sequence[str] | None = None,
        on_progress: OnProgress | None = None,
    ) -> ConsolidationReport:
        """Check and decide an extraction that was written elsewhere.

        Args:
            reply: An object with new_facts, updated_facts, new_rules and confirmations, or a model's text that holds one.
            episode_ids: The messages that the writer read. They leave the queue. By default, those behind its accepted items.
        """
        call = Call(APPLY_EXTRACTION, self._subject, {"reply": reply, "episodeIds": episode_ids}, on_progress)
        return await self._connection._send(call)

    async def usage(
        self,
        *,
        days: int | None = None,
    ) -> UsageResult:
        """Count language-model calls and tokens.

        Args:
            days: How many UTC days to count, today included.
        """
        call = Call(USAGE, self._subject, {"days": days})
        return await self._connection._send(call)


class AsyncSediment(AsyncConnection):
    """A store that `sediment serve` holds."""

    def subject(
        self,
        subject: str,
        *,
        scope: str | None = None,
        writer: Literal["person", "agent", "trusted_agent"] | None = None,
        speaker: str | None = None,
        share_personal: bool | None = None,
        also_read: Sequence[str] | None = None,
    ) -> AsyncSubjectMemory:
        """The memory of one person, team or agent.

        Args:
            scope: A project or an agent. Reads see it and "global"; "*" reads every scope.
            writer: Who calls remember, correct and the like. An agent can't overrule a person.
            speaker: Whom "I" means in a user's message that names nobody.
            share_personal: Keeps plainly personal facts in "global" rather than in the scope.
            also_read: Other subjects, such as a team, that recall, context and ask read too. Nothing writes to them.
        """
        return AsyncSubjectMemory(self, {"subject": subject, "scope": scope, "writer": writer, "speaker": speaker, "sharePersonal": share_personal, "alsoRead": also_read})

    async def subjects(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        prefix: Literal[""] | str | None = None,
    ) -> SubjectsResult:
        """List the subjects that the key covers."""
        call = Call(SUBJECTS, {}, {"limit": limit, "cursor": cursor, "prefix": prefix})
        return await self._send(call)

    async def changes(
        self,
        *,
        after: str | None = None,
        limit: int | None = None,
        newest_first: bool | None = None,
    ) -> StoreChangesResult:
        """Follow what happens to memories, in every subject that the key covers.

        Args:
            after: A cursor, or "now" to skip the past. By default it reads from the start.
            newest_first: Reads back from the end, or from `after`.
        """
        call = Call(STORE_CHANGES, {}, {"after": after, "limit": limit, "newestFirst": newest_first})
        return await self._send(call)

    async def grant(self) -> GrantResult:
        """Say what the key may do, and to which subjects."""
        call = Call(GRANT, {}, {})
        return await self._send(call)

    async def delete_subject(
        self,
        subject: str,
        *,
        also_erase: DeleteSubjectAlsoErase | None = None,
        dry_run: bool | None = None,
        on_progress: OnProgress | None = None,
    ) -> DeleteSubjectResult:
        """Remove the subject, all that it holds and the keys that name it, beyond recovery.

        Args:
            also_erase: Their words in other subjects.
            dry_run: Report what would go, and delete nothing.
        """
        call = Call(DELETE_SUBJECT, {}, {"subject": subject, "alsoErase": also_erase, "dryRun": dry_run}, on_progress)
        return await self._send(call)
