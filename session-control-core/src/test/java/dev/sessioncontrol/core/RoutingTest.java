package dev.sessioncontrol.core;

import static dev.sessioncontrol.core.EveryDoorTest.connectionTo;
import static dev.sessioncontrol.core.FakeHarness.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor.Kind;
import dev.sessioncontrol.SessionListener;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.UsageReport;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoutingTest {
  private final FakeHarness codex = new FakeHarness(HarnessId.CODEX);
  private final FakeHarness hermes = new FakeHarness(HarnessId.HERMES);
  private final FakeHarness orchestrator = new FakeHarness(HarnessId.ORCHESTRATOR);

  @AutoClose
  private final SessionControl control = FakeHarness.builder(codex, hermes, orchestrator).build();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          codex        | -              | -                | CLI, RPC | CLI, RPC | CLI, RPC | RPC      | RPC       | RPC
          opencode     | HTTP           | -                | HTTP     | HTTP     | HTTP     | HTTP     | HTTP, CLI | HTTP, CLI
          hermes       | -              | LIVE /reset      | HTTP     | HTTP     | CLI      | CLI      | HTTP      | HTTP
          openclaw     | LIVE /new, RPC | LIVE /reset, RPC | RPC      | RPC      | RPC      | RPC      | RPC       | -
          orchestrator | DAEMON         | DAEMON           | -        | -        | -        | -        | -         | -
          supercode    | -              | -                | STORE    | STORE    | STORE    | STORE    | STORE     | STORE
          claude-code  | -              | -                | RPC      | RPC      | RPC      | RPC, CLI | CLI       | STORE
          gemini       | -              | -                | -        | -        | CLI      | -        | CLI       | STORE
          pi           | -              | -                | -        | -        | -        | RPC      | RPC       | STORE
          goose        | -              | -                | RPC      | RPC      | RPC      | RPC      | CLI       | CLI
          grok         | -              | -                | -        | -        | CLI      | RPC      | RPC       | STORE
          copilot      | -              | -                | -        | -        | RPC      | RPC      | RPC       | STORE
          cline        | -              | -                | -        | -        | CLI      | CLI      | -         | STORE
          kilo         | HTTP           | -                | HTTP     | HTTP     | HTTP     | HTTP     | HTTP, CLI | HTTP, CLI
          qwen         | -              | -                | HTTP     | HTTP     | RPC      | RPC      | CLI       | STORE
          kimi         | -              | -                | HTTP     | HTTP     | RPC      | HTTP     | HTTP      | STORE
          vibe         | -              | -                | RPC      | RPC      | RPC      | RPC      | RPC       | STORE
          """)
  void theDoorTable(
      String name,
      String start,
      String reset,
      String archive,
      String unarchive,
      String delete,
      String rename,
      String fork,
      String restore) {
    HarnessId harness = HarnessId.of(name);
    Map<SessionVerb, String> expected =
        new TreeMap<>(
            Map.of(
                SessionVerb.NEW,
                start,
                SessionVerb.RESET,
                reset,
                SessionVerb.ARCHIVE,
                archive,
                SessionVerb.UNARCHIVE,
                unarchive,
                SessionVerb.DELETE,
                delete,
                SessionVerb.RENAME,
                rename,
                SessionVerb.FORK,
                fork,
                SessionVerb.RESTORE,
                restore));
    List<SessionVerb> controlled =
        expected.keySet().stream().filter(verb -> !expected.get(verb).equals("-")).toList();

    try (SessionControl bare = FakeHarness.builder().build()) {
      assertThat(bare.controlledVerbs(harness)).isEqualTo(controlled);
      assertThat(bare.controlledMethods(harness))
          .isEqualTo(
              controlled.stream()
                  .map(verb -> "harness.v1.sessions." + verb.name().toLowerCase(Locale.ROOT))
                  .toList());
      expected.forEach(
          (verb, doors) -> {
            if (controlled.contains(verb)) {
              assertThat(bare.doors(harness, verb)).hasToString("[" + doors + "]");
            } else {
              assertThat(failure(Reason.NO_DOOR, Effect.NONE, () -> bare.door(harness, verb)))
                  .hasMessageMatching(name + " has no door for " + verb.wireName() + "\\. .{20,}");
            }
          });
    }
  }

  @Test
  void refusalsSayWhatToDoInstead() {
    assertThatThrownBy(() -> control.newSession(HarnessId.CODEX, Path.of(".")))
        .hasMessageContaining("start `codex`");
    assertThatThrownBy(() -> control.newSession(HarnessId.HERMES, Path.of(".")))
        .hasMessageContaining("/new to the model as prose");
    assertThatThrownBy(() -> control.delete(orchestrator.ref("x")))
        .hasMessageContaining("worker harness");
  }

  @Test
  void anUnknownHarnessIsNotOneWithoutAnAdapter() {
    HarnessId unknown = HarnessId.of("codx");

    assertThat(
            failure(
                Reason.UNKNOWN_HARNESS,
                Effect.NONE,
                () -> control.delete(SessionRef.of(unknown, "x"))))
        .hasMessageContaining("codex");
    failure(
        Reason.UNKNOWN_HARNESS,
        Effect.NONE,
        () -> control.list(SessionQuery.builder().harnesses(unknown).build()));
    failure(
        Reason.NO_ADAPTER, Effect.NONE, () -> control.delete(SessionRef.of(HarnessId.GEMINI, "x")));
    assertThat(control.controlledVerbs(unknown)).isEmpty();
  }

  @Test
  void aClosedDoorPassesToTheNextAndTheLastNamesItsNeed() {
    SessionRef thread = codex.add("a");
    codex.opens = door -> door.kind() == Kind.RPC;
    assertThat(control.archive(thread).door().kind()).isEqualTo(Kind.RPC);

    codex.opens = door -> false;
    hermes.opens = door -> false;
    failure(Reason.NOT_INSTALLED, Effect.NONE, () -> control.delete(thread));
    assertThat(failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> control.archive(hermes.add("a"))))
        .hasMessageContaining("baseUrl");
    assertThat(failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> control.reset(hermes.ref("a"))))
        .hasMessageContainingAll("/reset", "connection");
  }

  @Test
  void anAdaptersOwnRefusalIsKeptUnlessALaterDoorOpens() {
    SessionRef thread = codex.add("a");
    AtomicBoolean rpcOpens = new AtomicBoolean();
    codex.opens =
        door -> {
          if (door.kind() == Kind.CLI) {
            throw SessionControlException.of(Reason.TOO_OLD, "Update it.");
          }
          return rpcOpens.get();
        };

    failure(Reason.TOO_OLD, Effect.NONE, () -> control.archive(thread));
    rpcOpens.set(true);
    assertThat(control.archive(thread).door().kind()).isEqualTo(Kind.RPC);
  }

  @Test
  void theBuildersSettingsFillWhatAMutationLeavesUnset() {
    URI own = URI.create("http://127.0.0.1:1/other/path");
    try (SessionControl configured =
        FakeHarness.builder(codex)
            .preferredDoor(HarnessId.CODEX, Kind.RPC)
            .home(HarnessId.CODEX, Path.of("home"))
            .endpoint(HarnessId.CODEX, URI.create("http://127.0.0.1:1"))
            .credentials(HarnessId.CODEX, Credentials.bearer("t"))
            .build()) {
      assertThat(
              configured
                  .mutate(
                      SessionVerb.DELETE,
                      SessionMutation.builder(codex.add("a")).baseUrl(own).build())
                  .door()
                  .kind())
          .isEqualTo(Kind.RPC);
    }

    SessionMutation seen = codex.prepared.get(0);
    assertThat(seen.baseUrl()).contains(own);
    assertThat(seen.credentials()).contains(Credentials.bearer("t"));
    assertThat(seen.homes()).containsEntry(HarnessId.CODEX, Path.of("home").toAbsolutePath());
  }

  @ParameterizedTest
  @CsvSource({
    "http://127.0.0.1:1, http://127.0.0.1:2, false",
    "https://one.invalid, https://other.invalid, false",
    "https://one.invalid, http://one.invalid, false",
    "https://one.invalid, HTTPS://ONE.invalid:443/path, true",
    "ws://one_1.invalid:80, http://one_1.invalid, true"
  })
  void theBuildersCredentialsGoToTheirOwnOriginAlone(URI endpoint, URI named, boolean sent) {
    try (SessionControl configured =
        FakeHarness.builder(codex)
            .endpoint(HarnessId.CODEX, endpoint)
            .credentials(HarnessId.CODEX, Credentials.bearer("t"))
            .build()) {
      configured.plan(
          SessionVerb.DELETE, SessionMutation.builder(codex.add("a")).baseUrl(named).build());
    }

    assertThat(codex.prepared.get(0).credentials().isPresent()).isEqualTo(sent);
  }

  @Test
  void aMutationInAnotherHomeIsNotSentToTheControlsServer() {
    URI server = URI.create("http://127.0.0.1:1");
    try (SessionControl configured =
        LocalSessionControl.builder()
            .environment(Map.of())
            .adapters(codex)
            .home(HarnessId.CODEX, Path.of("home"))
            .endpoint(HarnessId.CODEX, server)
            .build()) {
      for (String home : List.of("home", "other")) {
        configured.plan(
            SessionVerb.DELETE,
            SessionMutation.builder(codex.add(home)).home(HarnessId.CODEX, Path.of(home)).build());
      }
    }

    assertThat(codex.prepared)
        .extracting(SessionMutation::baseUrl)
        .containsExactly(Optional.of(server), Optional.empty());
  }

  @Test
  void aMissingOrBadArgumentIsNamedBeforeAnyAdapterIsAsked() {
    Map<String, Executable> calls =
        Map.of(
            "needs a session",
                () ->
                    control.mutate(
                        SessionVerb.DELETE, SessionMutation.builder(HarnessId.CODEX).build()),
            "needs a surface",
                () ->
                    control.mutate(
                        SessionVerb.RESET, SessionMutation.builder(HarnessId.ORCHESTRATOR).build()),
            "takes no surface",
                () ->
                    control.mutate(
                        SessionVerb.DELETE,
                        SessionMutation.builder(codex.ref("x")).surface("s").build()),
            "session is blank", () -> control.delete(codex.ref(" ")),
            "profile is blank", () -> control.delete(SessionRef.of(HarnessId.HERMES, "x", "")),
            "not an id", () -> control.delete(codex.ref(" --help")),
            "title is missing", () -> control.rename(codex.ref("x"), " "),
            "one line", () -> control.rename(codex.ref("x"), "a\nb"),
            "at most 200", () -> control.rename(codex.ref("x"), "x".repeat(201)));

    calls.forEach(
        (words, call) ->
            assertThat(failure(Reason.BAD_ARGUMENT, Effect.NONE, call))
                .hasMessageContaining(words));
    assertThat(codex.prepared).isEmpty();
  }

  @Test
  void aConnectionToAnotherConversationIsNeverTypedInto() {
    SessionRef meant = hermes.add("meant");

    for (SessionRef far :
        List.of(
            hermes.add("other"),
            codex.ref("meant"),
            SessionRef.of(HarnessId.HERMES, "meant", "work"))) {
      failure(
          Reason.BAD_ARGUMENT,
          Effect.NONE,
          () ->
              control.mutate(
                  SessionVerb.RESET,
                  SessionMutation.builder(meant).connection(connectionTo(far)).build()));
    }
    assertThat(hermes.opened).isEmpty();
  }

  @Test
  void connectNeedsAStoredConversationAndALiveDoor() {
    failure(Reason.NOT_FOUND, Effect.NONE, () -> control.connect(hermes.ref("absent")));
    failure(Reason.NO_DOOR, Effect.NONE, () -> control.connect(codex.add("a")));
  }

  @Test
  void theSurveyLaysTheTableOverWhatEachAdapterFinds() {
    hermes.onRead =
        () -> {
          throw SessionControlException.of(Reason.DOOR_FAILED, "Broken install.");
        };

    List<HarnessInfo> found = control.harnesses();

    assertThat(found)
        .extracting(HarnessInfo::id)
        .containsExactly(HarnessId.CODEX, HarnessId.HERMES, HarnessId.ORCHESTRATOR);
    assertThat(found.get(0).version()).contains("1.2.3");
    assertThat(found.get(0).availability(SessionVerb.DELETE).isAvailable()).isTrue();
    assertThat(found.get(0).availability(SessionVerb.NEW).reason().orElseThrow())
        .contains("start `codex`");
    assertThat(found.get(1).availability(SessionVerb.DELETE).reason()).contains("Broken install.");
  }

  @Test
  void twoAdaptersForOneHarnessAreRefused() {
    assertThatThrownBy(() -> FakeHarness.builder(codex, new FakeHarness(HarnessId.CODEX)).build())
        .hasMessageContaining("adapters for codex");
  }

  @Test
  void aClosedControlRefusesCalls() {
    control.close();

    assertThatThrownBy(() -> control.delete(codex.ref("a")))
        .isInstanceOf(IllegalStateException.class);
  }

  @Test
  void aControlWithNoAdapterSaysSoAndShowsNoEmptyHistory() {
    SessionQuery all = SessionQuery.builder().build();
    try (SessionControl bare = FakeHarness.builder().build()) {
      for (Executable read :
          List.<Executable>of(
              () -> bare.list(all),
              () -> bare.stream(all).toList(),
              () -> bare.search(SearchQuery.of("word")),
              () -> bare.usage(all, UsageReport.By.HARNESS),
              () -> bare.watch(all, SessionListener.of(page -> {})))) {
        assertThat(failure(Reason.NO_ADAPTER, Effect.NONE, read))
            .hasMessageStartingWith("No adapter is loaded");
      }
      assertThat(bare.doors(HarnessId.CODEX, SessionVerb.DELETE)).isNotEmpty();
    }
  }
}
