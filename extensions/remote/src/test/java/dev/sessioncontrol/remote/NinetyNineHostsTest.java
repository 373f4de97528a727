package dev.sessioncontrol.remote;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The catalog on real links to 99 hosts, of which more than half are in some way broken. */
@Tag("stress")
class NinetyNineHostsTest {
  @TempDir Path folder;
  private final List<AutoCloseable> servers = new ArrayList<>();
  private final Map<String, RemoteSessionControl.Builder> hosts = new TreeMap<>();
  private final Map<String, String> expected = new TreeMap<>();

  @AfterEach
  void close() throws Exception {
    for (AutoCloseable server : servers) {
      server.close();
    }
  }

  private InMemoryHarness harnessOf(String id) {
    InMemoryHarness harness = InMemoryHarness.of(HarnessId.CODEX);
    harness.add("on " + id);
    expected.put(id, "on " + id);
    return harness;
  }

  private void healthy(int count, Served.Transport transport) throws IOException {
    for (int i = 0; i < count; i++) {
      String id = "h" + hosts.size();
      Served served = new Served(transport, folder, harnessOf(id));
      servers.add(served);
      hosts.put(id, served.remote);
    }
  }

  private void broken(Reason reason, RemoteSessionControl.Builder host) {
    for (int i = 0; i < 4; i++) {
      expected.put("h" + hosts.size(), reason.name());
      hosts.put("h" + hosts.size(), host);
    }
  }

  private RemoteSessionControl.Builder http(Listener.Script script) throws IOException {
    Listener listener = Listener.onLoopback(script);
    servers.add(listener);
    return RemoteSessionControl.overHttp(listener.url(), Served.TOKEN);
  }

  private RemoteSessionControl.Builder socket(Listener.Script script) throws IOException {
    Path socket = folder.resolve("s" + servers.size());
    servers.add(Listener.onSocket(socket, script));
    return RemoteSessionControl.overSocket(socket);
  }

  private RemoteSessionControl.Builder shell(String script) {
    return RemoteSessionControl.overCommand(
        List.of("/bin/sh", "-c", script),
        Map.of("PATH", "/usr/bin:/bin", "HOME", folder.toString()));
  }

  @Test
  void answersInTimeWithEveryHealthyHostAndLeavesNothingBehind() throws Exception {
    healthy(23, Served.Transport.HTTP);
    healthy(22, Served.Transport.SOCKET);
    healthy(2, Served.Transport.COMMAND);
    Socket notListening = new Socket();
    servers.add(notListening);
    notListening.bind(Served.LOOPBACK);
    URI dead = URI.create("http://localhost:" + notListening.getLocalPort());
    broken(Reason.UNREACHABLE, RemoteSessionControl.overHttp(dead, Served.TOKEN));
    broken(Reason.UNREACHABLE, RemoteSessionControl.overSocket(folder.resolve("none")));
    broken(Reason.UNREACHABLE, shell("exit 255"));
    broken(Reason.TIMED_OUT, http(Listener.hanging()));
    broken(Reason.TIMED_OUT, socket(Listener.hanging()));
    broken(Reason.TIMED_OUT, shell("sleep 600; exit"));
    broken(Reason.TIMED_OUT, shell("trap '' TERM; sleep 600; exit"));
    broken(Reason.DOOR_FAILED, http(Listener.answering("HTTP/1.1 200 OK\r\n\r\n<html>")));
    broken(Reason.DOOR_FAILED, http(Listener.flooding("HTTP/1.1 200 OK\r\n\r\n")));
    broken(Reason.DOOR_FAILED, socket(Listener.answering("{'id':1,'result':{'sessions':[7]}}\n")));
    broken(Reason.DOOR_FAILED, socket(Listener.answering("[".repeat(100_000) + "\n")));
    broken(Reason.DOOR_FAILED, socket(Listener.flooding("{")));
    broken(Reason.DOOR_FAILED, shell("cat /dev/zero"));
    assertThat(hosts).hasSize(99);
    SessionControl local =
        LocalSessionControl.builder().environment(Map.of()).adapters(harnessOf("local")).build();
    servers.add(local);
    Catalog.Builder builder = Catalog.builder().local(local);
    hosts.forEach((id, host) -> builder.host(id, host.build()));
    List<ProcessHandle> started;

    try (Catalog catalog = builder.build()) {
      long start = System.nanoTime();
      CatalogPage page = catalog.list(CatalogQuery.builder().build());

      // One wait for all the hosts, and not two in a row.
      assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(14));
      assertThat(Catalog.LONGEST_WAIT).isLessThan(Duration.ofSeconds(8));
      assertThat(page.hosts().stream().collect(toMap(HostPage::host, NinetyNineHostsTest::summary)))
          .containsExactlyInAnyOrderEntriesOf(expected);
      HostPage one = page.hosts().get(1);
      assertThat(catalog.host(one.host()).archive(one.sessions().get(0).ref()).archived()).isTrue();
      started = ProcessHandle.current().descendants().toList();
    }

    assertThat(started).hasSizeGreaterThanOrEqualTo(18);
    Deadline deadline = Deadline.after(Duration.ofSeconds(30));
    while (!deadline.expired() && !leftOf(started).isEmpty()) {
      Thread.sleep(20);
    }
    assertThat(leftOf(started)).isEmpty();
  }

  private static String summary(HostPage host) {
    return host.failure()
        .map(Reason::name)
        .orElseGet(
            () ->
                host.sessions().stream().map(row -> row.title().orElseThrow()).collect(joining()));
  }

  /** A process that has ended and is not yet reaped has no command any more. */
  private static List<String> leftOf(List<ProcessHandle> processes) {
    return Stream.concat(
            processes.stream().flatMap(process -> process.info().command().stream()),
            Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.matches("session-control-(remote|catalog)")))
        .toList();
  }
}
