# Generated from the OpenAPI document by `npm run generate`. Do not edit.
"""What the methods take and give. Each is a plain dict, with the keys of the JSON."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, Literal, NotRequired, TypedDict


ErrorCode = Literal["invalid_input", "limit_exceeded", "unknown_format", "not_found", "invalid_evidence", "untrusted_source", "needs_review", "change_conflict", "candidate_decision_conflict", "candidate_resolved", "invalid_state_transition", "stale_cursor", "job_conflict", "result_rejected", "lease_lost", "model_unavailable", "model_denied", "model_output", "model_truncated", "budget_exceeded", "storage_unavailable", "storage_busy", "storage_full", "schema_too_new", "unauthorized", "forbidden", "rate_limited", "unavailable", "aborted", "internal"]


class DocumentPlace(TypedDict):
    name: str
    heading: str | None
    """The headings above the words, joined by " > "."""
    page: int | None
    """In a PDF, counted from 1."""


Origin = Literal["human", "model", "tool", "instruction", "import"]


class Evidence(TypedDict):
    subject: NotRequired[str]
    """Only in an answer, with `alsoRead`: whose words they are."""
    episodeId: str
    externalId: str | None
    conversation: str | None
    quote: str
    start: int
    """Where the quote begins in the episode's text, in UTF-16 code units."""
    end: int
    speaker: str | None
    at: str | None
    origin: Origin
    context: bool
    """The words only help to read another quote, as a question does its answer."""
    document: NotRequired[DocumentPlace]


Kind = Literal["fact", "event", "relation", "preference", "constraint", "decision", "working_assumption", "open_question", "lesson", "rule", "insight", "summary"]


class ChangeRef(TypedDict):
    memoryId: str
    changeId: str


Basis = Literal["stated", "reported", "observed", "derived", "imported"]


Precision = Literal["year", "month", "week", "day", "time"]


Permanence = Literal["permanent", "stable", "standard", "volatile", "ephemeral"]


class Memory(TypedDict):
    id: str
    changeId: str
    scope: str
    kind: Kind
    state: Literal["active", "resolved", "retracted"]
    claim: str
    body: str | None
    whyUseful: str | None
    changeReason: str
    previousChangeId: str | None
    sourceCandidateIds: list[str]
    derivedFrom: list[ChangeRef]
    evidence: list[Evidence]
    """Newest first, and context last."""
    basis: Basis
    entity: str | None
    predicate: str | None
    value: str | None
    objectEntity: str | None
    current: bool
    """Active, and not superseded."""
    validFrom: str | None
    validTo: str | None
    precision: Precision | None
    """Set when the words gave `validFrom`."""
    dateEstimated: bool
    """A model gave `validFrom`, and code could not confirm it."""
    supersededBy: str | None
    disputed: bool
    disputedWith: list[str]
    questioned: bool
    """A change to it is held for review."""
    unverified: bool
    """It was applied in spite of a doubt, and nobody has said it again."""
    stale: bool
    """A source of this insight or summary has changed."""
    permanence: Permanence
    importance: float
    valence: float
    tags: list[str]
    concepts: list[str]
    strength: float
    """Confidence after decay, from 0 to 1."""
    vitality: Literal["fresh", "fading", "dormant"]
    lastConfirmedAt: str
    helpful: int
    harmful: int
    maturity: Literal["candidate", "established", "proven", "anti_pattern"] | None
    """For rules only."""
    recordedAt: str


Role = Literal["user", "assistant", "system", "developer", "tool", "function"]


class Episode(TypedDict):
    id: str
    externalId: str | None
    scope: str
    conversation: str | None
    position: int
    role: Role
    speaker: str | None
    origin: Origin
    text: str
    at: str | None
    recordedAt: str
    metadata: dict[str, str | float | bool | None]
    document: NotRequired[DocumentPlace]


Explanation = dict[str, float]


class EpisodeHit(TypedDict):
    type: Literal["episode"]
    subject: NotRequired[str]
    """With `alsoRead`: whose it is."""
    score: float
    """Higher is better. Comparable only within one result."""
    explanation: NotRequired[Explanation]
    """With `explain`: what each signal added to the score."""
    text: str
    """The message, or the passage that matched if it is long."""
    outdated: bool
    """Something that it states no longer holds."""
    episode: Episode


