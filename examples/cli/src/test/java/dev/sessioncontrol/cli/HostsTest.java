package dev.sessioncontrol.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.server.HttpBinding;
import dev.sessioncontrol.server.SessionServer;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** {@code --host} and {@code --all-hosts}, against a real server of another harness in memory. */
class HostsTest extends OnMemoryHarnesses {
  private final InMemoryHarness far = InMemoryHarness.of(HarnessId.CODEX);
  private final SessionRef namesake = add(far, "first", "far title", Duration.ofDays(1));
  private SessionControl control;
  private SessionServer server;

  @BeforeEach
  void serve(@TempDir Path home) throws IOException {
    control =
        LocalSessionControl.builder()
            .environment(Map.of())
            .adapters(far)
            .backupFolder(home.resolve("far-backups"))
            .build();
    SessionControl resumable =
        (SessionControl)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {SessionControl.class},
                (proxy, method, arguments) -> {
                  try {
                    return method.getName().equals("resumeCommand")
                        ? ResumeCommand.builder("/bin/agent").cwd("/a b").build()
                        : method.invoke(control, arguments);
                  } catch (InvocationTargetException e) {
                    throw e.getCause();
                  }
                });
    server = SessionServer.builder(resumable).build();
    String way = "\"socket\": \"~/s\"";
    if (OS.WINDOWS.isCurrentOs()) {
      // No server listens on a socket there.
      InetSocketAddress loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
      environment.put("TOKEN", "made-up-token-of-some-length-0123456789");
      URI url = server.listen(HttpBinding.builder(loopback, environment.get("TOKEN")).build());
      way = "\"token_env\": \"TOKEN\", \"url\": \"" + url + "\"";
    } else {
      server.listen(home.resolve("s"));
    }
    environment.put("HOME", home.toString());
    Files.writeString(
        Files.createDirectories(home.resolve(".config/session-control")).resolve("hosts.json"),
        """
        {"version": 1, "hosts": [
          {"name": "far", %1$s},
          {"name": "ssh", %1$s, "terminal": ["ssh", "-t", "far"]},
          {"name": "dead", "socket": "~/none"}]}
        """
            .formatted(way));
  }

  @AfterEach
  void close() {
    server.close();
    control.close();
  }

  @Test
  void aChangeIsMadeOnTheNamedHostAlone() {
    assertThat(run("--host", "far", "archive", "codex", "first")).isZero();
    assertThat(far.row(namesake).orElseThrow().archived()).isTrue();

    assertThat(run("delete", "codex", "first", "--yes", "--host", "far", "--timeout", "1m"))
        .isZero();
    assertThat(far.row(namesake)).isEmpty();
    assertThat(codex.row(first).orElseThrow().archived()).isFalse();
  }

  @Test
  void backupsAreThoseOfTheNamedHost() throws IOException {
    assertThat(run("backup", "--host", "far")).isZero();
    assertThat(run("trash", "codex", "first", "--host", "far", "--json")).isZero();
    String backup = jsonLines().get(0).at("/backup/id").asText();
    assertThat(far.row(namesake)).isEmpty();
    assertThat(run("restore", "codex", "first")).isEqualTo(2);

    assertThat(run("export", "codex", "first", "--backup", backup, "--host", "far")).isZero();
    assertThat(out).contains("far title");
    assertThat(run("restore", "codex", "first", "--host", "far")).isZero();
    assertThat(far.row(namesake)).isPresent();
    assertThat(run("backups", "--discard", "--yes", "--host", "far")).isZero();
    assertThat(out).startsWith("discarded 2 backups");
    assertThat(control.backups()).isEmpty();
  }

  @Test
  void aHostThatCannotBeUsedNeverMeansThisOne() {
    assertThat(run("archive", "codex", "first", "--host", "nobody")).isEqualTo(2);
    assertThat(err).contains("no host 'nobody'", "[dead, far, ssh]");
    assertThat(run("archive", "codex", "first", "--host", "")).isEqualTo(2);
    assertThat(run("archive", "codex", "first", "--host", "dead")).isEqualTo(1);
    assertThat(err).contains("The host dead could not be reached");
    assertThat(
            run("archive", "codex", "first", "--host", "far", "--base-url", "http://localhost:1"))
        .isEqualTo(2);
    assertThat(run("runs", "list", "--host", "far")).isEqualTo(2);
    assertThat(run("--host", "far", "runs", "list")).isEqualTo(2);
    assertThat(err).contains("this host only");
    assertThat(run("archive", "codex", "first", "--all-hosts")).isEqualTo(2);
    assertThat(run("list", "--host", "far", "--hosts-file", environment.get("HOME") + "/none"))
        .isEqualTo(2);
    assertThat(err).contains("does not exist");

    assertThat(codex.row(first).orElseThrow().archived()).isFalse();
  }

  @Test
  void allHostsShowsEachHostsRowsOrItsFailure() throws IOException {
    assertThat(run("list", "--all-hosts", "--limit", "1")).isZero();
    assertThat(out).containsSubsequence("[local]", "日本語 title", "[far]", "far title");
    assertThat(err).contains("dead: The host could not be reached.", "Use --host local --cursor ");

    assertThat(run("list", "--all-hosts", "--limit", "1", "--json")).isZero();
    JsonNode hosts = jsonLines().get(0).get("hosts");
    assertThat(hosts.findValuesAsText("host")).containsExactly("local", "dead", "far", "ssh");
    assertThat(hosts.at("/1/error/reason").asText()).isEqualTo("UNREACHABLE");

    assertThat(run("list", "--host", "local", "--cursor", hosts.at("/0/next_cursor").asText()))
        .isZero();
    assertThat(out).contains("second").doesNotContain("first");
    assertThat(run("list", "--all-hosts", "--state", "all")).isEqualTo(2);
    assertThat(run("list", "--all-hosts", "--all")).isEqualTo(2);
  }

  @Test
  void aSearchAndUsageAreThoseOfTheNamedHost() throws IOException {
    assertThat(run("search", "TITLE", "--host", "far")).isZero();
    assertThat(out).contains("far title").doesNotContain("日本語");
    assertThat(run("usage", "--by", "conversation", "--host", "far")).isZero();
    assertThat(out).contains("far title", "total of 1");
    assertThat(run("usage", "--host", "far", "--json")).isZero();
    assertThat(jsonLines().get(0).at("/total/conversations").asInt()).isOne();
    assertThat(run("search", "title", "--host", "far", "--no-cache")).isEqualTo(2);
  }

  @Test
  void allHostsShowsEachHostsHitsOrItsFailure() throws IOException {
    assertThat(run("search", "title", "--all-hosts", "--limit", "1")).isZero();
    assertThat(out)
        .containsSubsequence("[local]", "日本語 title")
        .containsSubsequence("[far]", "far title");
    assertThat(err).contains("dead: The host could not be reached.", "Use --host local --cursor ");
    assertThat(run("search", "far t", "--all-hosts")).isZero();
    assertThat(err).contains("local: Nothing was found.").doesNotContain("dead: Nothing");

    assertThat(run("search", "title", "--all-hosts", "--limit", "1", "--json")).isZero();
    JsonNode hosts = jsonLines().get(0).get("hosts");
    assertThat(hosts.at("/1/error/reason").asText()).isEqualTo("UNREACHABLE");
    assertThat(hosts.at("/2/hits/0/row/title").asText()).isEqualTo("far title");
    String cursor = hosts.at("/0/next_cursor").asText();
    assertThat(run("search", "title", "--host", "local", "--cursor", cursor)).isZero();
    assertThat(out).contains("second").doesNotContain("first");

    assertThat(run("search", "title", "--all-hosts", "--all")).isEqualTo(2);
    assertThat(run("search", "title", "--all-hosts", "--under", "here")).isEqualTo(2);
  }

  @Test
  void aConversationIsResumedOnItsOwnHost() {
    environment.put("SHELL", "/bin/sh");
    assertThat(run("resume", "codex", "first", "--host", "ssh", "--print")).isZero();
    assertThat(out.strip()).isEqualTo("ssh -t far 'cd '\\''/a b'\\'' && /bin/agent'");

    assertThat(run("resume", "codex", "first", "--host", "far", "--print")).isZero();
    assertThat(out.strip()).isEqualTo("cd '/a b' && /bin/agent");
    type("");
    assertThat(run("resume", "codex", "first", "--host", "far")).isEqualTo(2);
    assertThat(err).contains("gives far no terminal");
  }
}
