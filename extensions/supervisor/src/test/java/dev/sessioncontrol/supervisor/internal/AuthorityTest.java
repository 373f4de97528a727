package dev.sessioncontrol.supervisor.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.supervisor.HookEvent;
import dev.sessioncontrol.supervisor.HookType;
import dev.sessioncontrol.supervisor.HostTerminal;
import dev.sessioncontrol.supervisor.LaunchClaim;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.SupervisedSession.Status;
import dev.sessioncontrol.supervisor.Supervisor;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class AuthorityTest extends OnFakeMachine {
  private static final String PANE = "tab-1:leaf-1";
  private static final String MARK = "\u001b]133;D;0\u0007";

  private HostTerminal terminal;
  private LaunchClaim claim;

  private void openAttested() throws IOException {
    terminal = supervisor.openTerminal(PANE, folder);
    claim = LaunchClaim.fromEnvironment(terminal.environment()).orElseThrow();
    assertThat(hook(claim)).isEqualTo(204);
    assertThat(supervisor.verify(claim)).isPresent();
  }

  private int hook(LaunchClaim from) throws IOException {
    return post(
        "/hook/opencode",
        from.token(),
        "{\"pane_key\":\""
            + from.paneKey()
            + "\",\"event\":\"SessionStart\",\"tab_id\":\"t\",\"payload\":{}}");
  }

  private int post(String route, String token, String body) throws IOException {
    HttpURLConnection connection =
        (HttpURLConnection)
            supervisor.listen().resolve(route).toURL().openConnection(Proxy.NO_PROXY);
    connection.setRequestProperty(HookListener.TOKEN_HEADER, token);
    connection.setDoOutput(true);
    try {
      connection.getOutputStream().write(body.getBytes(UTF_8));
      return connection.getResponseCode();
    } finally {
      connection.disconnect();
    }
  }

  private static void feed(HostTerminal terminal, String output) {
    byte[] bytes = ("!" + output + "!").getBytes(UTF_8);
    terminal.feed(bytes, 1, bytes.length - 2);
  }

  @Test
  void aTokenProvesNothingUntilAHookAttestsIt() throws IOException {
    SupervisedSession session = launch("agent");
    claim = machine.claim();
    supervisor.ingest(session.id(), HookType.SESSION_START, "{}");
    assertThat(supervisor.verify(claim)).isEmpty();

    assertThat(hook(claim)).isEqualTo(204);

    assertThat(supervisor.verify(claim)).map(SupervisedSession::id).contains(session.id());
    assertThat(supervisor.events(session.id(), 0)).hasSize(2);
  }

  @Test
  void allThreePartsOfAClaimMustBeOfOneLaunch() throws IOException {
    openAttested();
    launch("other");
    LaunchClaim other = machine.claim();
    hook(other);

    assertThat(supervisor.verify(LaunchClaim.of(other.terminal(), PANE, claim.token()))).isEmpty();
    assertThat(supervisor.verify(LaunchClaim.of(claim.terminal(), other.paneKey(), claim.token())))
        .isEmpty();
    assertThat(supervisor.verify(LaunchClaim.of(claim.terminal(), PANE, other.token()))).isEmpty();
    assertThat(supervisor.verify(LaunchClaim.of(claim.terminal(), PANE, Sha256.of(claim.token()))))
        .isEmpty();
    assertThat(supervisor.verify(claim)).isPresent();
  }

  @Test
  void aTokenSeenInASecondPaneIsRetiredAndHarmsNobodyElse() throws IOException {
    openAttested();
    launch("other");
    LaunchClaim other = machine.claim();
    hook(other);

    hook(LaunchClaim.of(other.terminal(), PANE, other.token()));

    assertThat(supervisor.verify(other)).isEmpty();
    assertThat(supervisor.verify(claim)).isPresent();
    assertThat(supervisor.events(terminal.id(), 0)).hasSize(1);
  }

  @Test
  void theListenerAnswersWithAStatusAndNothingElse() throws IOException {
    claim =
        LaunchClaim.fromEnvironment(supervisor.openTerminal(PANE, folder).environment())
            .orElseThrow();

    assertThat(post("/hook/opencode", "wrong", "{}")).isEqualTo(403);
    assertThat(post("/sessions", claim.token(), "{}")).isEqualTo(404);
    for (String malformed :
        List.of(
            "",
            "{",
            "[]",
            "{\"event\":\"Stop\"}",
            "{\"pane_key\":\"" + PANE + "\",\"event\":\"Nope\"}")) {
      assertThat(post("/hook/opencode", claim.token(), malformed)).isEqualTo(204);
    }
    assertThat(supervisor.events(0)).isEmpty();
    assertThat(supervisor.verify(claim)).isEmpty();
  }

  @Test
  void aWrongTokenIsRefusedBeforeTheBodyComes() throws IOException {
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), supervisor.listen().getPort())) {
      socket
          .getOutputStream()
          .write(
              "POST /hook/opencode HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n"
                  .getBytes(UTF_8));

      assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
          .isEqualTo("HTTP/1.1 403");
    }
  }

  @Test
  void onlyTheHashOfATokenAndTheMetadataOfClaudeCodeAreStored() throws IOException {
    openAttested();
    String report =
        "{\"pane_key\":\"%s\",\"payload\":{\"hook_event_name\":\"UserPromptSubmit\",\"prompt\":\"private\",\"cwd\":\"%s\"}}";

    post("/hook/claude-code", claim.token(), report.formatted(PANE, claim.token()));

    assertThat(supervisor.events(1))
        .singleElement()
        .returns(HookType.USER_PROMPT_SUBMIT, HookEvent::type)
        .returns("{\"cwd\":\"sclt_redacted\"}", HookEvent::payload);
    assertThat(everythingStored())
        .contains(Sha256.of(claim.token()))
        .doesNotContain(claim.token(), "private");
    assertThat(claim + " " + terminal).doesNotContain(claim.token());
  }

  @Test
  void theMarkRetiresAtOnceWhereverItIsSplit() throws IOException {
    for (int cut = 1; cut < 7; cut++) {
      openAttested();
      feed(
          terminal,
          "\u001b]133;A\u0007 ]133;D;0 \u001b]133;C\u0007\u001b]0;title\u0007\u001b"
              + MARK.substring(0, cut));
      assertThat(supervisor.verify(claim)).isPresent();

      feed(terminal, MARK.substring(cut) + "\u001b]0;opencode\u0007".repeat(20));

      assertThat(supervisor.verify(claim)).isEmpty();
      assertThat(supervisor.get(terminal.id()).status()).isEqualTo(Status.STOPPED);
    }
  }

  @Test
  void retirementCoversAliasesAndOutlastsLaterHooksAndARestart() throws IOException {
    openAttested();
    terminal.addAlias("tab-2:leaf-1");
    LaunchClaim moved = LaunchClaim.of(claim.terminal(), "tab-2:leaf-1", claim.token());
    assertThat(supervisor.verify(moved)).isPresent();

    feed(terminal, MARK);

    assertThat(hook(claim)).isEqualTo(403);
    assertThat(supervisor.verify(moved)).isEmpty();
    assertThat(everythingStored()).doesNotContain(Sha256.of(claim.token()));
    restart();
    assertThat(supervisor.restoreTerminal(PANE)).isEmpty();
    assertThat(hook(moved)).isEqualTo(403);
    assertThat(supervisor.verify(claim)).isEmpty();
  }

  @Test
  void aHookThatWasLetInBeforeTheMarkAndArrivesAfterItRestoresNothing() throws IOException {
    terminal = supervisor.openTerminal(PANE, folder);
    claim = LaunchClaim.fromEnvironment(terminal.environment()).orElseThrow();
    Database database = new Database(new SupervisorFolder(state), Duration.ofMinutes(1));
    Authority authority = new Authority(new SupervisorFolder(state), database, machine, machine);
    LaunchTable.Launch letIn = authority.validLaunch(claim.token()).orElseThrow();

    feed(terminal, MARK);
    new Hooks(database, authority)
        .report(letIn, new HookReport(PANE, HookType.SESSION_START, "{}"));

    assertThat(supervisor.verify(claim)).isEmpty();
    assertThat(supervisor.events(0)).isEmpty();
  }

  @Test
  void aMarkThatComesWhileTmuxIsAskedCounts() throws IOException {
    UUID id = launch("agent").id();
    hook(machine.claim());
    machine.whileListing =
        () -> new SupervisorFolder(state).remove(new SupervisorFolder(state).lease(id));

    assertThat(supervisor.verify(machine.claim())).isEmpty();
  }

  @Test
  void aPaneThatCannotBeSeenIsRefusedAndOneThatIsGoneIsRetired() throws IOException {
    machine.session("other");
    launch("agent");
    hook(machine.claim());
    restart();

    machine.failing.put("panes", Reason.TIMED_OUT);
    assertThat(supervisor.verify(machine.claim())).isEmpty();
    machine.failing.clear();
    assertThat(supervisor.verify(machine.claim())).isPresent();

    Tmux.Pane pane = machine.panes.remove(1);
    assertThat(supervisor.verify(machine.claim())).isEmpty();
    machine.panes.add(pane);
    assertThat(supervisor.verify(machine.claim())).isEmpty();
  }

  @Test
  void aHostsTerminalStandsAfterARestartOnceItIsReadAgain() throws IOException {
    openAttested();
    restart();
    assertThat(supervisor.verify(claim)).isEmpty();

    HostTerminal restored = supervisor.restoreTerminal(PANE).orElseThrow();
    assertThat(restored.environment()).isEmpty();
    assertThat(supervisor.verify(claim)).isPresent();

    machine.processes.remove(FakeMachine.OWN_PID);
    assertThat(supervisor.verify(claim)).as("its host was killed").isEmpty();
  }

  @Test
  void thePanesEndANewLaunchInItAndADeleteEachRetire() throws IOException {
    List<Runnable> ends =
        List.of(
            () -> terminal.close(),
            () -> supervisor.openTerminal(PANE, folder),
            () -> supervisor.delete(terminal.id()));
    for (Runnable end : ends) {
      openAttested();
      end.run();
      assertThat(supervisor.verify(claim)).isEmpty();
    }
  }

  @Test
  void aPaneKeyIsPlainAndBelongsToOneLaunch() {
    launch("agent");
    terminal = supervisor.openTerminal(PANE, folder);

    failure(Reason.BAD_ARGUMENT, () -> supervisor.openTerminal("a\"b", folder));
    failure(Reason.IN_USE, () -> terminal.addAlias(machine.claim().paneKey()));
    failure(Reason.IN_USE, () -> supervisor.openTerminal(machine.claim().paneKey(), folder));
  }

  @Test
  void closingEndsTheListenerAndItsThreadsAreDaemons() {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    assertThat(supervisor.hasListener()).isFalse();
    int port = supervisor.listen().getPort();
    assertThat(supervisor.hasListener()).isTrue();
    assertThat(Thread.getAllStackTraces().keySet())
        .allMatch(thread -> before.contains(thread) || thread.isDaemon());

    supervisor.close();

    try (Supervisor other = supervisor(state, machine)) {
      assertThat(other.hasListener()).isFalse();
    }
    assertThrows(
        IOException.class, () -> new Socket(InetAddress.getLoopbackAddress(), port).close());
    assertThrows(IllegalStateException.class, supervisor::listen);
    assertThrows(IllegalStateException.class, supervisor::list);
  }
}