class MemoryHit(TypedDict):
    type: Literal["memory"]
    subject: NotRequired[str]
    """With `alsoRead`: whose it is."""
    score: float
    """Higher is better. Comparable only within one result."""
    explanation: NotRequired[Explanation]
    """With `explain`: what each signal added to the score."""
    text: str
    """The claim."""
    memory: Memory


Hit = EpisodeHit | MemoryHit


Producer = Literal["extractor", "person", "agent", "trusted_agent", "importer", "upkeep"]


EntityType = Literal["person", "organization", "location", "project", "other"]


class CandidateDraftMention(TypedDict):
    name: str
    type: EntityType
    aliases: NotRequired[list[str]]


class CandidateDraft(TypedDict):
    kind: Kind
    claim: str
    body: NotRequired[str]
    whyUseful: NotRequired[str]
    entity: NotRequired[str]
    """Whose attribute this is: a speaker, "user", or another name."""
    predicate: NotRequired[str]
    """The attribute, in snake case. It need not be registered."""
    value: NotRequired[str]
    objectEntity: NotRequired[str]
    cardinality: NotRequired[Literal["one", "many"]]
    """How many values the wording allows at once."""
    negated: NotRequired[bool]
    marksChange: NotRequired[bool]
    """The words say that an earlier value no longer holds."""
    personal: NotRequired[bool]
    """About the person, whatever project they are working on."""
    validAt: NotRequired[str]
    """When it became true or happened: the start of that period."""
    precision: NotRequired[Precision]
    dateEstimated: NotRequired[bool]
    """A model gave `validAt`, and code could not confirm it."""
    unverified: NotRequired[bool]
    """It was applied in spite of a doubt about its evidence."""
    permanence: NotRequired[Permanence]
    importance: NotRequired[float]
    valence: NotRequired[float]
    tags: NotRequired[list[str]]
    concepts: NotRequired[list[str]]
    mentions: NotRequired[list[CandidateDraftMention]]


class CandidateProposal(TypedDict):
    intent: Literal["revise", "resolve", "retract", "reopen"]
    memoryId: str
    expectedChangeId: str
    changeReason: str


class Candidate(TypedDict):
    id: str
    scope: str
    producer: Producer
    draft: CandidateDraft
    evidence: list[Evidence]
    proposal: CandidateProposal | None
    follows: list[str]
    """Memories of whose attribute this is another value."""
    confirms: str | None
    """A memory that the evidence repeats."""
    refines: NotRequired[str]
    """A memory that this states more exactly."""
    derivedFrom: list[ChangeRef]
    status: Literal["pending", "held", "stale", "resolved"]
    holdReason: str | None
    createdAt: str


OutcomeAction = Literal["applied", "discarded", "invalid", "duplicate", "already_covered", "held"]


Operation = Literal["create", "revise", "resolve", "retract", "reopen", "confirm", "reference"]


class OutcomeAffected(TypedDict):
    memoryId: str
    changeId: str
    operation: Operation


class Outcome(TypedDict):
    candidateId: str
    action: OutcomeAction
    reason: str
    affected: list[OutcomeAffected]
    surfaceDirty: bool
    claim: str


class MessageContent(TypedDict):
    type: str
    text: NotRequired[str]


class Message(TypedDict):
    id: NotRequired[str | float | None]
    """Unique in its conversation. A replay adds nothing; new text under a known id is an edit."""
    role: Role
    name: NotRequired[str | None]
    """The speaker, whom "I" refers to."""
    content: str | Sequence[MessageContent] | None
    at: NotRequired[str | date | None]
    """When it was said."""
    metadata: NotRequired[Mapping[str, str | float | bool | None]]


ReviewItemReceiptAction = Literal["applied", "discarded", "invalid", "duplicate", "already_covered"]


class ReviewItemReceipt(TypedDict):
    candidateId: str
    action: ReviewItemReceiptAction
    reason: str
    affected: list[OutcomeAffected]
    surfaceDirty: bool


