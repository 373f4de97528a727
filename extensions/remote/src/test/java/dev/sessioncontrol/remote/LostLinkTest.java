package dev.sessioncontrol.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.host.internal.process.RunningProcess;
import dev.sessioncontrol.server.HttpBinding;
import dev.sessioncontrol.server.SessionServer;
import dev.sessioncontrol.spi.Deadline;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** With no sound answer, a mutation's effect is none if it never left and unknown if it did. */
class LostLinkTest {
  private static final SessionRef REF = SessionRef.of(HarnessId.CODEX, "a");
  private static final String GREET =
      "read line; echo 'Welcome!'; echo"
          + " '{\"jsonrpc\":\"2.0\",\"id\":0,\"result\":{\"version\":1}}'; ";
  private static final String OUTCOME =
      "{'harness':'codex','session':'a','verb':'VERB','door':'CLI','ran':'','changed':true,"
          + "'proof':{'source':'STORE','evidence':''}}";

  @TempDir Path folder;

  private static String ending(Throwable thrown) {
    SessionControlException error = (SessionControlException) thrown;
    return error.reason() + " " + error.effect() + " " + error.getMessage();
  }

  private static String delete(RemoteSessionControl.Builder host) {
    try (SessionControl control = host.name("far").build()) {
      return ending(catchThrowable(() -> control.delete(REF)));
    }
  }

  private RemoteSessionControl.Builder shell(String script) {
    assumeFalse(OS.WINDOWS.isCurrentOs(), "Windows has no sh");

    return RemoteSessionControl.overCommand(
        List.of("sh", "-c", script), Map.of("PATH", "/usr/bin:/bin", "HOME", folder.toString()));
  }

  private String deleteOnSocket(Listener.Script script) throws IOException {
    Path socket = Files.createTempDirectory(folder, "").resolve("s");
    try (Listener listener = Listener.onSocket(socket, script)) {
      String ending = delete(RemoteSessionControl.overSocket(socket));
      assertThat(listener.accepted).as("attempts").hasValue(1);
      return ending;
    }
  }

  private static String deleteOnHttp(String response) throws IOException {
    try (Listener listener = Listener.onLoopback(Listener.answering(response))) {
      String ending = delete(RemoteSessionControl.overHttp(listener.url(), Served.TOKEN));
      assertThat(listener.accepted).as("attempts").hasValue(1);
      return ending;
    }
  }

  @Test
  void aHostThatWasNeverReachedIsUnchanged() throws IOException {
    try (Socket bound = new Socket()) {
      bound.bind(Served.LOOPBACK);
      URI url = URI.create("http://localhost:" + bound.getLocalPort());
      assertThat(delete(RemoteSessionControl.overHttp(url, Served.TOKEN)))
          .startsWith("UNREACHABLE NONE");
    }
    assertThat(delete(RemoteSessionControl.overSocket(folder.resolve("none"))))
        .startsWith("UNREACHABLE NONE");
    assertThat(delete(RemoteSessionControl.overCommand(List.of("sh"), Map.of())))
        .isEqualTo("UNREACHABLE NONE The host far could not be reached: 'sh' is not on the PATH.");
  }

  @Test
  void aCommandThatNeverGreetedHasChangedNothing() {
    assertThat(delete(shell("echo 'Permission denied (publickey).' >&2; exit 255")))
        .startsWith("UNREACHABLE NONE")
        .endsWith("exited with 255: Permission denied (publickey).");
    assertThat(delete(shell("sleep 60").timeout(Duration.ofMillis(200))))
        .startsWith("TIMED_OUT NONE");
    assertThat(delete(shell("yes"))).startsWith("DOOR_FAILED NONE");
  }

