const task = (name: string, template: string) => [
  name,
  { system_prompt: `  Do ${name}; emit {json}.\n`, user_format: { template } },
];

/** A task card with wording of its own, and the odd spacing that must survive the trip. */
export const smallCard = {
  chat_template: {
    apply_chat_template_kwargs: { add_generation_prompt: true, enable_thinking: true },
    rendered_form:
      '<|im_start|>system\n{system}<|im_end|>\n<|im_start|>user\n{user}<|im_end|>\n<|im_start|>assistant\n',
  },
  tasks: Object.fromEntries([
    task('CLASSIFY', '{statement}'),
    task('EXTRACT', '{who}: {words}\\n{who}: {words}\\n...'),
    task('ENTITIES', '{statement}'),
    task('TEMPORAL', 'Date {day}\\nEvent [fN] {text}\\nOthers:\\n[fN] {text} @ {day}\\n...'),
    task('CONSOLIDATE', '[fN] {memory}\\n[fN] {memory}\\n...'),
    task('COMPACT', '[fN] {memory}\\n...'),
    task('RECONCILE', 'First [fN] {text}\\nSecond [fN] {text}'),
    task('QUERY', 'Date {day}\\n{question}'),
    task('ANSWER', 'Q: {question}\\n\\nNotes:\\n[fN] {memory}\\n...'),
  ]),
};