class ReviewItem(TypedDict):
    id: str
    scope: str
    producer: Producer
    draft: CandidateDraft
    evidence: list[Evidence]
    proposal: CandidateProposal | None
    follows: list[str]
    """Memories of whose attribute this is another value."""
    confirms: str | None
    """A memory that the evidence repeats."""
    refines: NotRequired[str]
    """A memory that this states more exactly."""
    derivedFrom: list[ChangeRef]
    status: Literal["pending", "held", "stale", "resolved"]
    holdReason: str | None
    createdAt: str
    target: Memory | None
    """The memory that its proposal would change, as it stands now."""
    repeats: Memory | None
    """A memory that says the same."""
    replaces: list[Memory]
    """Current values of the same attribute. The later one will hold."""
    contradicts: list[Memory]
    """Current memories that it would be in dispute with."""
    receipt: ReviewItemReceipt | None
    """Set once it is decided."""


class EntityMerged(TypedDict):
    id: str
    name: str
    type: EntityType


class Entity(TypedDict):
    id: str
    name: str
    type: EntityType
    aliases: list[str]
    """Its other names, those of merged entities among them."""
    merged: list[EntityMerged]
    """Entities that were merged into it, and can be unmerged."""
    memories: int
    """How many current memories mention it."""


JobStatus = Literal["open", "accepted", "incomplete", "failed", "cancelled"]


class JobInput(TypedDict):
    subject_id: str
    candidate_ids: list[str]


class JobSurface(TypedDict):
    state: Literal["failed", "stale", "ungenerated", "ready"]
    revision: int
    """The state of memory that this outcome is for."""


class JobResult(TypedDict):
    subject_id: str
    candidate_ids: list[str]
    status: Literal["accepted", "incomplete"]
    unresolved_candidate_ids: list[str]
    """Stale proposals, and candidates held for a person."""
    surface: JobSurface


class Job(TypedDict):
    id: str
    scope: str
    status: JobStatus
    input: JobInput
    result: JobResult | None
    createdAt: str
    endedAt: str | None


FeedItemType = Literal["created", "revised", "confirmed", "superseded", "stale", "restored", "disputed", "settled", "resolved", "reopened", "retracted", "moved", "erased", "held", "reviewed", "expired"]


class FeedItem(TypedDict):
    id: str
    cursor: str
    """Give it as `after` to read on from this item."""
    type: FeedItemType
    subject: str
    memoryId: str | None
    """Null for `held`, `reviewed` and `expired`."""
    changeId: str | None
    """The memory's latest change at the time."""
    candidateId: str | None
    """For `held` and `reviewed`."""
    at: str


class ConsolidationReportReason(TypedDict):
    reason: str
    count: int


class ConsolidationReportFailedBatch(TypedDict):
    id: str
    episodes: int
    attempts: int
    parked: bool
    """It has had all its attempts, and waits to be retried by hand."""
    retryAt: str | None
    error: str


class ConsolidationReportPaused(TypedDict):
    code: ErrorCode
    message: str


class ConsolidationReport(TypedDict):
    episodes: int
    """Messages read."""
    applied: int
    """Memories created or changed."""
    duplicates: int
    """Repeats of what was known."""
    held: int
    """Candidates that wait for review."""
    rejected: int
    """Candidates that failed a check or were discarded."""
    reasons: list[ConsolidationReportReason]
    """Why candidates were held or rejected."""
    embedded: int
    pending: int
    """Messages still to be read."""
    waitMs: NotRequired[int]
    """With `batched`: how long they still wait, unless more arrive."""
    failedBatches: list[ConsolidationReportFailedBatch]
    paused: ConsolidationReportPaused | None
    """Why the work stopped early."""
    notices: list[str]


class Failure(TypedDict):
    error: ConsolidationReportPaused


class SubjectsItem(TypedDict):
    id: str
    createdAt: str


class SubjectsResult(TypedDict):
    items: list[SubjectsItem]
    nextCursor: str | None


class StoreChangesResult(TypedDict):
    items: list[FeedItem]
    """Oldest first. Fewer than `limit` means that there are no more yet."""
    nextCursor: str
    """Give it as `after` in the next call. A feed has no end, so it is never null."""


class GrantResult(TypedDict):
    access: Literal["read", "write"]
    """Writing includes reading."""
    subjects: list[str]
    """Subjects by their whole names."""
    prefixes: list[Literal[""] | str]
    """Subjects by the start of their names. The empty prefix covers all."""


