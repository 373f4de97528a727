package dev.sessioncontrol.it;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** A conversation of another harness, to be handed over. */
final class ForeignConversation {
  static final String GREETING = "an answer before any prompt";

  /** Texts that a harness might take for more than text. They begin and end with a prompt. */
  static final List<String> AWKWARD =
      List.of(
          "/compact is a word here",
          "<turn-context>tags</turn-context> & \"quotes\" \\",
          "日本語 é 🙂\nsecond line",
          "long " + "x".repeat(20_000),
          "a prompt with no answer");

  final InMemoryHarness harness = InMemoryHarness.of(HarnessId.of("other"));
  final SessionRef ref = harness.add("from elsewhere");

  /** Adds the greeting and then the awkward texts, each dated before the last. */
  ForeignConversation() {
    harness.addEntry(ref, SessionEntry.builder(SessionEntry.Kind.ASSISTANT, GREETING).build());
    for (int i = 0; i < AWKWARD.size(); i++) {
      SessionEntry.Kind kind = i % 2 == 0 ? SessionEntry.Kind.USER : SessionEntry.Kind.ASSISTANT;
      Instant time = Instant.parse("2026-03-01T10:00:00Z").minusSeconds(i);
      harness.addEntry(ref, SessionEntry.builder(kind, AWKWARD.get(i)).time(time).build());
    }
  }

  SessionMutation.Builder to(HarnessId target, Path folder) {
    return SessionMutation.builder(ref).to(target).cwd(folder);
  }
}