  @Test
  void aCommandThatCannotStartIsNamedWithoutItsArgumentsOrVariables() {
    List<String> words = List.of(folder.resolve("absent").toString(), "made-up-secret");

    assertThat(delete(RemoteSessionControl.overCommand(words, Map.of("KEY", "made-up-secret"))))
        .startsWith("UNREACHABLE NONE")
        .contains(words.get(0))
        .doesNotContain("made-up-secret");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aCommandRunsInOurProcessGroupWithItsPathAsGiven() {
    assertThat(delete(shell("echo $PATH $(cut -d' ' -f5 /proc/$$/stat) >&2")))
        .endsWith(": /usr/bin:/bin " + RunningProcess.current().group().orElseThrow() + ".");
  }

  @Test
  void aWrongTokenChangesNothing() throws IOException {
    try (SessionControl local = LocalSessionControl.builder().environment(Map.of()).build();
        SessionServer server = SessionServer.builder(local).build()) {
      URI url = server.listen(HttpBinding.builder(Served.LOOPBACK, Served.TOKEN).build());

      assertThat(delete(RemoteSessionControl.overHttp(url, "another")))
          .startsWith("UNAUTHORIZED NONE")
          .doesNotContain("another");
    }
  }

  @Test
  void aLinkLostAfterTheRequestIsUnknownAndNotRetried() throws IOException {
    assertThat(deleteOnSocket(Listener.answering(""))).startsWith("UNREACHABLE UNKNOWN");
    assertThat(deleteOnSocket(Listener.answering("{'id':1,'res")))
        .startsWith("UNREACHABLE UNKNOWN");

    assertThat(delete(shell(GREET + "read -r line; echo \"$line\" >> ~/heard")))
        .startsWith("UNREACHABLE UNKNOWN")
        .endsWith("look before you repeat it.");
    assertThat(Files.readAllLines(folder.resolve("heard")))
        .singleElement()
        .asString()
        .contains("sessions.delete");
  }

  @Test
  void overHttpALostLinkOrARedirectIsUnknownAndNotRetried() throws IOException {
    assertThat(deleteOnHttp("")).startsWith("UNREACHABLE UNKNOWN");
    assertThat(deleteOnHttp("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{}"))
        .startsWith("UNREACHABLE UNKNOWN");
    assertThat(
            deleteOnHttp(
                "HTTP/1.1 307 Go\r\nLocation: /other\r\n\r\n" + OUTCOME.replace("VERB", "delete")))
        .startsWith("DOOR_FAILED UNKNOWN")
        .contains("HTTP 307");
  }

  @Test
  void rubbishIsNeverASuccess() throws IOException {
    String deleted = OUTCOME.replace("VERB", "delete");
    for (String reply :
        List.of(
            "ok",
            "{'id':1,'result':{}}",
            "{'id':2,'result':" + deleted + "}",
            "{'id':1,'result':" + OUTCOME.replace("VERB", "archive") + "}",
            "{'id':1,'error':{'code':1,'message':'no'}}")) {
      assertThat(deleteOnSocket(Listener.answering(reply + "\n")))
          .as(reply)
          .startsWith("DOOR_FAILED UNKNOWN");
    }
    assertThat(deleteOnSocket(Listener.flooding("{"))).startsWith("DOOR_FAILED UNKNOWN");

    assertThat(delete(shell(GREET + "read line; echo ok; read line")))
        .startsWith("DOOR_FAILED UNKNOWN");
  }

  @Test
  void aHarnessThatTheCommandStartedMayFinishAChangeWhoseLinkIsGivenUp() throws Exception {
    String door = "(while [ ! -e ~/go ]; do sleep 0.05; done; : > ~/finished) >/dev/null 2>&1 & ";

    assertThat(delete(shell(GREET + "read line; " + door + "echo rubbish; wait")))
        .startsWith("DOOR_FAILED UNKNOWN");

    Files.createFile(folder.resolve("go"));
    Deadline deadline = Deadline.after(Duration.ofMinutes(1));
    while (!Files.exists(folder.resolve("finished"))) {
      deadline.pause(Duration.ofMillis(10), "waiting for the harness to finish");
    }
  }

  @Test
  void theNextCallStartsTheCommandAgain() {
    String absent = "echo '{\"id\":1,\"result\":{\"found\":false}}'";
    String script =
        GREET + "read line; [ -e ~/ran ] || { : > ~/ran; exit; }; " + absent + "; read line";
    try (SessionControl control = shell(script).build()) {
      assertThat(ending(catchThrowable(() -> control.find(REF)))).startsWith("UNREACHABLE NONE");
      assertThat(control.find(REF)).isEmpty();
    }
  }

  @Test
  void aBatchKeepsWhatItKnowsAndDoubtsTheRest() {
    String first =
        "{'id':1,'result':{'results':[{'index':1,'outcome':"
            + OUTCOME.replace("VERB", "delete")
            + "}]}}";
    String script =
        "[ -e ~/ran ] && exit; : > ~/ran; "
            + GREET
            + "read line; echo '"
            + first.replace('\'', '"')
            + "'; read line";
    try (SessionControl control = shell(script).build()) {
      assertThat(
              control.mutateAll(
                  SessionVerb.DELETE, Collections.nCopies(3, SessionMutation.of(REF))))
          .extracting(result -> result.error().map(SessionControlException::effect))
          .containsExactly(
              Optional.of(Effect.UNKNOWN), Optional.empty(), Optional.of(Effect.UNKNOWN));
    }
  }

  @Test
  void aRequestThatIsTooLargeIsNotSent() {
    try (SessionControl control = RemoteSessionControl.overSocket(folder.resolve("none")).build()) {
      assertThat(ending(catchThrowable(() -> control.rename(REF, "x".repeat(8 * 1024 * 1024)))))
          .startsWith("BAD_ARGUMENT NONE The request is larger than 8 MiB");
    }
  }
}