class AddResult(TypedDict):
    added: int
    skipped: int
    """Known already, erased before, or empty."""
    episodeIds: list[str]
    notices: NotRequired[list[str]]
    """What was left out of a message, or not understood in it."""


Condition = TypedDict("Condition", {
    "in": NotRequired[Sequence[str | float | bool | None]],
    "not": NotRequired[str | float | bool | Sequence[str | float | bool | None] | None],
    "gt": NotRequired[float | str],
    "gte": NotRequired[float | str],
    "lt": NotRequired[float | str],
    "lte": NotRequired[float | str],
})


class MessagesResult(TypedDict):
    items: list[Episode]
    nextCursor: str | None


RememberKind = Literal["fact", "event", "relation", "preference", "constraint", "decision", "working_assumption", "open_question", "lesson", "rule"]


class RememberResult(TypedDict):
    episodeId: str
    results: list[Outcome]


class ListResult(TypedDict):
    items: list[Memory]
    nextCursor: str | None


class EraseRestored(TypedDict):
    id: str
    claim: str


class EraseEcho(TypedDict):
    id: str
    text: str


class EraseResult(TypedDict):
    episodes: int
    """Messages erased whole."""
    trimmedEpisodes: int
    """Messages that lost some of their words."""
    memories: int
    memoryIds: list[str]
    candidates: int
    restored: list[EraseRestored]
    """Older values that became current again."""
    echoes: list[EraseEcho]
    """Messages that only retell what goes. Listed in a dry run, and erased with `echoes`."""
    scrubPending: bool
    """The text can't be read, but its bytes are still in SQLite's files. They are cleared later, unasked."""
    notices: list[str]


class RecallResult(TypedDict):
    hits: list[Hit]
    """Best first."""
    notices: list[str]
    """Says so when the search was degraded."""


class ContextResult(TypedDict):
    text: str
    """Ready for a prompt. Empty when there is nothing to tell."""
    tokens: int
    hits: list[Hit]
    """The hits that the text shows, best first."""
    notices: list[str]
    """Says so when the search was degraded."""


class AskResult(TypedDict):
    answer: str
    value: NotRequired[Any]
    """With `schema`: the answer in that shape. An abstention has none."""
    abstain: bool
    """What is remembered does not settle the question, and `answer` only says so."""
    citations: list[Evidence]
    """The words that the answer rests on. Empty only in an abstention."""
    confidence: float
    """From 0 to 1. A rough guide, not a probability."""
    rationale: str
    notices: list[str]
    """Says so when the search or the reading was degraded, or the answer is disputed."""
    hits: NotRequired[list[Hit]]
    """With `explain`: what was recalled."""


class ProfileField(TypedDict):
    value: str | list[str]
    """A list, for a field of many values."""
    memoryIds: list[str]
    """The memories that give the value."""
    citations: list[Evidence]
    """The latest words behind each of those memories."""


class ProfileResult(TypedDict):
    fields: dict[str, ProfileField | None]
    """Every defined field. It is null where no current memory settles it."""
    notices: list[str]
    """Says so when the search or the reading was degraded."""


class HistoryResult(TypedDict):
    items: list[Memory]
    nextCursor: str | None


class EpisodesResult(TypedDict):
    items: list[Episode]


class ChangesResult(TypedDict):
    items: list[FeedItem]
    """Oldest first. Fewer than `limit` means that there are no more yet."""
    nextCursor: str
    """Give it as `after` in the next call. A feed has no end, so it is never null."""


class SessionsItem(TypedDict):
    conversation: str
    scope: str
    branch: str | None
    """The branch on which it ended."""
    request: Episode
    """The first prompt that names something, or else its last message."""
    last: Episode
    """The last message of the user or the agent."""
    files: list[str]
    """Those that it edited, the latest first."""
    todos: list[str]
    """Those that it left open."""
    failing: list[str]
    """The commands that it left failing."""


class SessionsResult(TypedDict):
    items: list[SessionsItem]


