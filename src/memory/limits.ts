/** Sizes past which input is refused. Text is measured in UTF-16 code units. */
export const limits = {
  message: 1_000_000,
  messagesPerAdd: 10_000,
  textPerAdd: 50_000_000,
  query: 100_000,
  remembered: 10_000,
  claim: 2_000,
  body: 10_000,
  name: 256,
  tags: 32,
  mentions: 64,
  metadataKeys: 32,
  metadataValue: 1_024,
  page: 1_000,
  predicates: 1_000,
  profileFields: 50,
  fieldDescription: 500,
} as const;
