package dev.sessioncontrol.testkit;

import static dev.sessioncontrol.SessionVerb.ARCHIVE;
import static dev.sessioncontrol.SessionVerb.DELETE;
import static dev.sessioncontrol.SessionVerb.NEW;
import static dev.sessioncontrol.SessionVerb.RENAME;
import static dev.sessioncontrol.SessionVerb.RESET;
import static dev.sessioncontrol.SessionVerb.UNARCHIVE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.Platform;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;

/** One test's fixture and control, with the steps and checks that the contract's tests share. */
record Trial(HarnessFixture fixture, SessionControl control, Path folder, int round) {
  private static final int LONGEST_MESSAGE = 3000;

  /** A text by which a mutation names its target, and the way to put another in its place. */
  record Name(
      String exact, BiFunction<SessionMutation.Builder, String, SessionMutation.Builder> setter) {}

  /** Returns whether the harness's verbs end the binding of a surface. */
  boolean onSurfaces() {
    HarnessId harness = fixture.unknown().harness();
    return control.supports(harness, RESET)
        && control.door(harness, RESET).needs().contains(SessionDoor.Need.SURFACE);
  }

  /** Returns this round's verbs, in an order in which each changes the same conversation. */
  List<SessionVerb> verbs() {
    return rounds().get(round);
  }

  /**
   * Returns the last of this round's verbs, which is the one that does the most; none with no door.
   */
  List<SessionVerb> lastVerb() {
    return verbs().stream().skip(Math.max(0, verbs().size() - 1)).toList();
  }

  boolean isLastRound() {
    return round == rounds().size() - 1;
  }

  /** A binding can end only once, so each of its verbs needs a round, with a new fixture. */
  private List<List<SessionVerb>> rounds() {
    boolean onSurfaces = onSurfaces();
    List<SessionVerb> verbs =
        (onSurfaces ? Stream.of(NEW, RESET) : Stream.of(RENAME, ARCHIVE, UNARCHIVE, DELETE))
            .filter(verb -> control.supports(fixture.unknown().harness(), verb))
            .toList();
    return onSurfaces ? verbs.stream().map(List::of).toList() : List.of(verbs);
  }

  static Stored stateAfter(SessionVerb verb) {
    return switch (verb) {
      case RENAME, UNARCHIVE, FORK, RESTORE -> Stored.ACTIVE;
      case ARCHIVE, NEW, RESET -> Stored.ARCHIVED;
      case DELETE -> Stored.ABSENT;
    };
  }

  /** Returns whether a verb leaves nothing for a repeat to find, and cannot be undone. */
  static boolean isFinal(SessionVerb verb) {
    return verb == DELETE || verb == NEW || verb == RESET;
  }

  SessionMutation.Builder mutation(SessionVerb verb, SessionRef ref) {
    SessionMutation.Builder mutation =
        SessionMutation.builder(ref).title(verb == RENAME ? newTitle(ref) : null);
    return onSurfaces() ? mutation.session(null).surface(fixture.surface(ref)) : mutation;
  }

  /** Returns a conversation's id and, where it has one, its surface. */
  List<Name> names(SessionRef ref) {
    Name id = new Name(ref.id(), SessionMutation.Builder::session);
    return onSurfaces()
        ? List.of(id, new Name(fixture.surface(ref), SessionMutation.Builder::surface))
        : List.of(id);
  }

  SessionPlan plan(SessionVerb verb, SessionRef ref) {
    return control.plan(verb, mutation(verb, ref).build());
  }

  /** Returns a mutation that expects a fresh plan, and asks to spare what is used after it. */
  SessionMutation.Builder planned(SessionVerb verb, SessionRef ref) {
    return mutation(verb, ref).expecting(plan(verb, ref)).onlyIfUnused(!isFinal(verb));
  }

  SessionMutationOutcome mutate(SessionVerb verb, SessionRef ref) {
    return control.mutate(verb, mutation(verb, ref).build());
  }