class StatusResult(TypedDict):
    episodes: int
    memories: int
    """Current ones."""
    pendingEpisodes: int
    """Searchable, but not yet read for memories."""
    pendingCandidates: int
    heldCandidates: int
    """Waiting for a person."""
    failedBatches: list[ConsolidationReportFailedBatch]
    pausedBy: NotRequired[ErrorCode]
    """The model's failure that holds the waiting work up."""
    scopes: list[str]


Caution = Literal["disputed", "questioned", "unverified", "reported", "anti_pattern"]


class SurfacePoint(TypedDict):
    text: str
    sources: list[ChangeRef]
    """The exact changes that it rests on."""
    scope: str
    cautions: list[Caution]


class SurfaceResult(TypedDict):
    state: Literal["failed", "stale", "ungenerated", "ready"]
    """Unless it is ready, the points are current claims as they stand."""
    text: str
    """The points as a Markdown list."""
    points: list[SurfacePoint]
    builtAt: str | None
    """Set when it is ready."""
    failure: str | None
    """Set when it has failed."""


class CandidatesResult(TypedDict):
    items: list[ReviewItem]
    nextCursor: str | None


class ApplyDecision(TypedDict):
    action: Literal["apply"]
    claim: NotRequired[str]
    """Apply it in these words instead."""
    kind: NotRequired[Kind]
    reason: NotRequired[str]


class CloseDecision(TypedDict):
    action: Literal["discarded", "invalid", "duplicate", "already_covered"]
    reason: str
    memoryId: NotRequired[str]
    """For duplicate and already_covered: the memory that says it."""


class RereadDecision(TypedDict):
    action: Literal["reread"]


class DecideResult(TypedDict):
    candidateId: str
    action: OutcomeAction
    reason: str
    affected: list[OutcomeAffected]
    surfaceDirty: bool
    claim: str
    freshCandidateId: NotRequired[str]
    """What a reread staged, if the evidence still held."""


class SettleResult(TypedDict):
    results: list[Outcome]
    """One for each memory that disputed it."""


class TimelineItem(TypedDict):
    date: str | None
    """The day on which it happened or began, or else was told."""
    stated: bool
    """The words gave the date; `memory.precision` says how exactly. If not, it is the message's."""
    happensAfter: list[str]
    """Events of the same entity that came just before it."""
    memory: Memory


class TimelineResult(TypedDict):
    items: list[TimelineItem]
    nextCursor: str | None


class EntitiesResult(TypedDict):
    items: list[Entity]
    nextCursor: str | None


EntityRelation = TypedDict("EntityRelation", {
    "from": EntityMerged,
    "predicate": str,
    "to": EntityMerged,
    "memoryId": str,
    "claim": str,
})


class EntityNeighbour(TypedDict):
    id: str
    name: str
    type: EntityType
    memoryIds: list[str]


class EntityResult(TypedDict):
    id: str
    name: str
    type: EntityType
    aliases: list[str]
    """Its other names, those of merged entities among them."""
    merged: list[EntityMerged]
    """Entities that were merged into it, and can be unmerged."""
    memories: int
    """How many current memories mention it."""
    relations: list[EntityRelation]
    neighbours: list[EntityNeighbour]
    """Entities that share current memories with it, the closest first."""


class UpkeepResult(TypedDict):
    insights: int
    """Drawn or revised."""
    summaries: int
    ordered: int
    """Events that were placed among others."""
    stale: int
    """Insights and summaries whose sources changed since the last upkeep."""
    held: int
    """Candidates that wait for review."""
    rejected: int
    """Candidates that failed a check or were discarded."""
    reasons: list[ConsolidationReportReason]
    """Why candidates were held or rejected."""
    notices: list[str]


class RereadChange(TypedDict):
    action: Literal["retire", "add"]
    claim: str
    memoryId: str | None


class RereadResult(TypedDict):
    dryRun: bool
    resumed: bool
    """It went on from where an interrupted run had stopped."""
    episodes: int
    """Messages that were read again."""
    kept: int
    """Memories that the present engine makes too."""
    retired: int
    added: int
    """Claims that it had not made before. Some turn out to repeat a memory."""
    changes: list[RereadChange]
    """The first 1,000."""
    notices: list[str]


