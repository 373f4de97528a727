package dev.sessioncontrol.supervisor.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.supervisor.HookEvent;
import dev.sessioncontrol.supervisor.LaunchClaim;
import dev.sessioncontrol.supervisor.Supervisor;
import dev.sessioncontrol.support.fixtures.Jvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the listener does with bytes that are wrong, too many, or never sent. */
class HookListenerTest extends OnFakeMachine {
  private static final String PANE = "tab:leaf";

  static final class Listening {
    public static void main(String[] args) throws IOException {
      Supervisor supervisor =
          Supervisor.builder(Map.of()).stateFolder(Path.of(args[0], "state")).build();
      System.out.println(supervisor.listen());
      System.out.println(token(supervisor, Path.of(args[0])));
      System.in.readAllBytes();
    }

    private Listening() {}
  }

  private String token() {
    return token(supervisor, folder);
  }

  private static String token(Supervisor supervisor, Path folder) {
    return LaunchClaim.fromEnvironment(supervisor.openTerminal(PANE, folder).environment())
        .orElseThrow()
        .token();
  }

  /** Each character of the payload is one byte. */
  private static byte[] request(String agent, String token, String payload) {
    String body = "{\"pane_key\":\"" + PANE + "\",\"event\":\"Stop\",\"payload\":" + payload + "}";
    return "POST /hook/%s HTTP/1.1\r\n%s: %s\r\nContent-Length: %d\r\n\r\n%s"
        .formatted(agent, HookListener.TOKEN_HEADER, token, body.length(), body)
        .getBytes(ISO_8859_1);
  }

  private static String status(URI listener, byte[] request) throws IOException {
    try (Socket socket = new Socket(listener.getHost(), listener.getPort())) {
      socket.getOutputStream().write(request);
      return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }
  }

  @Test
  void aReportThatIsNotUtf8IsRefusedAndNotStoredGarbled() throws IOException {
    assertThat(status(supervisor.listen(), request("pi", token(), "{\"cwd\":\"/café\"}")))
        .contains(" 400 ");
    assertThat(supervisor.events(0)).isEmpty();
  }

  @Test
  void aReportOver8MibIsRefused() throws IOException {
    assertThat(status(supervisor.listen(), request("pi", token(), " ".repeat(8 << 20) + "{}")))
        .contains(" 413 ");
    assertThat(supervisor.events(0)).isEmpty();
  }

  @Test
  @Tag("stress")
  void manyLargeReportsAreAllTakenIn128Mb() throws Exception {
    String tinyValues = "{\"cwd\":\"/a\",\"tool_input\":[" + "{},".repeat(2_700_000) + "{}]}";
    String longText = "{\"text\":\"" + "x".repeat(8_000_000) + "\"}";
    Process listening =
        Jvm.own()
            .command(folder, Listening.class, "-Xmx128m", "-XX:+ExitOnOutOfMemoryError")
            .start();
    ExecutorService agents = Executors.newCachedThreadPool();
    try {
      URI listener = URI.create(listening.inputReader(UTF_8).readLine());
      String token = listening.inputReader(UTF_8).readLine();
      assertThat(status(listener, request("claude-code", token, tinyValues))).contains(" 204 ");
      assertThat(status(listener, request("pi", token, tinyValues))).contains(" 204 ");
      byte[] request = request("pi", token, longText);
      Callable<String> report = () -> status(listener, request);
      for (Future<String> status : agents.invokeAll(Collections.nCopies(16, report))) {
        assertThat(status.get()).contains(" 204 ");
      }
    } finally {
      listening.destroyForcibly().waitFor();
      agents.shutdownNow();
    }

    List<String> kept = supervisor.events(0).stream().map(HookEvent::payload).toList();
    assertThat(kept).hasSize(18).startsWith("{\"cwd\":\"/a\"}");
    assertThat(kept.subList(1, 18)).containsOnly("{\"truncated\":true}");
  }

  @Test
  void callersThatNeverShowATokenDoNotPileUp() throws IOException {
    URI listener = supervisor.listen();
    List<Socket> stalled = new ArrayList<>();
    try {
      for (int i = 0; i < 200; i++) {
        stalled.add(new Socket(listener.getHost(), listener.getPort()));
        stalled.get(i).getOutputStream().write("POST /hook/pi HTTP/1.1\r\n".getBytes(UTF_8));
      }

      assertThat(status(listener, request("pi", token(), "{}"))).contains(" 204 ");
      stalled.get(0).setSoTimeout(20_000);
      assertThat(stalled.get(0).getInputStream().read()).isEqualTo(-1);
    } finally {
      for (Socket each : stalled) {
        each.close();
      }
    }
  }
}