  /**
   * A harness may want its titles unique, and may allow no run of spaces in one. On Windows its
   * program may be a batch file, for which the library refuses a double quote or a percent sign.
   */
  static String newTitle(SessionRef ref) {
    String awkward = Platform.isWindows() ? "<new> & $(é 日本) |" : "\"new\" $(é 日本) %20";
    return "--it's " + awkward + " \\n " + ref.id().hashCode();
  }

  SessionQuery.Builder query() {
    return SessionQuery.builder().harnesses(fixture.unknown().harness());
  }

  SessionPage page() {
    return control.list(query().build());
  }

  int hits(String search) {
    return control.list(query().search(search).build()).sessions().size();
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

  /** A store that is in memory or behind a server has no home, and so cannot be told another. */
  void assertFollowsTheMutationsHome() throws Exception {
    SessionRef target = fixture.create("target");
    boolean isInAFolder =
        control.harnesses().stream()
            .filter(harness -> harness.id().equals(target.harness()))
            .flatMap(harness -> harness.store().stream())
            .anyMatch(store -> store.contains(String.valueOf(folder.getFileName())));
    if (isInAFolder) {
      List<String> untouched = fingerprints(target);
      Path other = Files.createTempDirectory(folder, "other");
      assertEveryVerbFails(
          target,
          mutation -> mutation.home(target.harness(), other),
          Set.of(Reason.NOT_FOUND, Reason.NO_DOOR, Reason.BAD_ARGUMENT));
      assertEquals(untouched, fingerprints(target), "prepare starts from the mutation's home");
    }
  }

  void assertEveryVerbFails(SessionRef ref, Set<Reason> reasons) {
    assertEveryVerbFails(ref, UnaryOperator.identity(), reasons);
  }

  void assertEveryVerbFails(
      SessionRef ref, UnaryOperator<SessionMutation.Builder> change, Set<Reason> reasons) {
    for (SessionVerb verb : verbs()) {
      SessionMutation mutation = change.apply(mutation(verb, ref)).build();
      assertEquals(
          Optional.empty(),
          assertFails(verb, mutation, Effect.NONE, reasons).ran(),
          "what was sent");
    }
  }

  static void assertFails(Reason reason, Executable read) {
    assertEquals(reason, assertThrows(SessionControlException.class, read).reason());
  }

  SessionControlException assertFails(
      SessionVerb verb, SessionMutation mutation, Effect effect, Set<Reason> reasons) {
    return assertIs(verb, failure(verb, mutation), effect, reasons);
  }

  SessionControlException failure(SessionVerb verb, SessionMutation mutation) {
    return assertThrows(
        SessionControlException.class,
        () -> control.mutate(verb, mutation),
        verb + " of " + mutation);
  }

  static SessionControlException assertIs(
      SessionVerb verb, SessionControlException error, Effect effect, Set<Reason> reasons) {
    String context = verb + " failed with " + error.reason() + ": " + error.getMessage();
    assertTrue(reasons.contains(error.reason()), "expected " + reasons + ", but " + context);
    assertEquals(
        effect,
        error.effect(),
        context
            + " (PARTIAL needs a Trace for each part that is left, and UNKNOWN a Receipt.lost.)");
    assertTrue(error.getMessage().length() < LONGEST_MESSAGE, "the message is bounded");
    return error;
  }

  void assertStale(SessionVerb verb, SessionMutation mutation, SessionRef target) throws Exception {
    List<String> untouched = fingerprints(target);
    assertFails(verb, mutation, Effect.NONE, Set.of(Reason.STALE));
    assertEquals(untouched, fingerprints(target), "after a stale " + verb);
  }

  static void assertHas(String code, List<Notice> notices) {
    assertTrue(
        notices.stream().map(Notice::code).anyMatch(code::equals), code + " is among " + notices);
  }

  static boolean hasNoDoor(Runnable call) {
    try {
      call.run();
      return false;
    } catch (SessionControlException e) {
      assertEquals(Reason.NO_DOOR, e.reason(), e.getMessage());
      return true;
    }
  }
}