class PredicatesItem(TypedDict):
    name: str
    aliases: NotRequired[list[str]]
    cardinality: NotRequired[Literal["one", "many"]]
    temporal: NotRequired[bool]
    """Each value is an observation with a time, and replaces none."""
    edge: NotRequired[Literal["narrative", "structural"] | None]
    permanence: NotRequired[Permanence]


class PredicatesResult(TypedDict):
    items: list[PredicatesItem]


class DefinePredicateResult(TypedDict):
    name: str
    aliases: NotRequired[list[str]]
    cardinality: NotRequired[Literal["one", "many"]]
    temporal: NotRequired[bool]
    """Each value is an observation with a time, and replaces none."""
    edge: NotRequired[Literal["narrative", "structural"] | None]
    permanence: NotRequired[Permanence]


Format = Literal["sediment", "chatgpt", "claude-ai", "claude-code", "codex", "gemini-cli", "mcp-memory", "mem0", "librechat", "open-webui", "telegram", "slack", "discord", "messenger", "messages", "whatsapp", "csv", "markdown", "pdf", "html", "text", "agents"]


class ImportFile(TypedDict):
    name: str
    format: Format
    added: int
    skipped: int


class ImportProblem(TypedDict):
    file: str
    where: str
    message: str


class ImportWarning(TypedDict):
    file: str
    message: str


class ImportFailed(TypedDict):
    file: str
    code: ErrorCode
    message: str


class ImportResult(TypedDict):
    dryRun: bool
    added: int
    """New episodes, edited ones included."""
    removed: int
    """Sections of a document's earlier version that are no longer recalled."""
    skipped: int
    reasons: dict[str, int]
    """The skipped records, by reason."""
    memories: int
    """Ready-made memories that were staged or restored."""
    files: list[ImportFile]
    problems: list[ImportProblem]
    """The first hundred damaged records."""
    warnings: list[ImportWarning]
    failed: list[ImportFailed]
    """Files that could not be imported, while others could."""
    expectedTokens: int | None
    """Roughly what a language model will read to consolidate the new episodes; null without one."""


class DocumentsItem(TypedDict):
    name: str
    scope: str
    sections: int
    updatedAt: str
    """When an import last changed its text."""


class DocumentsResult(TypedDict):
    items: list[DocumentsItem]
    nextCursor: str | None


class ExportResult(TypedDict):
    format: Literal["jsonl", "markdown", "agents"]
    records: int
    episodes: int
    memories: int
    bytes: int


class ExtractionPromptResult(TypedDict):
    episodeIds: list[str]
    """The messages that it shows. Hand them back with the reply."""
    system: str
    user: str
    schema: dict[str, Any]
    """A JSON Schema for the reply, which strict modes accept."""


class UsageTotal(TypedDict):
    calls: int
    failures: int
    """Calls that gave no usable reply."""
    inputTokens: int
    outputTokens: int


class UsageItem(TypedDict):
    day: str
    model: str
    purpose: str
    calls: int
    failures: int
    """Calls that gave no usable reply."""
    inputTokens: int
    outputTokens: int


class UsageResult(TypedDict):
    since: str
    """The first UTC day that is counted."""
    total: UsageTotal
    items: list[UsageItem]
    """Newest first."""


class DeleteSubjectAlsoErase(TypedDict):
    speaker: NotRequired[str]
    """The name under which they spoke there."""
    where: NotRequired[Mapping[str, str | float | bool | None]]
    """Or the metadata that their messages have there."""
    subjects: NotRequired[Sequence[str]]
    """The subjects to look in."""
    prefix: NotRequired[Literal[""] | str]
    """Or the start of their ids. The empty prefix is every subject."""


class DeleteSubjectElsewhere(TypedDict):
    episodes: int
    """Messages erased whole."""
    memories: int
    subject: str


class DeleteSubjectResult(TypedDict):
    existed: bool
    """False if nothing had been stored under this id, or it was deleted before."""
    episodes: int
    """Messages erased whole."""
    memories: int
    keyIds: list[str]
    """The keys that named the subject."""
    elsewhere: list[DeleteSubjectElsewhere]
    """What `alsoErase` found, by subject."""
    scrubPending: bool
    """The text can't be read, but its bytes are still in SQLite's files. They are cleared later, unasked."""
    notices: list[str]
