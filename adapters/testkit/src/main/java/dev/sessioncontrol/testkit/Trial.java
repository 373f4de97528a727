package dev.sessioncontrol.testkit;

import static dev.sessioncontrol.SessionVerb.ARCHIVE;
import static dev.sessioncontrol.SessionVerb.DELETE;
import static dev.sessioncontrol.SessionVerb.RENAME;
import static dev.sessioncontrol.SessionVerb.UNARCHIVE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One test's fixture and control, with the steps and checks that the contract's tests share. */
final class Trial {
  static final String NEW_TITLE = "--it's \"new\"  $(é 日本) %20 \\n";

  private static final int LONGEST_MESSAGE = 3000;

  final HarnessFixture fixture;
  final SessionControl control;
  private final Path folder;

  Trial(HarnessFixture fixture, SessionControl control, Path folder) {
    this.fixture = fixture;
    this.control = control;
    this.folder = folder;
  }

  /** Returns the harness's verbs on a stored conversation, in an order in which each changes it. */
  List<SessionVerb> verbs() {
    List<SessionVerb> verbs =
        Stream.of(RENAME, ARCHIVE, UNARCHIVE, DELETE)
            .filter(verb -> control.supports(fixture.unknown().harness(), verb))
            .toList();
    assertFalse(verbs.isEmpty(), "the harness has a door to test");
    return verbs;
  }

  static SessionMutation.Builder mutation(SessionVerb verb, SessionRef ref) {
    return SessionMutation.builder(ref).title(verb == RENAME ? NEW_TITLE : null);
  }

  SessionMutationOutcome mutate(SessionVerb verb, SessionRef ref) {
    return control.mutate(verb, mutation(verb, ref).build());
  }

  SessionQuery.Builder query() {
    return SessionQuery.builder().harnesses(fixture.unknown().harness());
  }

  SessionPage page(SessionQuery.Builder query) {
    return control.list(query.harnesses(fixture.unknown().harness()).build());
  }

  boolean lists(SessionQuery.State state, SessionRef ref) {
    return control.stream(query().state(state).build()).anyMatch(row -> row.ref().equals(ref));
  }

  List<String> fingerprints(SessionRef... refs) throws Exception {
    List<String> fingerprints = new ArrayList<>();
    for (SessionRef ref : refs) {
      fingerprints.add(fixture.fingerprint(ref));
    }
    return fingerprints;
  }

  List<Path> files() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.sorted().toList();
    }
  }

  void assertEveryVerbFails(SessionRef ref, Set<Reason> reasons) {
    for (SessionVerb verb : verbs()) {
      assertEquals(
          Optional.empty(), assertFails(verb, ref, Effect.NONE, reasons).ran(), "what was sent");
    }
  }

  SessionControlException assertFails(
      SessionVerb verb, SessionRef ref, Effect effect, Set<Reason> reasons) {
    return assertFails(verb, mutation(verb, ref).build(), effect, reasons);
  }

  SessionControlException assertFails(
      SessionVerb verb, SessionMutation mutation, Effect effect, Set<Reason> reasons) {
    SessionControlException error =
        assertThrows(
            SessionControlException.class,
            () -> control.mutate(verb, mutation),
            verb + " of " + mutation);
    String context = verb + " failed with " + error.reason() + ": " + error.getMessage();
    assertTrue(reasons.contains(error.reason()), "expected " + reasons + ", but " + context);
    assertEquals(effect, error.effect(), context);
    assertTrue(error.getMessage().length() < LONGEST_MESSAGE, "the message is bounded");
    return error;
  }
}
